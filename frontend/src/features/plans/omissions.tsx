import type { Schemas } from "@/api/types";
import { Message } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { Folded } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";

/** What these hosts cannot supply, gathered under each reason. */
export function Omissions({ title, items, open }: { title: string; items: Schemas["Omission"][]; open?: boolean }) {
  if (!items.length) return null;
  return (
    <Folded title={title} open={open}>
      <DataTable
        name={title}
        rows={[...new Set(items.map(({ reason }) => reason))]}
        pageSize={10}
        columns={[
          {
            title: "Why, and which",
            header: null,
            cell: (reason) => (
              <>
                <Message>{reason}</Message>
                <Aside>{items.flatMap((item) => (item.reason === reason ? item.name : [])).join(" · ")}</Aside>
              </>
            ),
          },
        ]}
      />
    </Folded>
  );
}

import type { Schemas } from "@/api/types";
import { Message } from "@/components/ui/callout";
import { Folded } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";

/** What these hosts cannot supply, gathered under each reason. */
export function Omissions({ title, items, open }: { title: string; items: Schemas["Omission"][]; open?: boolean }) {
  if (!items.length) return null;
  return (
    <Folded title={title} open={open}>
      {[...new Set(items.map(({ reason }) => reason))].map((reason) => (
        <div key={reason} style={{ overflowWrap: "anywhere" }}>
          <Message>{reason}</Message>
          <Aside>{items.flatMap((item) => (item.reason === reason ? item.name : [])).join(" · ")}</Aside>
        </div>
      ))}
    </Folded>
  );
}

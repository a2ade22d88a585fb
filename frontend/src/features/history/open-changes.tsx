import { useQuery } from "@tanstack/react-query";
import { ErrorCallout } from "@/components/ui/callout";
import { DataTable } from "@/components/ui/data-table";
import { TextLink } from "@/components/ui/links";
import { Section } from "@/components/ui/page";
import { Aside } from "@/components/ui/values";
import { count } from "@/lib/numbers";
import { formatDay } from "@/lib/time";
import { openChangesQuery } from "./queries";
import { historyOf } from "./view";
import { intervalText, sizeText } from "./words";

const SHOWN = 6;

/** The change points that wait for a decision. With none it takes no room. */
export function OpenChanges() {
  const { data, error } = useQuery(openChangesQuery(SHOWN));
  if (!error && !data?.items.length) return null;
  const all = (
    <TextLink to="/history" search={{ open: "true" }}>
      All cases with one
    </TextLink>
  );
  return (
    <Section title="Open change points" actions={all}>
      <ErrorCallout error={error} />
      {data && (
        <DataTable
          name="open change points"
          rows={data.items}
          rowKey={(change) => change.id}
          columns={[
            {
              title: "Case",
              minWidth: 150,
              cell: (change) => (
                <>
                  <TextLink {...historyOf(change)}>{change.name}</TextLink>
                  <Aside>
                    {[
                      change.metric.title,
                      change.machine,
                      change.comment_count && count(change.comment_count, "comment"),
                    ]
                      .filter(Boolean)
                      .join(" · ")}
                  </Aside>
                </>
              ),
            },
            {
              title: "Change",
              numeric: true,
              cell: (change) => (
                <>
                  {sizeText(change)}
                  <Aside>{intervalText(change)}</Aside>
                </>
              ),
            },
            { title: "Since", numeric: true, wide: true, cell: (change) => formatDay(change.at) },
          ]}
        />
      )}
    </Section>
  );
}

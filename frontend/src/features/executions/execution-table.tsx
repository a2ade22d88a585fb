import { DataTable } from "@/components/ui/data-table";
import { TextLink } from "@/components/ui/links";
import { Age, Aside } from "@/components/ui/values";
import { listed } from "@/lib/words";
import type { Summary } from "./queries";
import { countsText, ExecutionStatus } from "./status";

export function ExecutionTable({ executions, hideStudy }: { executions: Summary[]; hideStudy?: boolean }) {
  return (
    <DataTable
      name="started plans"
      rows={executions}
      rowKey={({ id }) => id}
      pageSize={5}
      columns={[
        {
          title: "Plan",
          cell: ({ id, title, study, scale, scheduled }) => (
            <>
              <TextLink to="/executions/$execution" params={{ execution: id }}>
                {title}
              </TextLink>
              <Aside>{listed(!hideStudy && study.name, `${scale} scale`, scheduled && "scheduled")}</Aside>
            </>
          ),
        },
        {
          title: "Status",
          cell: (execution) => (
            <>
              <ExecutionStatus {...execution} />
              <Aside>{countsText(execution.counts)}</Aside>
            </>
          ),
        },
        { title: "Started", wide: true, cell: ({ created_at }) => <Age of={created_at} /> },
      ]}
    />
  );
}

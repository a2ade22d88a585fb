import { Stack } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { LabelList } from "@/components/ui/labels";
import { TextLink } from "@/components/ui/links";
import { Aside, Status } from "@/components/ui/values";
import { count, formatQuantity } from "@/lib/numbers";
import { formatDay } from "@/lib/time";
import { historyOf } from "./view";

export function CaseTable({ cases }: { cases: Schemas["HistorySummary"][] }) {
  return (
    <DataTable
      name="cases"
      rows={cases}
      rowKey={(one) => one.case_id}
      pageSize={cases.length}
      columns={[
        {
          title: "Case",
          minWidth: 170,
          cell: (one) => (
            <Stack gap={4} align="flex-start">
              <TextLink {...historyOf(one)} fw={500}>
                {one.name}
              </TextLink>
              {one.open_changes > 0 && <Status look="warning">{count(one.open_changes, "open change")}</Status>}
              <LabelList labels={one.labels} most={8} />
            </Stack>
          ),
        },
        { title: "Machine", wide: true, cell: (one) => one.machine ?? <Aside>not recorded</Aside> },
        { title: "Points", wide: true, numeric: true, cell: (one) => one.point_count },
        {
          title: "Latest",
          numeric: true,
          cell: ({ last_value, last_bound, last_at, metric }) => (
            <>
              {formatQuantity(last_value, metric.unit, { bound: last_bound })}
              <Aside>{metric.title}</Aside>
              <Aside>{last_at ? formatDay(last_at) : "undated"}</Aside>
            </>
          ),
        },
      ]}
    />
  );
}

import { Anchor, Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { StorageDot } from "@/components/ui/labels";
import { Aside, Quantity } from "@/components/ui/values";
import { formatInterval, formatQuantity } from "@/lib/numbers";
import { baselineName, ratioText, type Row } from "./cells";

export function SideName({ side }: { side: Schemas["Side"] }) {
  return (
    <>
      <StorageDot storage={side.labels.storage} /> {side.name}
    </>
  );
}

export function SideValue({ side, unit }: { side: Schemas["Side"]; unit: string }) {
  return (
    <>
      <Quantity of={side} unit={unit} />
      <Aside>
        {side.standard_deviation !== null && `SD ${formatQuantity(side.standard_deviation, unit)}, `}n = {side.n}
      </Aside>
    </>
  );
}

interface Props {
  rows: Row[];
  comparison: Schemas["Comparison"];
  onOpen: (key: string) => void;
}

export function CellTable({ rows, comparison: { by, metric }, onOpen }: Props) {
  return (
    <DataTable
      name="cases"
      rows={rows}
      searchText={(row) => `${row.name} ${row.side.name}`}
      columns={[
        {
          title: "Case",
          header: rows.some((row) => row.name) ? undefined : by,
          minWidth: 110,
          cell: (row) => (
            <>
              {row.name && <Text fw={500}>{row.name}</Text>}
              <SideName side={row.side} />
            </>
          ),
        },
        {
          title: "Ratio",
          numeric: true,
          cell: (row) => (
            <Text span fw={600} title={String(row.ratio ?? "")}>
              {ratioText(row)}
            </Text>
          ),
        },
        {
          title: "95% interval",
          minWidth: 140,
          width: 260,
          cell: (row) => formatInterval(row) ?? <Aside>{row.reason}</Aside>,
        },
        {
          title: "Value",
          header: metric.title,
          numeric: true,
          cell: (row) => <SideValue side={row.side} unit={metric.unit} />,
        },
        {
          title: `Baseline: ${baselineName(rows)}`,
          numeric: true,
          cell: (row) => <SideValue side={row.baseline_side} unit={metric.unit} />,
        },
        {
          title: "Runs",
          header: null,
          numeric: true,
          cell: (row) => (
            <Anchor
              component="button"
              aria-label={`Runs of ${row.name} ${row.side.name}`}
              onClick={() => onOpen(row.key)}
            >
              Runs
            </Anchor>
          ),
        },
      ]}
    />
  );
}

import { Anchor, Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { DataTable } from "@/components/ui/data-table";
import { StorageDot } from "@/components/ui/labels";
import { TextLink } from "@/components/ui/links";
import { Aside, Quantity } from "@/components/ui/values";
import { formatInterval } from "@/lib/numbers";
import type { ChartProps } from "../types";
import { baselineName, openedRow, ratioText, rowsOf, timesLower } from "@/features/compare/cells";
import { Verdict } from "./verdict";
import { Spread } from "../spread";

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
      <Spread side={side} unit={unit} />
    </>
  );
}

interface Props {
  name?: string;
  comparison: Schemas["Comparison"];
  onOpen: ChartProps["onOpen"];
}

export function CellTable({ name = "cases", comparison, onOpen }: Props) {
  const { by, metric } = comparison;
  const rows = rowsOf(comparison);
  if (!rows.length) return null;
  const reasons = new Set(rows.map((row) => row.reason));
  const bare = reasons.size === 1 && rows.every((row) => row.low === null);
  return (
    <div>
      <DataTable
        name={name}
        pageSize={20}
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
              <>
                <Text span fw={600} title={String(row.ratio ?? "")}>
                  {ratioText(row)}
                </Text>
                <Aside>{timesLower(row, metric)}</Aside>
              </>
            ),
          },
          comparison.claim !== null && {
            title: `Overhead under ${comparison.claim.overhead_under_percent}%`,
            cell: ({ claim }) => claim && <Verdict claim={claim} />,
          },
          !bare && {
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
            control: true,
            header: null,
            numeric: true,
            cell: (row) => (
              <Anchor
                component="button"
                aria-label={`Runs of ${row.name} ${row.side.name}`}
                onClick={() => onOpen(openedRow(row, metric))}
              >
                Runs
              </Anchor>
            ),
          },
          {
            title: "History",
            control: true,
            header: null,
            numeric: true,
            cell: ({ name, side }) => (
              <TextLink
                to="/history"
                search={{ trial: side.trials[0]?.trial_id, metric: metric.name }}
                aria-label={`History of ${name} ${side.name}`}
              >
                History
              </TextLink>
            ),
          },
        ]}
      />
      {bare && <Aside>There are no intervals: {[...reasons]}.</Aside>}
    </div>
  );
}

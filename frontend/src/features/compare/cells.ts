import type { Schemas } from "@/api/types";
import { joinPair, sortedLabels } from "@/lib/labels";
import { formatNumber, formatRatio } from "@/lib/numbers";
import type { Opened } from "@/features/figures/types";

type Cell = Schemas["Cell"];

/** A cell or a total, with the key by which a chart refers to it. */
export type Row = Cell & { key: string };

export function rowsOf({ cells, totals }: Schemas["Comparison"]): Row[] {
  const keyOf = (cell: Cell) => sortedLabels(cell.labels).map(joinPair).join(",");
  return [
    ...cells.map((cell) => ({ ...cell, key: keyOf(cell) })),
    ...totals.map((cell) => ({
      ...cell,
      key: `total,${keyOf(cell)}`,
      name: cell.name ? `${cell.name}, total` : "Total",
    })),
  ];
}

export const ratioText = (cell: Cell) =>
  formatRatio({ ...cell, approximate: cell.side.approximate || cell.baseline_side.approximate });

const FAR = 1.2; // as in the API's sentences: from this factor on, a multiple reads better than a fraction

/** Where lower is better, the ratio as people say it: `12× lower`, `more than 57× lower`. Else null. */
export function timesLower({ ratio, bound, side, baseline_side }: Cell, metric: Schemas["Metric"]): string | null {
  if (metric.better !== "lower" || ratio === null || ratio <= 0 || ratio > 1 / FAR || bound === "lower") return null;
  const qualifier = bound ? "more than " : side.approximate || baseline_side.approximate ? "about " : "";
  return `${qualifier}${formatNumber(1 / ratio, bound && "lower")}× lower`;
}

export const openedRow = (row: Cell, metric: Schemas["Metric"]): Opened => ({
  title: row.name || `${row.side.name} against ${row.baseline_side.name}`,
  metric,
  sides: [row.side, row.baseline_side],
});

/** The names of the baseline, which can differ between cases: PMEM in one, vPMEM in another. */
export const baselineName = (rows: Cell[]) => [...new Set(rows.map((row) => row.baseline_side.name))].join(" / ");

export function describeDifference({ label, value, other_value }: Schemas["Difference"]): string {
  return `${label}: ${value ?? "none"} against ${other_value ?? "none"}`;
}

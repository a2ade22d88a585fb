import type { Schemas } from "@/api/types";
import { joinPair, sortedLabels } from "@/lib/labels";
import { formatRatio } from "@/lib/numbers";

type Cell = Schemas["Cell"];

/** A cell or a total, with the key by which a URL and a chart refer to it. */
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

/** The names of the baseline, which can differ between cases: PMEM in one, vPMEM in another. */
export const baselineName = (rows: Cell[]) => [...new Set(rows.map((row) => row.baseline_side.name))].join(" / ");

export function describeDifference({ label, value, other_value }: Schemas["Difference"]): string {
  return `${label}: ${value ?? "none"} against ${other_value ?? "none"}`;
}

/** A published value with the team's results beside it, and both as text. */
import type { Schemas } from "@/api/types";
import { ratioText } from "@/features/compare/cells";
import { type CompareView, specToSearch } from "@/features/compare/view";
import { count, formatInterval, formatNumber, formatQuantity, type Qualifiers } from "@/lib/numbers";

export type Row = Schemas["ValueBeside"];
export type Published = Schemas["PublishedValueOut"];
export type Match = Schemas["MeasuredMatch"];

export const alone = (published: Published): Row => ({ published, yours: [], basis: null, reason: null });

function qualifiersOf({ qualifier }: Published): Qualifiers {
  const bound = qualifier === "less_than" ? "upper" : qualifier === "more_than" ? "lower" : null;
  return { bound, approximate: qualifier === "about" };
}

export const statedText = ({ stated }: Published) => stated.replace(/(^| )-(?=\d)/, "$1−");

/** The published number on the scale that the chart and the team's results use. */
export function plottedText(published: Published): string {
  const qualifiers = qualifiersOf(published);
  return published.ratio === null
    ? formatQuantity(published.value, published.metric.unit, qualifiers)
    : `${formatQuantity(published.ratio, "", qualifiers)}×`;
}

export function yoursText({ cell, side }: Match, published: Published): string {
  if (!cell) return formatQuantity(side.value, published.metric.unit, side);
  if (cell.ratio === null) return "no ratio";
  const word = /× (lower|fewer)$/.exec(published.stated)?.[1];
  if (!word || cell.ratio >= 1 || cell.ratio <= 0) return ratioText(cell);
  const bound = cell.bound && (cell.bound === "upper" ? "lower" : "upper");
  const approximate = side.approximate || cell.baseline_side.approximate;
  return `${formatQuantity(1 / cell.ratio, "", { bound, approximate })}× ${word}`;
}

/** The spread and the number of trials. An interval is on the scale of the ratio, which it then repeats. */
export function yoursDetail(match: Match, published: Published): string {
  const { cell, side } = match;
  if (!cell) {
    const spread = side.standard_deviation && `SD ${formatQuantity(side.standard_deviation, published.metric.unit)}, `;
    return `${spread || ""}${count(side.n, "trial")}`;
  }
  const interval = formatInterval(cell);
  return [
    cell.ratio !== null && yoursText(match, published) !== ratioText(cell) && ratioText(cell),
    interval && `95%: ${interval}`,
    cell.n === cell.baseline_n ? `n = ${formatNumber(cell.n)}` : `n = ${cell.n} and ${cell.baseline_n}`,
  ]
    .filter(Boolean)
    .join(", ");
}

export const builderView = ({ comparison, cell }: Match): CompareView => ({
  study: comparison.study ?? undefined,
  ...specToSearch({ ...comparison, chart: cell ? "ratio" : "values" }),
});

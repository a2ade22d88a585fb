import { useMemo } from "react";
import type { Schemas } from "@/api/types";
import type { Bar, BarChart } from "@/components/charts/bars";
import { shorten } from "@/components/charts/figure";
import { formatInterval, formatRatio } from "@/lib/numbers";
import type { ChartProps } from "../types";
import { CellTable } from "./cell-table";
import { baselineName, openedRow, ratioText, type Row, rowsOf, timesLower } from "@/features/compare/cells";
import { Bars, byCase, type Drawn, sideBar, sideText, trialPoints } from "./marks";
import { OverallVerdict, VERDICTS } from "./verdict";

type Comparison = Schemas["Comparison"];

/** Bars from zero cannot tell 97% from 99%, so a chart with most ratios in this span is drawn close up. */
const NEAR = [0.7, 1.3] as const;

function isCloseUp(rows: Row[]): boolean {
  const ratios = rows.flatMap((row) => row.ratio ?? []);
  if (rows.some((row) => row.bound) || ratios.some((ratio) => ratio > NEAR[1])) return false;
  return ratios.length > 0 && 2 * ratios.filter((ratio) => ratio >= NEAR[0]).length >= ratios.length;
}

/** The digits of the table's ratio, with the point moved. */
const asPercent = (text: string) =>
  text.replace(/\d[\d,]*(\.\d+)?/g, (digits) => String(Number(`${digits.replaceAll(",", "")}e2`))).replace("×", "%");

/** The lines at the baseline and at the overhead budget. */
export function rulesOf(comparison: Comparison, one: string): Pick<BarChart, "line" | "limit"> {
  const { claim, metric } = comparison;
  const line = { at: 1, name: `${shorten(baselineName(rowsOf(comparison)), 24)} = ${one}` };
  if (!claim || metric.better === "neither") return { line };
  return { line, limit: { at: claim.limit_ratio, name: `${claim.overhead_under_percent}% budget` } };
}

export function ratioBar(row: Row, comparison: Comparison, show = (text: string) => text): Bar {
  const { metric } = comparison;
  const interval = formatInterval(row);
  // A trial stands at its value over the baseline's mean, which needs both to be exact.
  const points = (side: Schemas["Side"]) =>
    row.ratio === null || row.bound ? [] : trialPoints(side, metric.unit, row.baseline_value);
  const trials = `n = ${row.n === row.baseline_n ? row.n : `${row.n} and ${row.baseline_n}`}`;
  const sign = row.claim ? `${VERDICTS[row.claim.verdict].sign} ` : "";
  return {
    ...sideBar(row.key, row.side, comparison, null),
    value: row.ratio,
    interval: row.low === null || row.high === null ? undefined : [row.low, row.high],
    isBound: row.bound !== null,
    text: sign + (row.ratio === null ? "no ratio" : show(ratioText(row))),
    detail: [interval && `(${show(interval)})`, timesLower(row, metric), trials, row.claim?.verdict]
      .filter(Boolean)
      .join("   "),
    hover: [
      `${formatRatio(row)}, ${interval ? `95% interval ${interval}` : "no interval"}`,
      sideText(row.side, metric.unit),
      sideText(row.baseline_side, metric.unit),
    ].join("\n"),
    trials: points(row.side),
    baselineTrials: points(row.baseline_side),
  };
}

export function drawRatios(comparison: Comparison): Drawn {
  const rows = rowsOf(comparison);
  const closeUp = isCloseUp(rows);
  const title = { text: `${shorten(comparison.metric.title, 30)} relative to ${shorten(baselineName(rows), 24)}` };
  return {
    chart: {
      groups: byCase(
        rows.map((row) => ({ name: row.name, bar: ratioBar(row, comparison, closeUp ? asPercent : undefined) })),
      ),
      axis: closeUp ? { title, tickformat: ".2~%" } : { title, ticksuffix: "×" },
      ...rulesOf(comparison, closeUp ? "100%" : "1×"),
      closeUp,
    },
    opens: new Map(rows.map((row) => [row.key, openedRow(row, comparison.metric)])),
    legend: [
      closeUp ? "The axis is fitted to the data, and need not start at zero. Large mark:" : "Bar:",
      "ratio of the means. Whisker: 95% interval. Dots: trials, hollow for the baseline’s.",
      ...(comparison.claim ? ["The claim is ✓\u00a0shown, ✗\u00a0refuted or ?\u00a0undecided."] : []),
    ].join(" "),
  };
}

export function RatioChart({
  data: {
    comparisons: [comparison],
  },
  onOpen,
  compact,
}: ChartProps) {
  const drawn = useMemo(() => comparison && drawRatios(comparison), [comparison]);
  if (!comparison || !drawn) return null;
  return (
    <>
      <OverallVerdict claim={comparison.claim} />
      <Bars comparison={comparison} drawn={drawn} onOpen={onOpen} />
      {!compact && <CellTable comparison={comparison} onOpen={onOpen} />}
    </>
  );
}

/** The ways to draw a comparison. A new one is a function and a line in CHARTS. */
import type { Schemas } from "@/api/types";
import { type Bar, type BarChart, barFigure } from "@/components/charts/bars";
import { type Draw, shorten, unitAxis } from "@/components/charts/figure";
import { storageColour } from "@/lib/colours";
import { count, formatInterval, formatQuantity } from "@/lib/numbers";
import { baselineName, ratioText, type Row, rowsOf } from "./cells";

type Comparison = Schemas["Comparison"];
type Side = Schemas["Side"];

export interface ChartType {
  id: string;
  name: string;
  /** Says what its marks mean. */
  legend: string;
  draw: (comparison: Comparison) => Draw;
}

const drawBars =
  (chart: BarChart): Draw =>
  ({ ink, width }) =>
    barFigure(chart, ink, width);

function byCase(rows: Row[], barsOf: (rows: Row[]) => Bar[]): BarChart["groups"] {
  const names = [...new Set(rows.map((row) => row.name))];
  return names.map((name) => ({ name, bars: barsOf(rows.filter((row) => row.name === name)) }));
}

const sideText = (side: Side, unit: string) =>
  `${side.name}: ${formatQuantity(side.value, unit, side)}, ${count(side.n, "trial")}`;

function trialPoints(side: Side, unit: string, divisor: number) {
  return side.trials.map((trial) => ({
    value: trial.value / divisor,
    hover: `${side.name}, run ${trial.run_number}\n${formatQuantity(trial.value, unit, trial)}`,
  }));
}

function ratios(comparison: Comparison): Draw {
  const { title, unit } = comparison.metric;
  const rows = rowsOf(comparison);
  const baseline = shorten(baselineName(rows), 24);
  function bar(row: Row): Bar {
    const interval = formatInterval(row);
    // A trial stands at its value over the baseline's mean, which needs both to be exact.
    const points = (side: Side) => (row.ratio === null || row.bound ? [] : trialPoints(side, unit, row.baseline_value));
    return {
      key: row.key,
      name: row.side.name,
      value: row.ratio,
      interval: row.low === null || row.high === null ? undefined : [row.low, row.high],
      isBound: row.bound !== null,
      colour: storageColour(row.side.labels.storage),
      text: row.ratio === null ? "no ratio" : ratioText(row),
      detail: `${interval ? `(${interval})  ` : ""}n = ${row.n === row.baseline_n ? row.n : `${row.n} and ${row.baseline_n}`}`,
      hover: [
        `${ratioText(row)}, ${interval ? `95% interval ${interval}` : "no interval"}`,
        sideText(row.side, unit),
        sideText(row.baseline_side, unit),
      ].join("\n"),
      trials: points(row.side),
      baselineTrials: points(row.baseline_side),
    };
  }
  return drawBars({
    groups: byCase(rows, (own) => own.map(bar)),
    axis: { title: { text: `${shorten(title, 30)} relative to ${baseline}` }, ticksuffix: "×" },
    line: { at: 1, name: `${baseline} = 1×` },
  });
}

function values(comparison: Comparison): Draw {
  const { title, unit } = comparison.metric;
  const rows = rowsOf(comparison);
  const { size, axis } = unitAxis(Math.max(...rows.flatMap((row) => [row.value, row.baseline_value])), unit);
  const bar = (key: string, side: Side, isBaseline: boolean): Bar => ({
    key,
    name: side.name,
    value: side.value / size,
    isBound: side.bound !== null,
    colour: storageColour(side.labels.storage),
    text: formatQuantity(side.value, unit, side),
    detail: `n = ${side.n}${isBaseline ? ", baseline" : ""}`,
    hover: sideText(side, unit),
    trials: trialPoints(side, unit, size),
  });
  function bars(own: Row[]): Bar[] {
    const baselines = new Map(own.map((row) => [JSON.stringify(row.baseline_side), row]));
    return [
      ...[...baselines.values()].map((row) => bar(row.key, row.baseline_side, true)),
      ...own.map((row) => bar(row.key, row.side, false)),
    ];
  }
  return drawBars({ groups: byCase(rows, bars), axis: { ...axis, title: { text: shorten(title, 50) } } });
}

export const CHARTS: [ChartType, ...ChartType[]] = [
  {
    id: "ratio",
    name: "Ratio",
    legend: "Bar: ratio of the means. Whisker: 95% interval. Dots: trials, hollow for the baseline's.",
    draw: ratios,
  },
  { id: "values", name: "Values", legend: "Bar: mean of the trials. Dots: trials.", draw: values },
];

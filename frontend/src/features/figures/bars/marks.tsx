/** What the bar charts share: how a side becomes a bar, and how bars become a chart. */
import { useCallback } from "react";
import type { Schemas } from "@/api/types";
import { type Bar, type BarChart, barFigure, type Mark } from "@/components/charts/bars";
import { Caption } from "@/components/charts/caption";
import { BETTER, type Draw } from "@/components/charts/figure";
import { Plot } from "@/components/charts/plot";
import { storageColour } from "@/lib/colours";
import { count, formatQuantity } from "@/lib/numbers";
import type { ChartProps, Opened } from "../types";

type Side = Schemas["Side"];
type Comparison = Schemas["Comparison"];

// Colour stands for the storage kind, so platforms differ in shape.
const MARKS = new Map<string | undefined, Mark>([
  ["esxi", { pattern: "", symbol: "square" }],
  ["kvm", { pattern: "|", symbol: "diamond" }],
]);

export const sideText = (side: Side, unit: string) =>
  `${side.name}: ${formatQuantity(side.value, unit, side)}, ${count(side.n, "trial")}`;

export const trialPoints = (side: Side, unit: string, divisor: number) =>
  side.trials.map((trial) => ({
    value: trial.value / divisor,
    hover: `${side.name}, run ${trial.run_number}\n${formatQuantity(trial.value, unit, trial)}${trial.outlier ? ", far from its fellows" : ""}`,
    outlier: trial.outlier,
  }));

/** A side at its value over `divisor`. With none it has a row and no bar. */
export function sideBar(key: string, side: Side, { metric, common_labels }: Comparison, divisor: number | null): Bar {
  return {
    key,
    name: side.name,
    value: divisor ? side.value / divisor : null,
    isBound: side.bound !== null,
    colour: storageColour(side.labels.storage),
    mark: "platform" in common_labels ? undefined : MARKS.get(side.labels.platform),
    text: formatQuantity(side.value, metric.unit, side),
    detail: `n = ${side.n}`,
    hover: sideText(side, metric.unit),
    trials: divisor ? trialPoints(side, metric.unit, divisor) : [],
  };
}

export function byCase(bars: { name: string; bar: Bar }[]): BarChart["groups"] {
  const names = [...new Set(bars.map((one) => one.name))];
  return names.map((name) => ({ name, bars: bars.filter((one) => one.name === name).map((one) => one.bar) }));
}

export interface Drawn {
  chart: BarChart;
  /** What the key of each bar opens. */
  opens: Map<string, Opened>;
  /** Says what its marks mean. */
  legend: string;
}

interface Props extends Pick<ChartProps, "onOpen"> {
  comparison: Comparison;
  /** Keep it stable with useMemo. */
  drawn: Drawn;
}

export function Bars({ comparison: { metric, source }, drawn: { chart, opens, legend }, onOpen }: Props) {
  const draw = useCallback<Draw>(({ ink, width }) => barFigure(chart, ink, width), [chart]);
  const bars = chart.groups.flatMap((group) => group.bars);
  if (!bars.length) return null;
  const about = [metric.title, BETTER[metric.better], source && `measured by ${source}`].filter(Boolean).join(", ");
  const trials = bars.flatMap((bar) => [...bar.trials, ...(bar.baselineTrials ?? [])]);
  function open(key: string) {
    const opened = opens.get(key);
    if (opened) onOpen(opened);
  }
  return (
    <div>
      <Plot name={`${metric.title} chart. The table has its figures.`} draw={draw} onPick={open} />
      <Caption>
        {about}. {legend}
        {trials.some((trial) => trial.outlier) && " Cross: a trial far from its fellows, which still counts."}
        {bars.some((bar) => bar.isBound && bar.value !== null && !bar.parts) && " Hatched at a slant: a bound."}
      </Caption>
    </div>
  );
}

/** The marks that all curves share: means joined by a line, their spread, their trials and their bounds. */
import type { ErrorBar } from "plotly.js";
import type { Bound } from "@/api/types";
import type { Figure, Ink } from "@/components/charts/figure";
import { formatQuantity } from "@/lib/numbers";
import type { Look } from "./looks";
import type { Metric, Side } from "./spots";

type Trace = Figure["data"][number];

export interface Mark {
  key: string;
  x: number;
  /** Stands on the y axis. Null breaks the line. */
  side: Side | null;
  metric: Metric;
  hover: string;
  /** Where the x axis is a metric too: its bound, and the x of each trial by its id. */
  xBound?: Bound;
  trialX?: Map<string, number>;
}

interface Options {
  name: string;
  look: Look;
  ink: Ink;
  size: number;
  yaxis?: "y" | "y2";
  /** Moves the trials off their mean, in units of the x axis. */
  shift?: number;
  /** Writes every value beside its mark. A bound is always written. */
  labelled?: boolean;
}

function symbolOf(bound: Bound | undefined, xBound: Bound | undefined, otherwise: string) {
  if (bound) return bound === "upper" ? "triangle-down" : "triangle-up";
  return xBound ? `triangle-${xBound === "upper" ? "left" : "right"}` : otherwise;
}

export const heights = (marks: Mark[], size: number) => marks.map(({ side }) => side && side.value / size);

export function spread(marks: Mark[], size: number, color: string): ErrorBar {
  // Plotly draws no whisker for a missing number.
  const array = marks.map(({ side }) => (side?.standard_deviation ?? NaN) / size);
  return { type: "data", array, color, thickness: 1.25, width: 3 };
}

export const pointing = (marks: Mark[]) =>
  ({
    x: marks.map((mark) => mark.x),
    customdata: marks.map((mark) => mark.key),
    hovertext: marks.map((mark) => mark.hover),
    hoverinfo: "text",
  }) as const;

export function meansTrace(marks: Mark[], { name, look, ink, size, yaxis, labelled }: Options, joined = true): Trace {
  return {
    type: "scatter",
    mode: joined ? "text+lines+markers" : "text+markers",
    name,
    legendgroup: name,
    showlegend: name !== "",
    yaxis,
    ...pointing(marks),
    y: heights(marks, size),
    text: marks.map(({ side, metric }) =>
      side && (labelled || side.bound) ? formatQuantity(side.value, metric.unit, side) : "",
    ),
    textposition: "top center",
    textfont: { color: ink.text, size: 11 },
    cliponaxis: false,
    error_y: spread(marks, size, look.colour),
    line: { color: look.colour, dash: look.dash, width: 2 },
    marker: {
      color: look.colour,
      size: marks.map(({ side, xBound }) => (side?.bound || xBound ? 13 : 9)),
      symbol: marks.map(({ side, xBound }) => symbolOf(side?.bound, xBound, look.symbol)),
      opacity: 1,
      line: { color: ink.paper, width: 1 },
    },
  } as Trace;
}

export function trialsTrace(marks: Mark[], { name, look, ink, size, yaxis, shift = 0 }: Options): Trace {
  const trials = marks.flatMap((mark) =>
    (mark.side?.trials ?? []).flatMap((trial) => {
      const x = mark.trialX ? mark.trialX.get(trial.trial_id) : mark.x + shift;
      const hover = `${name && `${name}\n`}Run ${trial.run_number}: ${formatQuantity(trial.value, mark.metric.unit, trial)}`;
      return x === undefined ? [] : [{ ...mark, x, hover, trial }];
    }),
  );
  return {
    type: "scatter",
    mode: "text+markers",
    name: `${name} trials`.trim(),
    legendgroup: name,
    showlegend: false,
    yaxis,
    ...pointing(trials),
    y: trials.map(({ trial }) => trial.value / size),
    text: trials.map(({ trial }) => (trial.outlier ? "outlier" : "")),
    textposition: "middle right",
    textfont: { color: ink.dimmed, size: 11 },
    // A trial that lies on its mean would hide the mean's fuller text.
    ...(!shift && { hoverinfo: "skip" }),
    cliponaxis: false,
    marker: {
      color: look.colour,
      size: trials.map(({ trial }) => (trial.outlier ? 10 : 5)),
      opacity: 0.6,
      symbol: trials.map(({ trial }) => symbolOf(trial.bound, null, trial.outlier ? "x" : "circle")),
    },
  } as Trace;
}

export const curveTraces = (marks: Mark[], options: Options) => [
  trialsTrace(marks, options),
  meansTrace(marks, options),
];

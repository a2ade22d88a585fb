/** The marks of a bar chart, as Plotly traces. */
import type { Data } from "plotly.js";
import { nthColour } from "@/lib/colours";
import type { Bar } from "./bars";
import { hatching, type Ink } from "./figure";

export type Placed = Bar & { y: number };

const THICKNESS = 26;
const TRIAL_SHIFT = 9;

const marks = (name: string, all: { value: number | null; y: number; key: string; hover: string }[]) =>
  ({
    name,
    x: all.map((one) => one.value),
    y: all.map((one) => one.y),
    customdata: all.map((one) => one.key),
    hovertext: all.map((one) => one.hover),
    hoverinfo: "text",
  }) as const;

const BARS = { type: "bar", orientation: "h", width: THICKNESS } as const;
const POINTS = { type: "scatter", mode: "markers", cliponaxis: false } as const;

export const solid = (bars: Placed[]): Data => ({
  ...BARS,
  ...marks("bars", bars),
  marker: {
    color: bars.map((bar) => bar.colour),
    cornerradius: 3,
    pattern: hatching(bars.map((bar) => (bar.isBound ? "/" : (bar.mark?.pattern ?? "")))),
  } as object,
});

export const markers = (bars: Placed[], ink: Ink): Data => ({
  ...POINTS,
  ...marks("bars", bars),
  marker: {
    color: bars.map((bar) => bar.colour),
    symbol: bars.map((bar) => bar.mark?.symbol ?? "circle"),
    size: 13,
    line: { color: ink.paper, width: 1.5 },
  },
});

export const partNames = (bars: Bar[]) => [
  ...new Set(bars.flatMap(({ parts = [] }) => parts.map((part) => part.name))),
];

/** A trace for each part, in the order in which the parts first come. */
export function stacked(bars: Placed[], ink: Ink): Data[] {
  const all = bars.flatMap(({ parts = [], y }) => parts.map((part) => ({ ...part, y })));
  return partNames(bars).map((name, place) => {
    const own = all.filter((part) => part.name === name);
    return {
      ...BARS,
      ...marks(name, own),
      text: own.map((part) => part.text),
      textposition: "inside",
      insidetextanchor: "middle",
      textangle: 0,
      marker: { color: nthColour(place), line: { color: ink.paper, width: 1 } },
    } as Data;
  });
}

export function intervals(bars: Placed[], ink: Ink): Data {
  const ranged = bars.flatMap(({ value, interval, y }) => (value !== null && interval ? [{ value, interval, y }] : []));
  return {
    ...POINTS,
    name: "intervals",
    x: ranged.map((bar) => bar.value),
    y: ranged.map((bar) => bar.y),
    hoverinfo: "skip",
    marker: { color: "rgba(0,0,0,0)" },
    error_x: {
      type: "data",
      symmetric: false,
      array: ranged.map((bar) => bar.interval[1] - bar.value),
      arrayminus: ranged.map((bar) => bar.value - bar.interval[0]),
      color: ink.text,
      thickness: 1.5,
      width: 4,
    },
  };
}

/** A bar's own trials stand below its middle, and the baseline's above it, hollow. */
export function trials(name: "trials" | "baseline trials", bars: Placed[], ink: Ink): Data {
  const own = name === "trials";
  const all = bars.flatMap((bar) =>
    (own ? bar.trials : (bar.baselineTrials ?? [])).map((point) => ({
      ...point,
      key: bar.key,
      y: bar.y + (own ? TRIAL_SHIFT : -TRIAL_SHIFT),
    })),
  );
  return {
    ...POINTS,
    ...marks(name, all),
    marker: {
      symbol: all.map((point) => (point.outlier ? "x" : "circle") + (own ? "" : "-open")),
      size: all.map((point) => (point.outlier ? 11 : 6)),
      color: all.map((point) => (point.outlier ? ink.limit : ink.text)),
      opacity: 0.75,
      line: { color: ink.paper, width: 1 },
    },
  } as Data;
}

/** The two panels of a history: values in their noise band, and ratios to native. */
import type { Data } from "plotly.js";
import type { Schemas } from "@/api/types";
import { count, formatInterval, formatQuantity, formatRatio } from "@/lib/numbers";
import { onAxis } from "./time-axis";
import { momentText } from "./words";

type History = Schemas["HistoryOut"];
type Point = Schemas["HistoryPoint"];

export const pointKey = (point: Point) => `${point.batch} ${point.at} ${point.side.trials[0]?.trial_id}`;

export const having = <Key extends "band" | "native">(points: Point[], key: Key) =>
  points.filter((point): point is Point & { [K in Key]: NonNullable<Point[K]> } => Boolean(point[key]));

const BOUNDS = { upper: "triangle-down-open", lower: "triangle-up-open" };

function dots(name: string, points: Point[], color: string, boundOf: (point: Point) => Point["bound"] | undefined) {
  const symbol = points.map((point) => {
    const bound = boundOf(point);
    return bound ? BOUNDS[bound] : point.in_progress ? "circle-open" : "circle";
  });
  return {
    ...({ type: "scatter", mode: "lines+markers", name, showlegend: false, hoverinfo: "text" } as const),
    x: points.map((point) => onAxis(point.at)),
    customdata: points.map(pointKey),
    marker: { color, symbol, size: points.length > 150 ? 4 : 7 },
    line: { color, width: 0.8 },
  };
}

const whiskers = (color: string, array: number[], arrayminus = array) =>
  ({ type: "data", symmetric: false, array, arrayminus, color, thickness: 1, width: 0 }) as const;

export function valueTrace({ points, metric }: History, size: number, colour: string): Data {
  return {
    ...dots("values", points, colour, (point) => point.bound),
    y: points.map((point) => point.value / size),
    error_y: whiskers(
      colour,
      points.map((point) => (point.side.standard_deviation ?? 0) / size),
    ),
    hovertext: points.map(({ at, side, study, in_progress, warnings }) =>
      [
        `${formatQuantity(side.value, metric.unit, side)}, ${count(side.n, "trial")}${in_progress ? " so far" : ""}`,
        momentText(at),
        `Study: ${study}`,
        ...(warnings.length ? [count(warnings.length, "warning")] : []),
      ].join("\n"),
    ),
  };
}

/** One shape for each stretch between changes, so that the band steps where the level does. */
export function bandTrace({ points, changes }: History, size: number, colour: string): Data {
  const starts = new Set(changes.filter((change) => change.status !== "dismissed").map((change) => change.at));
  const stretches: ReturnType<typeof having<"band">>[] = [[]];
  for (const point of having(points, "band")) {
    if (starts.has(point.at)) stretches.push([]);
    stretches.at(-1)?.push(point);
  }
  const outline = stretches.flatMap((stretch) => [
    ...stretch.map(({ at, band }) => ({ x: onAxis(at), y: band.high / size })),
    ...stretch.toReversed().map(({ at, band }) => ({ x: onAxis(at), y: band.low / size })),
    { x: null, y: null },
  ]);
  return {
    ...{ type: "scatter", mode: "none", name: "noise band", hoverinfo: "skip", showlegend: false },
    ...{ fill: "toself", fillcolor: `${colour}2e` },
    x: outline.map(({ x }) => x),
    y: outline.map(({ y }) => y),
  };
}

export function ratioTrace(history: History, colour: string): Data {
  const points = having(history.points, "native");
  const reach = (limit: "low" | "high") =>
    points.map(({ native }) => Math.abs((native[limit] ?? native.ratio ?? 0) - (native.ratio ?? 0)));
  return {
    ...dots("ratio to native", points, colour, (point) => point.native?.bound),
    yaxis: "y2",
    y: points.map(({ native }) => native.ratio),
    error_y: whiskers(colour, reach("high"), reach("low")),
    hovertext: points.map(({ at, native }) =>
      [
        [`${formatRatio(native)} native`, formatInterval(native)].filter(Boolean).join(", "),
        momentText(at),
        `Native: ${formatQuantity(native.native_value, history.metric.unit)}, ${momentText(native.native_at)}`,
      ].join("\n"),
    ),
  };
}

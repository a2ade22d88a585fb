/** A figure's points, arranged into panels, each with the key by which a chart and a table refer to it. */
import type { Schemas } from "@/api/types";
import { count, formatQuantity } from "@/lib/numbers";
import type { ChartProps } from "../types";
import { type Look, MOST_CURVES, withLooks } from "./looks";

export type Metric = Schemas["Metric"];
export type Side = Schemas["Side"];
export type Spot = Schemas["Point"] & { key: string; curve: string; panel: string };
export type Curve = Omit<Schemas["Curve"], "points"> & { points: Spot[] };
export type DrawnCurve = Curve & { look: Look };
export interface Panel {
  name: string;
  curves: DrawnCurve[];
}

export const joinNames = (...names: string[]) => [...new Set(names)].filter(Boolean).join(" · ");

export function curvesOf(data: Schemas["FigureData"]): Curve[] {
  return data.curves.map((curve, row) => ({
    ...curve,
    points: curve.points.map((point, at) => ({ ...point, key: `${row}.${at}`, curve: curve.name, panel: curve.panel })),
  }));
}

export function grouped<T>(items: T[], nameOf: (item: T) => string): [name: string, items: T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(nameOf(item), [...(groups.get(nameOf(item)) ?? []), item]);
  return [...groups];
}

/** Splits what is too much for one chart into even parts, and numbers them. */
export function inParts<T>(name: string, items: T[], most: number): [name: string, items: T[]][] {
  const parts = Math.max(Math.ceil(items.length / most), 1);
  const size = Math.ceil(items.length / parts);
  return Array.from({ length: parts }, (_, part) => [
    joinNames(name, parts > 1 ? `Part ${part + 1} of ${parts}` : ""),
    items.slice(part * size, (part + 1) * size),
  ]);
}

export function panelsOf(curves: Curve[], most = MOST_CURVES): Panel[] {
  return grouped(curves, (curve) => curve.panel)
    .flatMap(([name, own]) => inParts(name, own, most))
    .map(([name, own]) => ({ name, curves: withLooks(own) }));
}

export const spotsOf = (curves: Curve[]) => curves.flatMap((curve) => curve.points);
export const spotName = (spot: Spot) => joinNames(spot.panel, spot.curve, spot.name);
export const secondKey = (spot: Spot) => `${spot.key}.second`;

export const metricOf = ({ metrics }: Schemas["FigureData"], spot: Spot) =>
  metrics.find((metric) => metric.name === spot.metric);

/** Opens the trials behind a key. */
export function opener({ data, onOpen }: ChartProps, curves: Curve[]) {
  return (key: string) => {
    const spot = spotsOf(curves).find((one) => one.key === key || secondKey(one) === key);
    if (!spot) return;
    const [side, metric] = spot.key === key ? [spot.side, metricOf(data, spot)] : [spot.second, data.metrics[1]];
    if (side && metric) onOpen({ title: spotName(spot), metric, sides: [side] });
  };
}

export function sideText(side: Side, { title, unit }: Metric): string {
  const spread = side.standard_deviation === null ? "" : `, SD ${formatQuantity(side.standard_deviation, unit)}`;
  return `${title}: ${formatQuantity(side.value, unit, side)}${spread}, ${count(side.n, "trial")}`;
}

/** Every value that a chart draws for these sides. */
export const valuesOf = (sides: (Side | null)[]) =>
  sides.flatMap((side) => (side ? [side.value, ...side.trials.map((trial) => trial.value)] : []));

/** The end of a legend: the trial count, and what marks a bound if there is one. */
export function trialsNote(spots: Spot[], bound = "Triangle: a bound, pointing to where the truth lies."): string {
  const sides = spots.flatMap((spot) => [spot.side, spot.second]).filter((side) => side !== null);
  if (!sides.length) return "";
  const [least, most] = [Math.min(...sides.map((side) => side.n)), Math.max(...sides.map((side) => side.n))];
  const trials = `${least === most ? "" : `${least} to `}${count(most, "trial")} each.`;
  return `${trials} ${sides.some((side) => side.bound) ? `${bound} ` : ""}Click a value for its runs.`;
}

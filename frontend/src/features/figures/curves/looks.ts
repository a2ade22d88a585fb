/** How curves are told apart: a storage kind keeps its colour, and curves of one colour differ in dash and symbol. */
import type { Dash } from "plotly.js";
import type { Labels } from "@/api/types";
import { nthColour, storageColour } from "@/lib/colours";

export interface Look {
  colour: string;
  dash: Dash;
  symbol: string;
}

const DASHES: Dash[] = ["solid", "dash", "dot", "dashdot", "longdash"];
// No triangles: they stand for bounds.
const SYMBOLS = ["circle", "square", "diamond", "x", "star", "cross", "hexagon", "hourglass"];

export const MOST_CURVES = SYMBOLS.length;

export function withLooks<T extends { labels: Labels }>(items: T[]): (T & { look: Look })[] {
  const seen = new Map<string, number>();
  return items.map((item, place) => {
    const colour = item.labels.storage ? storageColour(item.labels.storage) : nthColour(place);
    const nth = seen.get(colour) ?? 0;
    seen.set(colour, nth + 1);
    const look = { colour, dash: DASHES[nth % DASHES.length] as Dash, symbol: SYMBOLS[nth % SYMBOLS.length] as string };
    return { ...item, look };
  });
}

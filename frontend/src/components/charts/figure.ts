/** What a chart hands to `Plot`, and how that becomes Plotly's input. */
import type { Data, Layout, LayoutAxis } from "plotly.js";
import { scaleFor, unitSuffix } from "@/lib/numbers";
import { FONT } from "@/theme";

export const INKS = {
  light: {
    text: "#1a1d24",
    dimmed: "#5d6472",
    limit: "#b4233c",
    grid: "#eceef2",
    paper: "#ffffff",
    band: "rgba(66,99,235,0.08)",
    phase: "#4263eb",
    event: "rgba(93,100,114,0.13)",
  },
  dark: {
    text: "#e4e6eb",
    dimmed: "#9ba1ae",
    limit: "#ff8f9f",
    grid: "#272a33",
    paper: "#16181d",
    band: "rgba(145,167,255,0.11)",
    phase: "#91a7ff",
    event: "rgba(0,0,0,0.4)",
  },
};
export type Ink = typeof INKS.light;

/** All its text is plain, with `\n` for a new line. Use `hovertext`: a template would expand users' text. */
export interface Figure {
  data: Data[];
  layout: Partial<Layout> & { height: number };
}
export type Draw = (canvas: { ink: Ink; width: number }) => Figure;

const TEXT_KEYS = new Set(["text", "name", "hovertext", "ticktext"]);

/** Plotly reads text as a subset of HTML, links included. */
function escaped<T>(value: T, isText = false): T {
  if (typeof value === "string" && isText) {
    return value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("\n", "<br>") as T;
  }
  if (Array.isArray(value)) return value.map((item: unknown) => escaped(item, isText)) as T;
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, escaped(item, TEXT_KEYS.has(key))])) as T;
}

export function forPlotly({ data, layout }: Figure, ink: Ink, width: number): Figure {
  const axis = {
    gridcolor: ink.grid,
    zerolinecolor: ink.grid,
    automargin: true,
    ticklabelstandoff: 4,
    title: { standoff: 10, font: { size: 12 } },
  };
  const look: Partial<Layout> = {
    font: { family: FONT, size: 12, color: ink.dimmed },
    paper_bgcolor: ink.paper,
    plot_bgcolor: ink.paper,
    margin: { l: 8, r: 8, t: 24, b: 8 },
    xaxis: axis,
    yaxis: axis,
    hoverlabel: { bgcolor: ink.paper, bordercolor: ink.dimmed, align: "left", font: { family: FONT, color: ink.text } },
    modebar: { bgcolor: "rgba(0,0,0,0)", color: ink.dimmed, activecolor: ink.text },
  };
  // Plotly places a legend without regard to the template.
  const legend = { orientation: "h", x: 0, y: 1.04, yanchor: "bottom" } as const;
  return { data: escaped(data), layout: { template: { layout: look }, width, legend, ...escaped(layout) } };
}

/** An axis for values in a base unit. Divide them by `size` to plot them. */
export function unitAxis(largest: number, unit: string): { size: number; axis: Partial<LayoutAxis> } {
  const scale = scaleFor(largest, unit);
  return { size: scale.size, axis: { ticksuffix: unitSuffix(scale.unit), rangemode: "tozero", exponentformat: "SI" } };
}

/**
 * Hatching over bars that each have their own colour. Plotly lays each pattern on its bar's colour, but first takes
 * `bgcolor` for a single colour, and warns when that defaults to the list of them.
 */
export const hatching = (shape: string[]) => ({ shape, fillmode: "overlay", bgcolor: "#000" });

export const BETTER = { higher: "higher is better", lower: "lower is better", neither: "" };

export const shorten = (text: string, most: number) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

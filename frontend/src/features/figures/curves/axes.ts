/** Axes, and the layout around them. */
import type { Layout, LayoutAxis } from "plotly.js";
import { BETTER, type Figure, shorten, unitAxis } from "@/components/charts/figure";
import { formatQuantity } from "@/lib/numbers";
import type { Metric } from "./spots";

/** Divide a value by `size` to plot it. */
export interface Scaled {
  size: number;
  axis: Partial<LayoutAxis>;
}

export const LETTER = 6.6;

export const extent = (values: number[]) =>
  [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)] as const;

export const axisTitle = ({ title, better }: Pick<Metric, "title" | "better">, note = "") => ({
  text: [shorten(title, 36), [BETTER[better], note].filter(Boolean).join(", ")].filter(Boolean).join("\n"),
});

export const titleInLine = (...of: Parameters<typeof axisTitle>) => axisTitle(...of).text.replace("\n", ", ");

export function linearAxis(metric: Metric, values: number[]): Scaled {
  const { size, axis } = unitAxis(extent([0, ...values.map(Math.abs)])[1], metric.unit);
  return { size, axis: { ...axis, title: axisTitle(metric), nticks: 7 } };
}

/** It plots base units, and each tick has the unit that suits it: 10 µs, 100 µs, 1 ms. */
export function logAxis(metric: Pick<Metric, "title" | "better" | "unit">, values: number[], mostTicks = 9): Scaled {
  const positive = values.filter((value) => value > 0);
  const [least, most] = extent(positive.length ? positive.map(Math.log10) : [0]);
  const room = Math.max((most - least) * 0.08, (0.8 - (most - least)) / 2);
  const [from, to] = [least - room, most + room];
  const steps = (to - from) * 3 <= mostTicks ? [1, 2, 5] : [1];
  const stride = Math.ceil((to - from) / mostTicks);
  const tickvals: number[] = [];
  for (let power = Math.floor(from); power <= to; power += stride) {
    tickvals.push(...steps.map((step) => Number(`${step}e${power}`)));
  }
  const ticktext = tickvals.map((value) => formatQuantity(value, metric.unit));
  const title = axisTitle(metric, "log scale");
  return { size: 1, axis: { type: "log", range: [from, to], tickvals, ticktext, tickangle: 0, title } };
}

/** Names at 0, 1, 2 and so on, broken into lines that fit. */
export function namesAxis(names: string[], width: number): Partial<LayoutAxis> {
  const letters = Math.floor(width / names.length / LETTER) - 1;
  const upright = letters >= Math.min(9, extent(names.flatMap((name) => name.split(" ").map((w) => w.length)))[1]);
  const lines = (name: string) => name.match(new RegExp(`\\S.{0,${letters - 1}}(?= |$)|\\S{1,${letters}}`, "g")) ?? [];
  const broken = (name: string) => (lines(name).length > 3 ? abridge(name, letters) : lines(name).join("\n"));
  return {
    range: [-0.5, names.length - 0.5],
    tickvals: names.map((_, place) => place),
    ticktext: names.map((name) => (upright ? broken(name) : abridge(name, 16))),
    tickangle: upright ? 0 : -45,
    ticks: "",
    showgrid: false,
    zeroline: false,
  };
}

/** Keeps both ends, since either may tell a name from the others. */
export function abridge(name: string, most: number): string {
  const tail = Math.max(Math.floor(most / 2), 1);
  return name.length > most ? shorten(name, most - tail) + name.slice(-tail) : name;
}

const LEGEND_KEY = 56;
const LEGEND_ROW = 20;

/** Puts a legend over the chart, and makes the chart taller by as much. The axes stand still unless they say not. */
export function framed(data: Figure["data"], layout: Partial<Layout>, width: number, height = 320): Figure {
  const letters = Math.floor((width - 100 - LEGEND_KEY) / LETTER);
  const traces = data.map((trace) => ({ ...trace, name: abridge(trace.name ?? "", Math.max(letters, 16)) }));
  const names = traces.filter((trace) => "showlegend" in trace && trace.showlegend).map((trace) => trace.name);
  const widest = extent([0, ...names.map((name) => name.length)])[1] * LETTER + LEGEND_KEY;
  const rows = Math.min(Math.ceil(names.length / Math.max(Math.floor((width - 100) / widest), 1)), 10);
  return {
    data: traces,
    layout: {
      height: height + rows * LEGEND_ROW,
      showlegend: rows > 0,
      hovermode: "closest",
      dragmode: false,
      legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", tracegroupgap: 0 },
      ...layout,
      margin: { t: 24 + rows * LEGEND_ROW, ...layout.margin },
      xaxis: { fixedrange: true, ...layout.xaxis },
      yaxis: { fixedrange: true, ...layout.yaxis },
    },
  };
}

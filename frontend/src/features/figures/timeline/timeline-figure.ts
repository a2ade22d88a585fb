/** The timeline as one chart: panels under each other, on one axis of time. */
import type { Annotations, Dash, Data, Layout, LayoutAxis } from "plotly.js";
import type { Schemas } from "@/api/types";
import { type Draw, shorten, unitAxis } from "@/components/charts/figure";
import { nthColour } from "@/lib/colours";
import { formatQuantity } from "@/lib/numbers";
import { abridge, extent, LETTER, logAxis, type Scaled } from "../curves/axes";
import { withLooks } from "../curves/looks";
import { secondsText, type Span } from "../curves/series-figure";
import { phaseNames, phaseShapes } from "./phases";

type Panel = Schemas["Panel"];
type Side = Schemas["TimelineSide"];

const DASHES: Dash[] = ["solid", "dot", "dash", "dashdot", "longdash"];
const [ROW, TICKS, GAP, FOOT, RIGHT] = [20, 22, 14, 46, 10];
const KEY = 52;
// Plotly's buttons appear in the top right corner.
const MODE_BAR = 52;

/** Dashes tell the lines of one side apart, so a second side of one storage kind needs a colour of its own. */
const sideColours = (sides: Side[]) =>
  withLooks(sides).map(({ look }, place) => (look.dash === "solid" ? look.colour : nthColour(place)));

const namesIn = (panel: Panel) => [...new Set(panel.traces.map((trace) => trace.name))];

function valueAxis({ kind, title, unit, traces }: Panel): Scaled {
  const values = traces.flatMap((trace) => trace.y.filter((value) => value !== null));
  const [least, most] = extent(values.filter((value) => value > 0));
  // One stall would flatten every other latency.
  if (kind === "latency" && most > least * 30) {
    const { size, axis } = logAxis({ title, unit, better: "lower" }, values, 4);
    return { size, axis: { ...axis, title: undefined } };
  }
  const { size, axis } = unitAxis(Math.max(most, 0), unit);
  const top = unit === "%" ? Math.max(most, 100) : most > 0 ? most / size : 1;
  return { size, axis: { ...axis, range: [-0.03 * top, 1.08 * top], nticks: kind === "throughput" ? 7 : 4 } };
}

function rowsFor(names: string[], width: number): number {
  const needs = names.map((name) => name.length * LETTER + KEY);
  if (needs.reduce((sum, one) => sum + one, 0) <= width) return Math.min(names.length, 1);
  return Math.ceil(names.length / Math.max(Math.floor(width / Math.max(...needs)), 1));
}

const keyOf = (name: string, legend: string, line: { color: string; dash?: Dash; width: number }) =>
  ({ type: "scatter", mode: "lines", name, x: [null], y: [null], legend, line, hoverinfo: "skip" }) as Data;

interface Shown {
  sides: Side[];
  panels: Panel[];
  focus: number;
  range: Span;
  /** Whether throughput is drawn over the baseline's, which is then 1. */
  normalised: boolean;
  title: string;
  compact?: boolean;
}

export function timelineFigure({ sides, panels, focus, range, normalised, title, compact }: Shown): Draw {
  const colours = sideColours(sides);
  const phases = sides[focus]?.migration.phases ?? [];
  const drawn = panels.map((panel, place) => {
    const { size, axis } = valueAxis(panel);
    const names = namesIn(panel);
    const id = place ? String(place + 1) : "";
    const inFocusLast = panel.traces.toSorted((a, b) => Number(a.side === focus) - Number(b.side === focus));
    const traces = inFocusLast.map(({ side, name, x, y, downsampled }): Data => {
      const full = [sides.length > 1 && sides[side]?.name, name].filter(Boolean).join(": ");
      const isLevel = panel.kind === "remaining" || panel.kind === "progress";
      return {
        ...{ type: "scatter", name: full, showlegend: false, xaxis: `x${id}`, yaxis: `y${id}` },
        mode: x.length < 3 ? "lines+markers" : "lines",
        x,
        y: y.map((value) => (value === null ? null : value / size)),
        customdata: x.map(() => sides[side]?.name ?? ""),
        hoverinfo: "text",
        hovertext: x.map((time, at) => `${full}\n${formatQuantity(y[at] ?? null, panel.unit)} at ${secondsText(time)}`),
        line: {
          color: colours[side],
          dash: DASHES[names.indexOf(name) % DASHES.length],
          width: (x.length > 400 ? 1 : 1.4) + (side === focus ? 0.3 : 0),
          // A rate holds for the whole interval that ends at its time, so a stall is drawn as wide as it was.
          shape: isLevel || downsampled ? "linear" : "vh",
        },
      };
    });
    return { panel, id, axis, traces, names: names.length > 1 ? names : [] };
  });

  return ({ ink, width }) => {
    const narrow = width < 560;
    const left = narrow ? 62 : 76;
    const inner = Math.max(width - left - RIGHT, 100);
    const letters = Math.floor((inner - KEY) / LETTER);
    const above = phaseNames(phases, range, inner, narrow ? left : 0, ink);
    const data = drawn.flatMap((one) => one.traces);

    let foot = 0;
    const placed = drawn.map((one, place) => {
      const keys = place ? [] : sides.map(({ name }, side) => ({ name, color: colours[side] ?? "", width: 2.5 }));
      const dashes = one.names.map((name, nth) => ({ name, color: ink.dimmed, width: 1.5, dash: DASHES[nth % 5] }));
      const all = [...keys, ...dashes].map((key) => ({ ...key, name: abridge(key.name, letters) }));
      data.push(...all.map(({ name, ...line }) => keyOf(name, `legend${one.id}`, line)));
      const names = all.map((key) => key.name);
      const heading = shorten(one.panel.title, Math.floor(width / LETTER));
      const beside = rowsFor(names, width - heading.length * LETTER - MODE_BAR - 40) < 2 && !narrow;
      const head = ROW * (1 + (beside ? 0 : rowsFor(names, inner))) + 4;
      const top = place ? foot + (place === 1 ? TICKS : 0) + GAP + head : 0;
      foot = top + (place ? (narrow ? 84 : 104) : narrow || compact ? 200 : 310);
      return { ...one, heading, beside, top, bottom: foot, head: head + (place ? 0 : above.height) };
    });
    const share = (pixels: number) => 1 - pixels / foot;
    const domains = placed.map(({ top, bottom }): Span => [share(bottom), share(top)]);

    const axes = placed.flatMap(({ id, axis, top, head, beside }, place) => {
      const isLast = place === placed.length - 1;
      const hasTicks = place === 0 || isLast;
      const time = {
        ...{ anchor: `y${id}`, matches: place ? "x" : undefined, range: [...range], automargin: false },
        ...{ showgrid: false, zeroline: false, showline: true, linecolor: ink.dimmed, tickcolor: ink.dimmed },
        ...{ showticklabels: hasTicks, ticks: "outside", ticklen: 3, ticksuffix: " s", tickangle: 0 },
        ...{ nticks: narrow ? 5 : 12, separatethousands: true, title: isLast ? { text: title } : undefined },
      } as Partial<LayoutAxis>;
      const legend = {
        ...{ orientation: "h", itemclick: false, itemdoubleclick: false, bgcolor: "rgba(0,0,0,0)" },
        ...{
          x: beside ? 1 - (place ? 0 : MODE_BAR / inner) : 0,
          xanchor: beside ? "right" : "left",
          yanchor: "top",
          maxheight: 400,
        },
        y: share(top - head + (beside ? -4 : ROW - 6)),
      };
      return [
        [`xaxis${id}`, time],
        [`yaxis${id}`, { ...axis, anchor: `x${id}`, domain: domains[place], fixedrange: true, automargin: false }],
        [`legend${id}`, legend],
      ];
    });
    const headings = placed.map(({ heading, top, head }): Partial<Annotations> => ({
      ...{ text: heading, showarrow: false, font: { size: 13, color: ink.text, weight: 600 } },
      ...{ xref: "paper", x: 0, xanchor: "left", xshift: -left, yref: "paper", y: share(top - head), yanchor: "top" },
    }));
    const rest = { type: "line", xref: "paper", x0: 0, x1: 1, y0: 1, y1: 1, layer: "below" } as const;
    const margin = { l: left, r: RIGHT, t: (placed[0]?.head ?? 0) + 6, b: FOOT, autoexpand: false };
    return {
      data,
      layout: {
        ...(Object.fromEntries(axes) as Partial<Layout>),
        ...{ height: margin.t + foot + margin.b, margin, showlegend: true, hovermode: "closest" },
        // On a phone a drag has to scroll the page.
        dragmode: narrow ? false : "zoom",
        shapes: [
          ...phaseShapes(phases, domains, ink),
          ...(normalised ? [{ ...rest, line: { color: ink.dimmed, width: 1, dash: "dash" as const } }] : []),
        ],
        annotations: [...headings, ...above.annotations],
      },
    };
  };
}

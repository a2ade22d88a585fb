/** Horizontal bars in named groups, with intervals and trials. They stay readable with long names and on a phone. */
import type { Annotations, LayoutAxis } from "plotly.js";
import { nthColour } from "@/lib/colours";
import { intervals, markers, partNames, type Placed, solid, stacked, trials } from "./bar-traces";
import { type Figure, type Ink, shorten } from "./figure";

interface Point {
  value: number;
  hover: string;
  /** A trial far from its fellows, drawn as a cross. */
  outlier?: boolean;
}

export interface Bar {
  /** What a click on it reports. */
  key: string;
  name: string;
  /** Null draws no bar, only its text. */
  value: number | null;
  interval?: [low: number, high: number];
  /** Hatched: the value is a bound. */
  isBound: boolean;
  colour: string;
  /** Stands at its end, followed by `detail` where there is room. */
  text: string;
  detail: string;
  hover: string;
  trials: Point[];
  /** The trials of what it is measured against, drawn hollow. */
  baselineTrials?: Point[];
  /** Tells it from a bar of the same colour. */
  mark?: Mark;
  /** Stacked in place of one solid bar. */
  parts?: Part[];
}

export interface Mark {
  pattern: string;
  symbol: string;
}

export interface Part extends Point {
  key: string;
  name: string;
  text: string;
}

interface Rule {
  at: number;
  name: string;
}

export interface BarChart {
  groups: { name: string; bars: Bar[] }[];
  axis: Partial<LayoutAxis>;
  line?: Rule;
  /** A second line, dashed and in a colour of its own. */
  limit?: Rule;
  /** Draws a marker for each bar on an axis that fits the data. A bar's length would mislead unless it began at zero. */
  closeUp?: boolean;
}

// In pixels, which are also the units of the vertical axis.
const ROW = 40;
const HEADING = 22;
const GAP = 10;
const LETTER = 7;
const BOTTOM = 56;
const RULE_NAME = 17;

const HIDE_TINY_TEXT = { uniformtext: { mode: "hide", minsize: 11 } };

const extent = (bar: Bar) => [
  ...(bar.value === null ? [] : [bar.value]),
  ...(bar.parts ? [bar.parts.reduce((height, part) => height + part.value, 0)] : []),
  ...(bar.interval ?? []),
  ...[...bar.trials, ...(bar.baselineTrials ?? [])].map((point) => point.value),
];
const end = (bar: Bar) => Math.max(0, ...extent(bar));

/** The names of cases often differ only at their ends. */
function withoutMiddle(text: string, most: number): string {
  const half = Math.max(Math.floor(most / 2), 4);
  return text.length > 2 * half ? `${text.slice(0, half - 1)}…${text.slice(-half)}` : text;
}

function closeRange(values: number[]): [number, number] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const room = Math.max((most - least) * 0.08, Math.abs(most) * 0.005);
  return [least - room, most + room];
}

/** From zero, and as long as it must be for every text to fit after its bar. */
function fullRange(bars: Bar[], lines: Rule[], share: (bar: Bar) => number): [number, number] {
  const least = Math.min(0, ...bars.flatMap(extent));
  const needed = (bar: Bar) => least + (end(bar) - least) / Math.max(1 - share(bar), 0.3);
  return [least, Math.max(0, ...lines.map((line) => line.at * 1.1), ...bars.map(needed)) || 1];
}

/** Plotly's own legend can cover the first bar of a short chart. */
function partLegend(names: string[], width: number, left: number) {
  const column = 32 + LETTER * Math.max(0, ...names.map((name) => shorten(name, 24).length));
  const perRow = Math.max(Math.floor((width - left) / column), 1);
  const height = Math.ceil(names.length / perRow) * 20;
  const annotations = names.flatMap((name, place): Partial<Annotations>[] => {
    const xshift = (place % perRow) * column;
    const yshift = height - 6 - Math.floor(place / perRow) * 20;
    const at = {
      showarrow: false,
      xref: "paper",
      yref: "paper",
      x: 0,
      y: 1,
      xanchor: "left",
      yanchor: "middle",
      yshift,
    } as const;
    return [
      { ...at, xshift, text: " ", width: 8, height: 8, bgcolor: nthColour(place) },
      { ...at, xshift: xshift + 16, text: shorten(name, 24) },
    ];
  });
  return { height, annotations };
}

export function barFigure({ groups, axis, line: base, limit, closeUp }: BarChart, ink: Ink, width: number): Figure {
  const lines = [base, limit].filter((line) => line !== undefined);
  const roomy = width > 620;
  const all = groups.flatMap((group) => group.bars);
  const note = { showarrow: false, xanchor: "left", bgcolor: ink.paper } as const;
  const label = (bar: Bar) => (roomy && bar.detail ? `${bar.text}   ${bar.detail}` : bar.text);
  const labelWidth = (bar: Bar) => label(bar).length * (LETTER - 0.5) + 18;
  const nameLength = roomy ? 24 : 11;
  const left = 18 + (LETTER + 1) * Math.min(Math.max(3, ...all.map((bar) => bar.name.length)), nameLength);
  const right = closeUp ? Math.max(...all.map(labelWidth)) : 4;
  const parts = partNames(all);
  const legend = partLegend(parts, width, left);
  const top = 12 + RULE_NAME * lines.length + legend.height;
  const plotWidth = Math.max(width - left - right, 100);

  const headings: Partial<Annotations>[] = [];
  const bars: Placed[] = [];
  let y = 0;
  for (const group of groups) {
    if (group.name) {
      headings.push({
        ...note,
        text: withoutMiddle(group.name, Math.floor(width / LETTER) - 2),
        hovertext: group.name,
        xref: "paper",
        x: 0,
        xshift: -left,
        y: y + HEADING / 2 + 2,
        font: { color: ink.text, size: 13, weight: 600 },
      } as Partial<Annotations>);
      y += HEADING;
    }
    for (const bar of group.bars) {
      bars.push({ ...bar, y: y + ROW / 2 });
      y += ROW;
    }
    y += GAP;
  }

  const [least, most] = closeUp
    ? closeRange([...bars.flatMap(extent), ...lines.map((line) => line.at)])
    : fullRange(bars, lines, (bar) => labelWidth(bar) / plotWidth);
  const place = (line: Rule) => (line.at - least) / (most - least);
  const ruleColour = (line: Rule) => (line === limit ? ink.limit : ink.dimmed);

  return {
    data: [
      ...(closeUp ? [] : parts.length ? stacked(bars, ink) : [solid(bars)]),
      intervals(bars, ink),
      trials("trials", bars, ink),
      trials("baseline trials", bars, ink),
      ...(closeUp ? [markers(bars, ink)] : []),
    ],
    layout: {
      height: y + top + BOTTOM,
      margin: { t: top, b: BOTTOM, l: left, r: right },
      showlegend: false,
      barmode: "stack",
      ...HIDE_TINY_TEXT,
      hovermode: "closest",
      dragmode: false,
      xaxis: {
        ...axis,
        range: [least, most],
        fixedrange: true,
        automargin: false,
        tickangle: 0,
        nticks: roomy ? 10 : 4,
      },
      yaxis: {
        range: [y, 0],
        tickvals: bars.map((bar) => bar.y),
        ticktext: bars.map((bar) => `${shorten(bar.name, nameLength)}  `),
        showgrid: closeUp ?? false,
        zeroline: false,
        fixedrange: true,
        automargin: false,
      },
      shapes: lines.map((line, order) => ({
        type: "line",
        name: line.name,
        x0: line.at,
        x1: line.at,
        yref: "paper",
        y0: 0,
        y1: 1 + (order * RULE_NAME) / y,
        line: { color: ruleColour(line), width: 1.5, dash: line === limit ? "dash" : "dot" },
      })),
      annotations: [
        ...headings,
        ...legend.annotations,
        ...bars.map((bar) => ({
          ...note,
          ...(closeUp ? ({ xref: "paper", x: 1 } as const) : { x: end(bar) }),
          text: label(bar),
          y: bar.y,
          xshift: 8,
          font: { color: ink.text },
        })),
        ...lines.map(
          (line, order) =>
            ({
              ...note,
              text: line.name,
              x: line.at,
              xanchor: place(line) < 0.2 ? "left" : place(line) > 0.8 && !closeUp ? "right" : "center",
              yref: "paper",
              y: 1,
              yshift: order * RULE_NAME,
              yanchor: "bottom",
              font: { color: ruleColour(line) },
            }) as const,
        ),
      ],
    },
  };
}

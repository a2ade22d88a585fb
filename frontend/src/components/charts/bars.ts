/** Horizontal bars in named groups, with intervals and trials. They stay readable with long names and on a phone. */
import type { Annotations, LayoutAxis } from "plotly.js";
import { type Figure, type Ink, shorten } from "./figure";

export interface Point {
  value: number;
  hover: string;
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
}

export interface BarChart {
  groups: { name: string; bars: Bar[] }[];
  axis: Partial<LayoutAxis>;
  line?: { at: number; name: string };
}

// In pixels, which are also the units of the vertical axis.
const BAR = 26;
const ROW = 40;
const HEADING = 22;
const GAP = 10;
const LETTER = 7;
const MARGIN = { t: 30, b: 56, r: 4 };

export function barFigure({ groups, axis, line }: BarChart, ink: Ink, width: number): Figure {
  const roomy = width > 620;
  const headings: Partial<Annotations>[] = [];
  const bars: (Bar & { y: number })[] = [];
  const note = { showarrow: false, xanchor: "left" } as const;
  const nameLength = roomy ? 24 : 11;
  const left =
    18 +
    (LETTER + 1) *
      Math.min(Math.max(3, ...groups.flatMap((group) => group.bars.map((bar) => bar.name.length))), nameLength);
  let y = 0;
  for (const group of groups) {
    if (group.name) {
      const text = shorten(group.name, Math.floor((width - left) / LETTER));
      headings.push({
        ...note,
        text,
        hovertext: group.name,
        xref: "paper",
        x: 0,
        y: y + HEADING / 2 + 2,
        bgcolor: ink.paper,
        font: { color: ink.text, size: 13 },
      });
      y += HEADING;
    }
    for (const bar of group.bars) {
      bars.push({ ...bar, y: y + ROW / 2 });
      y += ROW;
    }
    y += GAP;
  }

  const extent = (bar: Bar) => [
    bar.value ?? 0,
    ...(bar.interval ?? []),
    ...[...bar.trials, ...(bar.baselineTrials ?? [])].map((point) => point.value),
  ];
  const end = (bar: Bar) => Math.max(0, ...extent(bar));
  const label = (bar: Bar) => (roomy && bar.detail ? `${bar.text}   ${bar.detail}` : bar.text);
  // The axis is as long as it must be for every text to fit after its bar.
  const plotWidth = Math.max(width - left - MARGIN.r, 100);
  const least = Math.min(0, ...bars.flatMap(extent));
  const needed = (bar: Bar) =>
    least + (end(bar) - least) / Math.max(1 - (label(bar).length * LETTER + 14) / plotWidth, 0.3);
  const most = Math.max((line?.at ?? 0) * 1.1, ...bars.map(needed)) || 1;

  const points = (name: string, of: (bar: Bar) => Point[], shift: number, symbol: string): Figure["data"][number] => {
    const all = bars.flatMap((bar) => of(bar).map((point) => ({ ...point, key: bar.key, y: bar.y + shift })));
    return {
      type: "scatter",
      mode: "markers",
      name,
      x: all.map((point) => point.value),
      y: all.map((point) => point.y),
      customdata: all.map((point) => point.key),
      hovertext: all.map((point) => point.hover),
      hoverinfo: "text",
      cliponaxis: false,
      marker: { symbol, size: 7, color: ink.text, opacity: 0.85, line: { color: ink.paper, width: 1 } },
    };
  };
  const ranged = bars.flatMap(({ value, interval, y }) => (value !== null && interval ? [{ value, interval, y }] : []));

  return {
    data: [
      {
        type: "bar",
        orientation: "h",
        name: "bars",
        x: bars.map((bar) => bar.value),
        y: bars.map((bar) => bar.y),
        width: BAR,
        customdata: bars.map((bar) => bar.key),
        hovertext: bars.map((bar) => bar.hover),
        hoverinfo: "text",
        marker: {
          color: bars.map((bar) => bar.colour),
          cornerradius: 3,
          pattern: { shape: bars.map((bar) => (bar.isBound ? "/" : "")), fillmode: "overlay" },
        } as object,
      },
      {
        type: "scatter",
        mode: "markers",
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
      },
      points("trials", (bar) => bar.trials, 8, "circle"),
      points("baseline trials", (bar) => bar.baselineTrials ?? [], -8, "circle-open"),
    ],
    layout: {
      height: y + MARGIN.t + MARGIN.b,
      margin: { ...MARGIN, l: left },
      showlegend: false,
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
        showgrid: false,
        zeroline: false,
        fixedrange: true,
        automargin: false,
      },
      shapes: line && [
        {
          type: "line",
          x0: line.at,
          x1: line.at,
          yref: "paper",
          y0: 0,
          y1: 1,
          line: { color: ink.dimmed, width: 1.5, dash: "dot" },
        },
      ],
      annotations: [
        ...headings,
        ...bars.map((bar) => ({
          ...note,
          text: label(bar),
          x: end(bar),
          y: bar.y,
          xshift: 8,
          bgcolor: ink.paper,
          font: { color: ink.text },
        })),
        ...(line
          ? [
              {
                showarrow: false,
                text: line.name,
                x: line.at,
                xanchor: line.at - least < (most - least) / 5 ? "left" : "center",
                yref: "paper",
                y: 1,
                yanchor: "bottom",
              } as const,
            ]
          : []),
      ],
    },
  };
}

import type { Shape } from "plotly.js";
import type { Schemas } from "@/api/types";
import { type Figure, type Ink, shorten, unitAxis } from "@/components/charts/figure";
import { nthColour } from "@/lib/colours";
import { formatNumber, formatQuantity } from "@/lib/numbers";

type Series = Schemas["SeriesData"];
type Span = [start: number, end: number];

export const seriesName = ({ labels }: Pick<Series, "labels">) =>
  Object.entries(labels)
    .filter(([key]) => key !== "source")
    .map(([key, value]) => (/^\d+$/.test(value) ? `${key} ${value}` : value))
    .join(" ")
    .replace(/_{2,}/g, "_") || "all";

/** The end of a long name, such as a serial number and a direction, is what tells it from the others. */
const legendName = (name: string) => (name.length > 30 ? `${shorten(name, 16)}${name.slice(-14)}` : name);

/** A sample is stamped at the end of its interval, so the recording began one interval before the first. */
function startOf({ times: [first = 0, second = first], downsampled, end, count }: Series): number {
  if (!downsampled) return first - (second - first);
  const interval = ((end ?? first) - first) / Math.max(count - 1, 1);
  return first - (Number.isInteger(first) && interval >= 1 ? Math.round(interval) : interval);
}

const MOST_EVENTS = 50;
const FULL_HEIGHT = { yref: "paper", y0: 0, y1: 1, layer: "below" } as const;

/** Spans are grey and moments are dotted lines. Those on another clock cannot be placed. */
function eventShapes(events: Schemas["Event"][], clock: Series["clock"] | undefined, origin: number, ink: Ink) {
  const placed = events.filter((event) => (event.clock ?? "utc") === clock).slice(0, MOST_EVENTS);
  return placed.map(({ name, start, end }, place): Partial<Shape> => ({
    ...FULL_HEIGHT,
    type: end == null ? "line" : "rect",
    x0: start - origin,
    x1: (end ?? start) - origin,
    fillcolor: ink.event,
    line: { width: end == null ? 1 : 0, dash: "dot", color: ink.dimmed },
    ...(placed.findIndex((other) => other.name === name) === place && {
      label: { text: name, textposition: end == null ? "end" : "bottom left", font: { size: 11, color: ink.dimmed } },
    }),
  }));
}

export interface Timeline {
  /** The time on the series' clock that the chart calls zero. */
  origin: number;
  title: string;
  /** The windows, on the chart's axis. One that cannot be placed for sure is left out. */
  spans: Span[];
}

/** For series that share a clock. Zero is the start of the first window, so that the charts of a run line up. */
export function timelineOf(windows: Schemas["Window"][], series: Series[]): Timeline {
  const clock = series[0]?.clock;
  const start = clock === "utc" || clock === "local" ? Math.min(...series.map(startOf)) : 0;
  // An elapsed window counts from the start of each file, so it is one span only if they start together.
  const together = clock !== "sample" && series.every((one) => Math.abs(startOf(one) - start) <= 1);
  const placed = windows.flatMap((window): Span[] => {
    if (window.clock === clock) return [[window.start, window.end]];
    return window.clock === "elapsed" && together ? [[start + window.start, start + window.end]] : [];
  });
  const fromWindow = placed.length > 0 && clock !== "sample";
  const origin = fromWindow ? Math.min(...placed.map(([from]) => from)) : start;
  return {
    origin,
    title: clock === "sample" ? "Sample" : `Seconds from the start of the ${fromWindow ? "window" : "recording"}`,
    spans: [
      ...new Map(placed.map(([from, to]): [string, Span] => [`${from} ${to}`, [from - origin, to - origin]])).values(),
    ],
  };
}

export function seriesFigure(
  series: Series[],
  { origin, title, spans }: Timeline,
  ink: Ink,
  events: Schemas["Event"][] = [],
): Figure {
  const largest = Math.max(...series.map((one) => Math.max(Math.abs(one.max ?? 0), Math.abs(one.min ?? 0))));
  const { size, axis } = unitAxis(largest, series[0]?.unit ?? "");
  const numbered = series[0]?.clock === "sample";
  const moment = (time: number) => (numbered ? `sample ${time}` : `${formatNumber(time - origin)} s`);
  return {
    data: series.map((one, place) => ({
      type: "scatter",
      mode: one.times.length <= 30 ? "lines+markers" : "lines",
      name: legendName(seriesName(one)),
      x: one.times.map((time) => time - origin),
      y: one.values.map((value) => (value === null ? null : value / size)),
      line: { color: nthColour(place), width: 1.75 },
      marker: { size: 4 },
      hoverinfo: "text",
      hovertext: one.times.map(
        (time, at) => `${seriesName(one)}\n${formatQuantity(one.values[at] ?? null, one.unit)} at ${moment(time)}`,
      ),
    })),
    layout: {
      height: 250 + (series.some((one) => seriesName(one).length > 16) ? 12 * series.length : 0),
      showlegend: true,
      hovermode: "closest",
      xaxis: { title: { text: title }, showgrid: false, rangemode: "tozero" },
      yaxis: axis,
      shapes: [
        ...eventShapes(events, series[0]?.clock, origin, ink),
        ...spans.map(([x0, x1]): Partial<Shape> => ({
          ...FULL_HEIGHT,
          type: "rect",
          x0,
          x1,
          fillcolor: ink.band,
          line: { width: 0 },
        })),
      ],
    },
  };
}

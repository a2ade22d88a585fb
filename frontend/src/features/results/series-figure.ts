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
    .join(" ") || "all";

const startOf = (series: Series) => series.start ?? series.times[0] ?? 0;
const originOf = (series: Series[]) => (series[0]?.clock.match(/utc|local/) ? Math.min(...series.map(startOf)) : 0);

/** Where the windows lie on the chart of series that share a clock. One that cannot be placed for sure is left out. */
export function windowSpans(windows: Schemas["Window"][], series: Series[]): Span[] {
  const origin = originOf(series);
  const clock = series[0]?.clock;
  // An elapsed window counts from the start of each file, so it is one span only if they start together.
  const together = series.every((one) => Math.abs(startOf(one) - origin) <= 1);
  const spans = windows.flatMap((window): Span[] => {
    if (window.clock === clock) return [[window.start - origin, window.end - origin]];
    return window.clock === "elapsed" && clock !== "sample" && together ? [[window.start, window.end]] : [];
  });
  return [...new Map(spans.map((span) => [String(span), span])).values()];
}

export function seriesFigure(series: Series[], spans: Span[], ink: Ink): Figure {
  const origin = originOf(series);
  const largest = Math.max(...series.map((one) => Math.max(Math.abs(one.max ?? 0), Math.abs(one.min ?? 0))));
  const { size, axis } = unitAxis(largest, series[0]?.unit ?? "");
  const numbered = series[0]?.clock === "sample";
  const moment = (time: number) => (numbered ? `sample ${time}` : `${formatNumber(time - origin)} s`);
  return {
    data: series.map((one, place) => ({
      type: "scatter",
      mode: one.times.length <= 30 ? "lines+markers" : "lines",
      name: shorten(seriesName(one), 40),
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
      height: 250,
      showlegend: true,
      hovermode: "closest",
      xaxis: { title: { text: numbered ? "Sample" : "Seconds from the start" }, showgrid: false, rangemode: "tozero" },
      yaxis: axis,
      shapes: spans.map(([x0, x1]) => ({
        type: "rect",
        x0,
        x1,
        yref: "paper",
        y0: 0,
        y1: 1,
        layer: "below",
        fillcolor: ink.band,
        line: { width: 0 },
      })),
    },
  };
}

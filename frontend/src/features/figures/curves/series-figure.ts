import type { Shape } from "plotly.js";
import type { Draw } from "@/components/charts/figure";
import { formatNumber, formatQuantity } from "@/lib/numbers";
import { framed, linearAxis } from "./axes";
import type { Line } from "./lines";
import type { Look } from "./looks";
import type { Metric } from "./spots";

export type Span = [start: number, end: number];

export const secondsText = (seconds: number) => `${formatNumber(seconds, null, 5)} s`;

export function overlayFigure(lines: (Line & { look: Look })[], metric: Metric, range: Span): Draw {
  const { size, axis } = linearAxis(
    metric,
    lines.flatMap((line) => line.y.filter((value) => value !== null)),
  );
  const data = lines.map(({ name, x, y, look, key }) => {
    const few = x.length <= 30;
    // A sample between two gaps has no line to show it.
    const isAlone = (at: number) => y[at - 1] == null && y[at + 1] == null;
    const marked = few || y.some((value, at) => value !== null && isAlone(at));
    return {
      type: "scatter" as const,
      mode: marked ? ("lines+markers" as const) : ("lines" as const),
      name,
      showlegend: true,
      x,
      y: y.map((value) => (value === null ? null : value / size)),
      customdata: x.map(() => key),
      hoverinfo: "text" as const,
      hovertext: x.map((time, at) => `${name}\n${formatQuantity(y[at] ?? null, metric.unit)} at ${secondsText(time)}`),
      line: { color: look.colour, dash: look.dash, width: 1.5 },
      marker: { symbol: look.symbol, size: few ? 5 : x.map((_, at) => (isAlone(at) ? 4 : 0)), line: { width: 0 } },
    };
  });
  // Ramp-ups of different lengths lie over each other, so the shade steps down as each one ends.
  const ramps = [...new Set(lines.map((line) => line.ramp_up_s ?? 0))].filter((end) => end > Math.max(range[0], 0));
  return ({ ink, width }) => {
    const shapes = ramps.map((end): Partial<Shape> => ({
      type: "rect",
      name: "ramp-up",
      layer: "below",
      x0: 0,
      x1: end,
      yref: "paper",
      y0: 0,
      y1: 1,
      fillcolor: ink.dimmed,
      opacity: 0.16 / ramps.length,
      line: { width: 0 },
    }));
    const hasRoom = ramps.some((end) => ((end - range[0]) / (range[1] - range[0])) * (width - 128) > 50);
    const start = { x: Math.max(range[0], 0), xanchor: "left", yref: "paper", y: 1, yanchor: "top" } as const;
    return framed(
      data,
      {
        dragmode: "zoom",
        // The same for every metric, so that one moment is at one place in all the charts.
        margin: { l: 104, r: 24 },
        xaxis: {
          title: { text: "Elapsed time" },
          ticksuffix: " s",
          range: [...range],
          fixedrange: false,
          showgrid: false,
        },
        yaxis: axis,
        shapes,
        annotations: hasRoom ? [{ ...start, text: "ramp-up", showarrow: false, font: { size: 11 } }] : [],
      },
      width,
      270,
    );
  };
}

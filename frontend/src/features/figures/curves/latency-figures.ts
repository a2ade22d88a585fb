import type { Schemas } from "@/api/types";
import type { Draw } from "@/components/charts/figure";
import { formatQuantity } from "@/lib/numbers";
import { framed, logAxis, namesAxis, titleInLine } from "./axes";
import type { Look } from "./looks";
import { type DrawnCurve, type Metric, sideText, type Spot, valuesOf } from "./spots";
import { type Mark, meansTrace, trialsTrace } from "./traces";

const LATENCY = { title: "Latency", unit: "s", better: "lower" } as const;

/** A column for each metric. A line joins the percentiles; the mean stands alone. The axes hold `all`. */
export function percentilesFigure(curves: DrawnCurve[], all: Spot[], metrics: Metric[]): Draw {
  const spots = all.filter((spot) => spot.side);
  const columns = [...new Set(spots.map((spot) => spot.metric))]
    .flatMap((name) => metrics.find((metric) => metric.name === name) ?? [])
    .sort((one, other) => rank(one) - rank(other));
  const { axis } = logAxis(LATENCY, valuesOf(spots.map((spot) => spot.side)));
  const step = Math.min(0.7 / curves.length, 0.22);
  return ({ ink, width }) => {
    const traces = curves.flatMap(({ name, look, points }, place) => {
      const marks = columns.flatMap((metric, column): Mark[] => {
        const spot = points.find((point) => point.metric === metric.name);
        if (!spot?.side) return [];
        const x = column + (place - (curves.length - 1) / 2) * step;
        return [{ key: spot.key, x, side: spot.side, metric, hover: joinLines(name, sideText(spot.side, metric)) }];
      });
      const isPercentile = (mark?: Mark) => mark?.metric.percentile != null;
      const broken = marks.flatMap((mark, at) =>
        at === 0 || (isPercentile(mark) && isPercentile(marks[at - 1])) ? [mark] : [{ ...mark, side: null }, mark],
      );
      // With room, each mean has its value over it and its trials beside it.
      const roomy = (step * (width - 100)) / columns.length > 20;
      const shift = roomy ? (10 * columns.length) / (width - 100) : 0;
      const options = { name, look, ink, size: 1, shift, labelled: roomy && curves.length <= 3 };
      return [trialsTrace(marks, options), meansTrace(broken, options)];
    });
    const names = columns.map((metric) => metric.title.replace(/ latency$/, ""));
    return framed(traces, { xaxis: namesAxis(names, width - 100), yaxis: axis }, width);
  };
}

const rank = (metric: Metric) => metric.percentile ?? (metric.name === "latency_max" ? 101 : -1);
const joinLines = (...lines: string[]) => lines.filter(Boolean).join("\n");

export function distributionFigure(lines: (Schemas["Line"] & { look: Look; key: string })[]): Draw {
  const shares = lines.flatMap((line) => line.y.filter((share) => share !== null));
  const share = logAxis({ title: "Operations slower than this", unit: "%", better: "lower" }, [100, ...shares], 7);
  const times = lines.flatMap((line) => line.x);
  const latency = { ...LATENCY, better: "neither" } as const;
  return ({ width }) =>
    framed(
      lines.map(({ name, x, y, look, key }) => ({
        type: "scatter",
        mode: x.length > 2 ? "lines" : "lines+markers",
        name,
        showlegend: name !== "",
        x,
        // A log axis has no zero, so the last step runs level up to the slowest operation.
        y: y.map((value, at) => value || (y[at - 1] ?? 100) || null),
        customdata: x.map(() => key),
        hoverinfo: "text",
        hovertext: x.map((time, at) =>
          joinLines(name, `${formatQuantity(y[at] ?? null, "%")} took longer than ${formatQuantity(time, "s")}`),
        ),
        line: { color: look.colour, dash: look.dash, width: 2, shape: "hv" },
      })),
      {
        xaxis: {
          ...logAxis(latency, times, Math.max(Math.floor(width / 80), 3)).axis,
          title: { text: titleInLine(latency, "log scale") },
        },
        yaxis: { ...share.axis, range: [share.axis.range?.[0], 2.15] },
      },
      width,
    );
}

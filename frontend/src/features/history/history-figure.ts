/** A history as one chart: events, values and ratios to native, on one axis of time. */
import type { Annotations, Layout, Shape } from "plotly.js";
import type { Schemas } from "@/api/types";
import { type Draw, unitAxis } from "@/components/charts/figure";
import { extent, titleInLine } from "@/features/figures/curves/axes";
import { storageColour } from "@/lib/colours";
import { laneLines, lanesOf, laneTrace } from "./events";
import { bandTrace, having, ratioTrace, valueTrace } from "./point-traces";
import { isWithin, onAxis, type Span, spanOf } from "./time-axis";

const [LANE, HEADING, GAP] = [22, 28, 44];
const MARGIN = { l: 76, r: 10, t: HEADING, b: 46, autoexpand: false };

/** At least 4% of the level is shown, so that a flat history looks flat. */
function rangeOf(values: number[]): Span {
  const [least, most] = extent(values.length ? values : [0]);
  const room = Math.max((most - least) * 0.1, (Math.abs(most) * 0.04 - (most - least)) / 2) || 1;
  return [least - room, most + room];
}

export const hasRatios = ({ points }: Schemas["HistoryOut"]) =>
  having(points, "native").some(({ native }) => native.ratio !== null);

export function historyFigure(history: Schemas["HistoryOut"], zoom: Span | undefined): Draw {
  const { points, metric, baseline } = history;
  const span = zoom ?? spanOf([...points, ...history.notes]);
  const shown = points.filter(({ at }) => isWithin(at, span));
  const values = shown.flatMap(({ value, band, side }) => {
    const spread = side.standard_deviation ?? 0;
    return [value - spread, value + spread, ...(band ? [band.low, band.high] : [])];
  });
  const range = rangeOf(baseline === null ? values : [...values, baseline]);
  const { size, axis } = unitAxis(Math.max(...range.map(Math.abs)), metric.unit);
  const ratios = having(shown, "native").flatMap(({ native }) => [native.ratio, native.low, native.high]);
  const withRatios = hasRatios(history);
  const colour = storageColour(history.labels.storage);

  return ({ ink, width }) => {
    const narrow = width < 560;
    const lanes = lanesOf(history, span, ink);
    const valuesTop = lanes.length * LANE;
    const valuesFoot = valuesTop + (narrow ? 200 : 280);
    const foot = valuesFoot + (withRatios ? GAP + (narrow ? 110 : 140) : 0);
    const share = (pixels: number) => 1 - pixels / foot;
    const inner = Math.max(width - MARGIN.l - MARGIN.r, 100);

    const heading = (text: string, top: number): Partial<Annotations> => ({
      ...{ text, showarrow: false, font: { size: 13, color: ink.text, weight: 600 }, bgcolor: ink.paper },
      ...{ xref: "paper", x: 0, xanchor: "left", xshift: -MARGIN.l, yref: "paper", y: share(top) },
      ...{ yanchor: "bottom", yshift: 6 },
    });
    const level = (yref: "y" | "y2", y: number): Partial<Shape> => ({
      ...{ type: "line", layer: "below", xref: "paper", x0: 0, x1: 1, yref, y0: y, y1: y },
      line: { color: ink.dimmed, width: 1, dash: "dash" },
    });
    const still = { fixedrange: true, automargin: false, zeroline: false };
    const layout = {
      ...{ margin: MARGIN, showlegend: false, hovermode: "closest" },
      // On a phone a drag has to scroll the page.
      dragmode: narrow ? false : "zoom",
      xaxis: {
        ...{ type: "date", range: span.map(onAxis), anchor: withRatios ? "y2" : "y", automargin: false },
        ...{ showgrid: false, showline: true, linecolor: ink.dimmed, tickcolor: ink.dimmed },
        ...{ ticks: "outside", ticklen: 3, tickangle: 0, nticks: narrow ? 4 : 10 },
      },
      yaxis: {
        ...axis,
        ...still,
        range: range.map((end) => end / size),
        domain: [share(valuesFoot), share(valuesTop)],
      },
      ...(withRatios && {
        yaxis2: {
          ...{ ...still, ticksuffix: "×", nticks: 5, domain: [0, share(valuesFoot + GAP)] },
          range: rangeOf([1, ...ratios.filter((ratio) => ratio !== null)]),
        },
      }),
      ...(lanes.length > 0 && {
        yaxis3: { ...still, visible: false, range: [lanes.length - 0.5, -0.5], domain: [share(valuesTop), 1] },
      }),
      shapes: [
        ...(baseline === null ? [] : [level("y", baseline / size)]),
        ...(withRatios ? [level("y2", 1)] : []),
        ...lanes.flatMap((lane, row) => laneLines(lane, share((row + 0.5) * LANE))),
      ],
      annotations: [
        heading(titleInLine(metric), 0),
        ...(withRatios ? [heading("Ratio to native", valuesFoot + GAP)] : []),
      ],
    } as Partial<Layout>;
    return {
      data: [
        bandTrace(history, size, colour),
        valueTrace(history, size, colour),
        ...(withRatios ? [ratioTrace(history, colour)] : []),
        ...lanes.map((lane, row) => laneTrace(lane, row, span, inner)),
      ],
      layout: { ...layout, height: MARGIN.t + foot + MARGIN.b },
    };
  };
}

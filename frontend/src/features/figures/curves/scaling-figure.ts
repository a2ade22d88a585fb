import type { LayoutAxis } from "plotly.js";
import { type Draw, type Figure, shorten } from "@/components/charts/figure";
import { formatNumber, formatQuantity } from "@/lib/numbers";
import { extent, framed, LETTER, linearAxis } from "./axes";
import { type DrawnCurve, joinNames, type Metric, sideText, type Spot, valuesOf } from "./spots";
import { curveTraces, type Mark } from "./traces";

const percent = (share: number) => `${formatNumber(share * 100)}%`;

export const efficiencyText = ({ efficiency, side }: Spot) =>
  efficiency === null ? null : formatQuantity(efficiency * 100, "%", side ?? {});

export const efficiencyInterval = ({ efficiency_low: low, efficiency_high: high }: Spot) =>
  low === null || high === null ? null : `${percent(low)} to ${percent(high)}`;

/** Ticks stand at the measured values, as many as fit. Values that span much, such as block sizes, get a log scale. */
function labelAxis(label: string, spots: Spot[], width: number): Partial<LayoutAxis> {
  const names = new Map(spots.flatMap(({ x, labels }) => (x === null ? [] : [[x, labels[label] ?? String(x)]])));
  const values = [...names.keys()].sort((one, other) => one - other);
  const [least, most] = extent(values);
  const log = least > 0 && most / least >= 64;
  const place = log ? Math.log : (value: number) => value;
  const gap = (extent([...names.values()].map((name) => name.length))[1] * LETTER + 8) / width;
  const tickvals: number[] = [];
  for (const value of values) {
    const last = tickvals.at(-1);
    if (last === undefined || place(value) - place(last) >= gap * (place(most) - place(least))) tickvals.push(value);
  }
  return {
    type: log ? "log" : "linear",
    title: { text: shorten(label, 36) + (log ? ", log scale" : "") },
    tickvals,
    ticktext: tickvals.map((value) => names.get(value) ?? ""),
    tickangle: 0,
    showgrid: false,
    zeroline: false,
  };
}

/** The axes hold all of `spots`, so that charts side by side can be compared. */
export function scalingFigure(curves: DrawnCurve[], spots: Spot[], metric: Metric, label: string): Draw {
  const values = valuesOf(spots.map((spot) => spot.side));
  const { size, axis } = linearAxis(metric, values);
  // An ideal far above all that was measured runs off the top, or it would flatten the curves.
  const [lowest, highest] = extent([0, ...values]);
  const [, ideal] = extent([0, ...spots.map((spot) => spot.ideal ?? 0)]);
  const top = Math.max(highest, Math.min(ideal, highest * 1.5)) * 1.06;
  const yaxis = { ...axis, range: [(lowest * 1.06) / size, top / size || 1] };
  function mark(spot: Spot): Mark[] {
    const { key, x, side } = spot;
    const [efficiency, interval] = [efficiencyText(spot), efficiencyInterval(spot)];
    const hover = [
      joinNames(spot.curve, spot.name),
      side && sideText(side, metric),
      efficiency && `Scaling efficiency: ${efficiency}${interval ? ` (${interval})` : ""}`,
    ];
    return x === null ? [] : [{ key, x, side, metric, hover: hover.filter(Boolean).join("\n") }];
  }
  return ({ ink, width }) => {
    const ideals = curves.flatMap(({ name, look, points }): Figure["data"] => {
      const own = points.filter((spot) => spot.ideal !== null);
      if (own.length < 2) return [];
      return [
        {
          type: "scatter",
          mode: "lines",
          name: `${name} ideal`.trim(),
          legendgroup: name,
          showlegend: false,
          x: own.map((spot) => spot.x),
          y: own.map((spot) => (spot.ideal ?? 0) / size),
          hoverinfo: "skip",
          opacity: 0.55,
          line: { color: look.colour, width: 1.25, dash: "2px,3px" as "dot" },
        },
      ];
    });
    const xaxis = labelAxis(label, spots, width - 130);
    const along = (spot: Spot) => (xaxis.type === "log" ? Math.log10(spot.x ?? 1) : (spot.x ?? 0));
    const [first, last] = extent(spots.map(along));
    const covers = (one: Spot, other: Spot) =>
      (Math.abs(along(one) - along(other)) / (last - first)) * (width - 160) < 44 &&
      Math.abs((one.side?.value ?? 0) - (other.side?.value ?? 0)) < top / 18;
    const candidates = curves.flatMap(({ points }) => points.slice(curves.length > 2 ? -1 : 1));
    // Where points crowd, nobody could tell whose label is whose.
    const labelled = candidates.filter((spot) => !candidates.some((other) => other !== spot && covers(spot, other)));
    const annotations = labelled.flatMap((spot) => {
      const text = efficiencyText(spot);
      if (!text || !spot.side || spot.x === null) return [];
      const x = along(spot);
      const font = { color: ink.text, size: 11 };
      return [
        { text, x, y: spot.side.value / size, xanchor: "left", xshift: 5, yshift: -9, showarrow: false, font } as const,
      ];
    });
    const measured = curves.flatMap(({ name, look, points }) =>
      curveTraces(points.flatMap(mark), { name, look, ink, size }),
    );
    return framed([...ideals, ...measured], { xaxis, yaxis, annotations }, width, 340);
  };
}

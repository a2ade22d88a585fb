import { alpha } from "@mantine/core";
import { BETTER, type Draw, type Figure, shorten } from "@/components/charts/figure";
import { storageColour } from "@/lib/colours";
import { formatQuantity } from "@/lib/numbers";
import { abridge, extent, framed, LETTER, linearAxis, logAxis, namesAxis, titleInLine } from "./axes";
import {
  type DrawnCurve,
  joinNames,
  type Metric,
  secondKey,
  type Side,
  sideText,
  type Spot,
  spotsOf,
  valuesOf,
} from "./spots";
import { curveTraces, type Mark } from "./traces";

function hoverOf(spot: Spot, main: Metric, second?: Metric): string {
  return [
    joinNames(spot.curve, spot.name, spot.is_knee ? "the knee" : ""),
    spot.side && sideText(spot.side, main),
    spot.second && second && sideText(spot.second, second),
  ]
    .filter(Boolean)
    .join("\n");
}

const MULTIPLES = [
  { size: 1e6, suffix: "M" },
  { size: 1e3, suffix: "k" },
];

/** `412k`, for a cell too narrow for the whole value. */
function brief(side: Side, unit: string): string {
  const { size, suffix } = MULTIPLES.find((multiple) => Math.abs(side.value) >= multiple.size) ?? {
    size: 1,
    suffix: "",
  };
  const hasMultiples = ["s", "B", "B/s"].includes(unit);
  if (hasMultiples) return formatQuantity(side.value, unit, side).replace(/(\d) /, "$1\n");
  return formatQuantity(side.value / size, "", side) + suffix;
}

interface Sweep {
  curves: DrawnCurve[];
  main: Metric;
  second?: Metric;
  /** The labels of the columns and of the rows. */
  x: string;
  y: string;
}

export function heatMapFigure({ curves, main, second, x, y }: Sweep): Draw {
  const spots = spotsOf(curves);
  const columns = [...new Map(spots.map((spot) => [spot.name, spot])).values()].sort((a, b) => (a.x ?? 0) - (b.x ?? 0));
  const grid = curves.map(({ points }) => columns.map(({ name }) => points.find((spot) => spot.name === name)));
  const cells = grid.flatMap((own, row) =>
    own.flatMap((spot, column) => (spot?.side ? [{ side: spot.side, isKnee: spot.is_knee, row, column }] : [])),
  );
  const colour = storageColour(curves[0]?.labels.storage);
  const [least, most] = extent([0, ...cells.map((cell) => cell.side.value)]);
  const whole = (side: Side) => formatQuantity(side.value, main.unit, side);
  const unit = main.unit === "1/s" ? " per second" : main.unit === "%" ? " in %" : "";

  return ({ ink, width }) => {
    const room = (width - 70) / columns.length;
    const fits = cells.every(({ side }) => whole(side).length * LETTER + 8 <= room);
    const heading = [shorten(main.title, 30) + (fits || main.name === "iops" ? "" : unit), BETTER[main.better]];
    const map = {
      type: "heatmap",
      name: "heat map",
      z: grid.map((own) => own.map((spot) => spot?.side?.value ?? null)),
      customdata: grid.map((own) => own.map((spot) => spot?.key ?? "")),
      hovertext: grid.map((own) => own.map((spot) => (spot ? hoverOf(spot, main, second) : ""))),
      hoverinfo: "text",
      hoverongaps: false,
      xgap: 3,
      ygap: 3,
      zmin: least,
      zmax: most || 1,
      showscale: false,
      // Never so strong that the text on it is hard to read.
      colorscale: [
        [0, alpha(colour, 0.07)],
        [1, alpha(colour, 0.66)],
      ],
    };
    const columnNames = columns.map((spot) => spot.labels[x] ?? spot.name);
    return framed(
      [map] as unknown as Figure["data"],
      {
        margin: { l: 8, r: 8, t: 28, b: 8 },
        xaxis: { ...namesAxis(columnNames, width - 70), title: { text: shorten(x, 36) } },
        yaxis: {
          range: [-0.5, curves.length - 0.5],
          tickvals: curves.map((_, row) => row),
          ticktext: curves.map((curve) => abridge(curve.labels[y] ?? curve.name, 14)),
          title: { text: shorten(y, 30) },
          ticks: "",
          showgrid: false,
          zeroline: false,
        },
        shapes: cells
          .filter((cell) => cell.isKnee)
          .map(({ row, column }) => ({
            type: "rect",
            name: "knee",
            x0: column - 0.48,
            x1: column + 0.48,
            y0: row - 0.47,
            y1: row + 0.47,
            line: { color: ink.text, width: 2 },
          })),
        annotations: [
          {
            text: heading.filter(Boolean).join(", "),
            xref: "paper",
            yref: "paper",
            x: 0,
            y: 1,
            yanchor: "bottom",
            yshift: 4,
            showarrow: false,
          },
          ...cells.map(({ side, row, column }) => ({
            text: fits ? whole(side) : brief(side, main.unit),
            x: column,
            y: row,
            showarrow: false,
            font: { color: ink.text, size: room < 42 ? 9 : 11.5 },
          })),
        ],
      },
      width,
      Math.max(Math.min(curves.length * 70 + 90, 340), curves.length * 32 + 90),
    );
  };
}

/** The second metric, mostly latency, against the main one. */
export function kneeFigure({ curves, main, second }: Sweep & { second: Metric }): Draw {
  const spots = spotsOf(curves);
  const across = linearAxis(main, valuesOf(spots.map((spot) => spot.side)));
  const values = valuesOf(spots.map((spot) => spot.second));
  const [least, most] = extent(values);
  const { size, axis } = (least > 0 && most / least > 20 ? logAxis : linearAxis)(second, values);
  function mark(spot: Spot): Mark[] {
    if (!spot.side || !spot.second) return [];
    return [
      {
        key: secondKey(spot),
        x: spot.side.value / across.size,
        xBound: spot.side.bound,
        trialX: new Map(spot.side.trials.map((trial) => [trial.trial_id, trial.value / across.size])),
        side: spot.second,
        metric: second,
        hover: hoverOf(spot, main, second),
      },
    ];
  }
  const knees = spots.filter((spot) => spot.is_knee).flatMap(mark);
  return ({ ink, width }) =>
    framed(
      [
        ...curves.flatMap(({ name, look, points }) => curveTraces(points.flatMap(mark), { name, look, ink, size })),
        {
          type: "scatter",
          mode: "markers",
          name: "knee",
          showlegend: knees.length > 0,
          x: knees.map((knee) => knee.x),
          y: knees.map(({ side }) => side && side.value / size),
          hoverinfo: "skip",
          cliponaxis: false,
          marker: { symbol: "circle-open", size: 19, color: ink.text, line: { width: 1.75 } },
        },
      ],
      {
        xaxis: {
          ...across.axis,
          title: { text: titleInLine(main) },
          nticks: width < 500 ? 4 : 7,
          tickangle: 0,
        },
        yaxis: axis,
      },
      width,
    );
}

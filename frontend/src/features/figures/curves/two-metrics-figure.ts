import { alpha } from "@mantine/core";
import { type Draw, type Figure, hatching } from "@/components/charts/figure";
import { storageColour } from "@/lib/colours";
import { formatQuantity } from "@/lib/numbers";
import { extent, framed, LETTER, linearAxis, namesAxis } from "./axes";
import { type Metric, secondKey, type Side, sideText, type Spot, valuesOf } from "./spots";
import { heights, type Mark, meansTrace, pointing, spread, trialsTrace } from "./traces";

export const sharesAxis = (main: Metric, second: Metric) => main.unit === second.unit && main.unit !== "";

/** From zero to above the highest whisker, with room for a label. */
function scaled(metric: Metric, sides: (Side | null)[]) {
  const whiskers = sides.map((side) => (side ? side.value + (side.standard_deviation ?? 0) : 0));
  const values = [0, ...valuesOf(sides), ...whiskers];
  const { size, axis } = linearAxis(metric, values);
  const [least, most] = extent(values);
  return { size, axis: { ...axis, range: [(least * 1.1) / size, (most * 1.14) / size || 1] } };
}

/** Draws `spots` on axes that hold `all`, so that all the charts of a figure can be compared. */
export function twoMetricsFigure(spots: Spot[], all: Spot[], main: Metric, second: Metric): Draw {
  const shared = sharesAxis(main, second);
  const [mains, seconds] = [all.map((spot) => spot.side), all.map((spot) => spot.second)];
  const left = scaled(main, shared ? [...mains, ...seconds] : mains);
  const right = shared ? left : scaled(second, seconds);
  const colours = spots.map((spot) => storageColour((spot.side ?? spot.second)?.labels.storage));

  return ({ ink, width }) => {
    const slot = (width - (shared ? 100 : 180)) / spots.length;
    const bar = Math.min(0.38, 84 / slot);
    const marksOf = (which: "side" | "second", metric: Metric, offset: number) =>
      spots.map((spot, place): Mark => {
        const side = spot[which];
        const hover = side ? `${spot.name}\n${sideText(side, metric)}` : "";
        return { key: which === "side" ? spot.key : secondKey(spot), x: place + offset, side, metric, hover };
      });
    const [first, other] = [marksOf("side", main, -bar * 0.54), marksOf("second", second, bar * 0.54)];
    const look = { colour: ink.text, dash: "solid", symbol: "diamond" } as const;
    const mainOptions = { name: main.title, look, ink, size: left.size };
    const secondOptions = {
      ...mainOptions,
      name: shared ? second.title : `${second.title} (right axis)`,
      size: right.size,
      yaxis: shared ? "y" : "y2",
    } as const;
    const bars = (marks: Mark[], name: string, pale: boolean) =>
      ({
        type: "bar",
        name,
        legendgroup: name,
        showlegend: false,
        ...pointing(marks),
        y: heights(marks, left.size),
        width: bar,
        error_y: spread(marks, left.size, ink.text),
        marker: {
          color: colours.map((colour) => (pale ? alpha(colour, 0.25) : colour)),
          line: { color: colours, width: pale ? 1.5 : 0 },
          cornerradius: 3,
          pattern: hatching(marks.map(({ side }) => (side?.bound ? "/" : ""))),
        },
      }) as Figure["data"][number];
    // Bars have their storage kind's colour, so their key is a grey one.
    const key = (name: string, pale: boolean) => ({
      ...bars([], name, pale),
      x: [null],
      y: [null],
      showlegend: true,
      marker: { color: alpha(ink.dimmed, pale ? 0.25 : 1), line: { color: ink.dimmed, width: 1 } },
    });
    const labels = (marks: Mark[], { size, yaxis }: { size: number; yaxis?: "y" | "y2" }, yshift: number) =>
      marks.flatMap(({ x, side, metric }) => {
        if (!side) return [];
        const text = formatQuantity(side.value, metric.unit, side);
        const y = Math.max(0, side.value + (side.standard_deviation ?? 0), ...valuesOf([side])) / size;
        const fits = text.length * LETTER <= slot * bar * 1.25;
        const font = { color: ink.text, size: 11 };
        const note = { text, x, y, yref: yaxis, yshift, yanchor: "bottom", showarrow: false, font } as const;
        return fits || side.bound ? [note] : [];
      });
    const names = spots.map((spot) => spot.name);
    return framed(
      [
        key(mainOptions.name, false),
        ...(shared ? [key(secondOptions.name, true)] : []),
        bars(first, mainOptions.name, false),
        shared ? bars(other, secondOptions.name, true) : { ...meansTrace(other, secondOptions, false), text: "" },
        trialsTrace(first, { ...mainOptions, shift: bar * 0.25 }),
        trialsTrace(other, { ...secondOptions, shift: bar * 0.25 }),
      ] as Figure["data"],
      {
        barmode: "overlay",
        xaxis: namesAxis(names, slot * spots.length),
        yaxis: shared ? { ...left.axis, title: undefined } : left.axis,
        ...(!shared && {
          yaxis2: {
            ...right.axis,
            overlaying: "y",
            side: "right",
            tickmode: "auto",
            showgrid: false,
            fixedrange: true,
          },
        }),
        annotations: [...labels(first, mainOptions, 2), ...labels(other, secondOptions, shared ? 2 : 6)],
      },
      width,
    );
  };
}

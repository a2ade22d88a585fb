import { expect, test } from "vitest";
import type { Schemas } from "@/api/types";
import { INKS } from "@/components/charts/figure";
import { seriesFigure, timelineOf } from "./series-figure";

const series = {
  clock: "utc",
  start: 1001,
  unit: "s",
  labels: {},
  min: 1e-4,
  max: 2e-4,
  times: [1001, 1002, 1003],
  values: [1e-4, null, 2e-4],
} as Schemas["SeriesData"];

test("a window is placed on the chart's own axis", () => {
  expect(timelineOf([{ clock: "utc", start: 1001, end: 1003 }], [series])).toMatchObject({
    origin: 1001,
    spans: [[0, 2]],
  });
  expect(timelineOf([{ clock: "elapsed", start: 1, end: 2 }], [series])).toMatchObject({
    origin: 1001,
    spans: [[0, 1]],
  });
});

test("a window that cannot be placed is not drawn", () => {
  expect(timelineOf([{ clock: "local", start: 1001, end: 1003 }], [series]).spans).toEqual([]);
  expect(
    timelineOf([{ clock: "elapsed", start: 1, end: 2 }], [series, { ...series, times: [1301, 1302] }]).spans,
  ).toEqual([]);
});

test("samples are plotted in the axis's unit, and a missing one stays a gap", () => {
  const { data, layout } = seriesFigure([series], timelineOf([], [series]), INKS.light);
  expect(layout.yaxis?.ticksuffix).toBe(" µs");
  expect(data[0]).toMatchObject({ x: [1, 2, 3], y: [expect.closeTo(100), null, expect.closeTo(200)] });
});

test("an event is shaded only on its own clock", () => {
  const events = [
    { name: "ramp-up", start: 1000, end: 1002, clock: "utc" },
    { name: "elsewhere", start: 1, end: 2, clock: "elapsed" },
  ] as Schemas["Event"][];
  const { layout } = seriesFigure([series], timelineOf([], [series]), INKS.light, events);
  expect(layout.shapes).toMatchObject([{ x0: 0, x1: 2, label: { text: "ramp-up" } }]);
});

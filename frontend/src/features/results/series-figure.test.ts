import { expect, test } from "vitest";
import type { Schemas } from "@/api/types";
import { INKS } from "@/components/charts/figure";
import { seriesFigure, windowSpans } from "./series-figure";

const series = {
  clock: "utc",
  start: 1000,
  unit: "s",
  labels: {},
  min: 1e-4,
  max: 2e-4,
  times: [1001, 1002, 1003],
  values: [1e-4, null, 2e-4],
} as Schemas["SeriesData"];

test("a window is placed on the chart's own axis", () => {
  expect(windowSpans([{ clock: "utc", start: 1001, end: 1003 }], [series])).toEqual([[1, 3]]);
  expect(windowSpans([{ clock: "elapsed", start: 1, end: 2 }], [series])).toEqual([[1, 2]]);
});

test("a window that cannot be placed is not drawn", () => {
  expect(windowSpans([{ clock: "local", start: 1001, end: 1003 }], [series])).toEqual([]);
  expect(windowSpans([{ clock: "elapsed", start: 1, end: 2 }], [series, { ...series, start: 1300 }])).toEqual([]);
});

test("samples are plotted in the axis's unit, and a missing one stays a gap", () => {
  const { data, layout } = seriesFigure([series], [], INKS.light);
  expect(layout.yaxis?.ticksuffix).toBe(" µs");
  expect(data[0]).toMatchObject({ x: [1, 2, 3], y: [expect.closeTo(100), null, expect.closeTo(200)] });
});

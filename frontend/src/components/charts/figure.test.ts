import { expect, test } from "vitest";
import { type Bar, barFigure } from "./bars";
import { forPlotly, INKS } from "./figure";

const bar: Bar = {
  key: "a<b",
  name: "<b>x</b>",
  value: 2,
  isBound: false,
  colour: "#000",
  text: "< 2×",
  detail: "",
  hover: "<a href='/'>&\nnext",
  trials: [],
};
const draw = (bars: Bar[]) =>
  barFigure(
    { groups: [{ name: "<i>", bars }], axis: { title: { text: "<sup>" } }, line: { at: 1, name: "<u>" } },
    INKS.light,
    800,
  );

test("all text reaches Plotly escaped, and keys untouched", () => {
  const { data, layout } = forPlotly(draw([bar]), INKS.light, 800);
  expect(data[0]).toMatchObject({ hovertext: ["&lt;a href='/'&gt;&amp;<br>next"], customdata: ["a<b"] });
  expect(JSON.stringify(layout)).toContain("&lt;b&gt;x");
  expect(JSON.stringify(layout)).not.toContain("<");
});

test("a missing value draws no bar, and the axis holds zero, the baseline and every interval", () => {
  const { data, layout } = draw([
    { ...bar, value: null },
    { ...bar, value: 0.2, interval: [-0.1, 0.4] },
  ]);
  expect(data[0]).toMatchObject({ x: [null, 0.2] });
  expect(layout.xaxis?.range?.[0]).toBe(-0.1);
  expect(layout.xaxis?.range?.[1]).toBeGreaterThan(1);
});

import { expect, test } from "vitest";
import { inParts } from "./parts";
import { proposePattern } from "./propose-pattern";

test("runs that share an archive go in one part, which holds it once", () => {
  const [archive, other] = ["a.zip", "b.zip"].map((path) => ({ path, content: { size: 2 ** 25 } as Blob }));
  const sources = { one: [archive], two: [other], three: [archive, archive] };
  expect(inParts(["one", "two", "three"] as const, (run) => sources[run])).toEqual([
    { items: ["one", "three"], sources: [archive] },
    { items: ["two"], sources: [other] },
  ]);
});

test("a pattern is proposed only for folders that look like something", () => {
  expect(proposePattern(["x/2024-03-01/ESXi/vPMEM/try1/a.json"])).toBe("{date}/{platform}/{storage}/*/*");
  expect(proposePattern(["results/first/a.json", "nvme.json"])).toBeNull();
});

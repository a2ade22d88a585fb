import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { repeatedKey, valueName } from "./labels";
import { formatInterval, formatQuantity, formatRatio } from "./numbers";
import { localPath, parseSearch, searchOf, stringifySearch } from "./search";
import { shellCommand } from "./shell";
import { formatDuration } from "./time";

test.each([
  [0.000346, "s", {}, "346 µs"],
  [1e-5, "s", { bound: "upper" }, "< 10 µs"],
  [1.2341e-5, "s", { bound: "upper" }, "< 12.4 µs"],
  [57.99, "", { bound: "lower" }, "> 57.9"],
  [2e-5, "s", { approximate: true }, "≈ 20 µs"],
  [2.55 * 2 ** 30, "B/s", {}, "2.55 GiB/s"],
  [19044.4, "1/s", {}, "19,044/s"],
  [0.00123, "%", {}, "0.00123%"],
  [0, "s", {}, "0 s"],
  [null, "s", {}, "–"],
] as const)("%s %s %o reads %s", (value, unit, qualifiers, text) => {
  expect(formatQuantity(value, unit, qualifiers)).toBe(text);
});

test("a ratio keeps its bound true, and has the digits to tell it from 1 and from its limits", () => {
  const alone = { ratio: 57.999, low: null, high: null, bound: "lower" } as const;
  expect([formatRatio(alone), formatInterval(alone)]).toEqual(["> 57.99×", null]);
  expect(formatInterval({ ratio: 0.98112, low: 0.97419, high: 0.98801 })).toBe("0.974 to 0.988");
  const close = { ratio: 0.99971, low: 0.99952, high: 0.99989 };
  expect([formatRatio(close), formatInterval(close)]).toEqual(["0.9997×", "0.9995 to 0.9999"]);
});

test("durations carry over into the larger unit", () => {
  expect([59.6, 125, 5400, 7199].map(formatDuration)).toEqual(["1 min", "2 min 5 s", "1 h 30 min", "2 h"]);
});

test("PMEM is vPMEM only in a virtual run", () => {
  expect(valueName("storage", "pmem", { platform: "kvm" })).toBe("vPMEM");
  expect(valueName("storage", "pmem-aware", { platform: "esxi" })).toBe("vPMEM-aware");
  expect(valueName("storage", "pmem", { platform: "native" })).toBe("PMEM");
  expect(valueName("storage", "nvme", { platform: "kvm" })).toBe("NVMe");
});

test("a label that is given twice is named", () => {
  expect(
    repeatedKey([
      ["build", "1"],
      ["", ""],
      [" build", "2"],
    ]),
  ).toContain("build");
  expect(
    repeatedKey([
      ["", ""],
      ["", ""],
    ]),
  ).toBeUndefined();
});

test("a URL keeps text that looks like a number, JSON or a separator", () => {
  const view = { baseline: "1.10", study: 'a&b #"c" 5%3D+', where: ["bs=4k", "note=[1,2]"] };
  expect(searchOf(["baseline", "study"], ["where"])(parseSearch(stringifySearch(view)))).toEqual(view);
  expect(stringifySearch({ where: ["bs=4k", "bs=8k"], q: "" })).toBe("?where=bs=4k&where=bs=8k");
});

test("signing in leads only to a page of this site", () => {
  expect(localPath("/runs?q=a")).toBe("/runs?q=a");
  for (const wanted of ["//example.invalid", "/\\example.invalid", "/\t/example.invalid", "https://example.invalid"]) {
    expect(localPath(wanted)).toBe("/");
  }
});

test("a shell reads a command's words back unchanged", () => {
  const words = ["The lab's study", "$(echo no) `echo no`", "a;b *", ""];
  const printed = execFileSync("sh", ["-c", shellCommand([["printf", "%s|"], words])], { encoding: "utf8" });
  expect(printed).toBe(`${words.join("|")}|`);
});

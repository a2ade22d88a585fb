import { expect, test } from "vitest";
import { parseTime, timeText, typedTime } from "./times";

test.each([0, 12.5, 1772446500, 1772446510, 1772446500.25])("%s comes back as it was shown", (seconds) => {
  expect(parseTime(typedTime(seconds))).toBe(seconds);
  expect(parseTime(timeText(seconds, "utc"))).toBe(seconds);
});

test("a zone counts, an empty field is no time, and other text is refused", () => {
  expect(parseTime("2026-03-02T11:15+01:00")).toBe(parseTime("2026-03-02 10:15:00"));
  expect(parseTime(" ")).toBeNull();
  for (const text of ["10:15", "s", "2026-13-02 10:15"]) expect(parseTime(text)).toBeNaN();
});

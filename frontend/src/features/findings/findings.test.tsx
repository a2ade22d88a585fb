import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { show } from "@/testing/render";
import { EnvironmentDiff } from "./environment-diff";
import { Findings } from "./findings";
import { type Finding, tally, warningLines } from "./words";

const warning = (code: string, message: string, rest: Partial<Finding> = {}): Finding => ({
  code,
  message,
  severity: "warning",
  why: `why of ${code}`,
  advice: `advice on ${code}`,
  ...rest,
});
const acknowledged = { id: "1", by: "admin", at: "2025-03-20T12:00:00Z", reason: "<b>meant</b>" };

test("warnings stand open before information, and only they can be acknowledged", async () => {
  const findings = [warning("note", "A note.", { severity: "info" }), warning("page_cache", "Cached.")];
  show(<Findings findings={[...findings, ...findings]} subject={{ run: "1" }} />);
  expect(screen.getAllByRole("listitem").map((item) => item.textContent.slice(0, 7))).toEqual(["Cached.", "A note."]);
  expect(screen.getByText("advice on page_cache")).toBeVisible();
  expect(screen.getByText("advice on note")).not.toBeVisible();
  expect(await screen.findByRole("button")).toHaveAccessibleName("Acknowledge page_cache");
});

test("the repeats of one finding do not crowd out another", async () => {
  const repeats = [...Array(9).keys()].map((run) => warning("not_steady", `Run ${run} drifts.`));
  const { user } = show(<Findings findings={[...repeats, warning("io_errors", "It failed.")]} />);
  expect(screen.getByText("It failed.")).toBeVisible();
  expect(screen.getAllByText(/drifts/)).toHaveLength(2);
  await user.click(screen.getByRole("button", { name: "Show 7 more" }));
  expect(screen.getAllByText(/drifts/)).toHaveLength(9);
  expect(screen.getAllByText("why of not_steady")).toHaveLength(1);
});

test("an export and a count keep an acknowledged warning, marked", () => {
  const warnings = [warning("a", "One."), warning("b", "Two.", { acknowledged })];
  expect(warningLines([...warnings, warning("c", "Three.", { severity: "info" })])).toEqual([
    "Warning (a): One.",
    "Acknowledged warning (b): Two. Reason given by admin on 20 Mar 2025: <b>meant</b>",
  ]);
  expect([tally(warnings), tally(warnings.slice(1))]).toEqual(["2 warnings, 1 acknowledged", "1 acknowledged warning"]);
});

test("environments that are unknown are not called equal", () => {
  const diff = { differences: [], expected: [], equal_count: 0, unknown_count: 3 };
  show(<EnvironmentDiff diff={diff} side="After" baseline="Before" />);
  expect(screen.getByText(/Nothing is on record for both sides/)).toHaveTextContent("3 on record for one side only");
});

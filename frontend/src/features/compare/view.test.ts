import { expect, test } from "vitest";
import { proposedFor, requestOf, specToSearch, withChart } from "./view";

test("a view survives the way to the API and back, a budget of zero included", () => {
  const view = { chart: "ratio", metric: "iops", by: "a", budget: "0", where: ["bs=4k", "bs=8k", "note=x=y"] };
  expect(requestOf(view).where).toEqual({ bs: ["4k", "8k"], note: ["x=y"] });
  expect(specToSearch(requestOf(view))).toEqual(view);
});

test("a proposal never replaces what the view says", () => {
  const spec = { chart: "ratio", by: "bs", baseline: "4k", across: [] } as const;
  expect(proposedFor({ study: "s", baseline: "1m" }, { ...spec, across: [] })).toEqual({ chart: "ratio", by: "bs" });
});

test("another chart type keeps the filters, and drops what it has no control for", () => {
  const view = { study: "s", chart: "ratio", metric: "iops", by: "a", baseline: "b", budget: "4", where: ["bs=4k"] };
  expect(withChart(view, "values")).toEqual({ ...view, chart: "values" });
  expect(withChart(view, "scaling")).toEqual({ study: "s", chart: "scaling", metric: "iops", where: ["bs=4k"] });
});

import { expect, test } from "vitest";
import type { Schemas } from "@/api/types";
import { complete, requestOf } from "./view";

const options = {
  metrics: [],
  labels: [{ label: "bs", values: [{ value: "4k" }, { value: "8k" }] }],
  suggested: { metric: "iops", by: "storage", baseline: "nvme", across: ["role"] },
} as unknown as Schemas["ComparisonOptions"];

test("a bare study takes the whole suggestion", () => {
  expect(complete({ study: "s" }, options)).toEqual({ study: "s", ...options.suggested });
});

test("another label does not inherit the suggested baseline or splits", () => {
  expect(complete({ study: "s", by: "bs" }, options)).toEqual({ study: "s", metric: "iops", by: "bs", baseline: "4k" });
});

test("a baseline that the scope lacks is still asked for, so that the API can say so", () => {
  expect(complete({ study: "s", by: "bs", baseline: "1m" }, options).baseline).toBe("1m");
});

test("repeated filters on one label become alternatives", () => {
  const view = { study: "s", metric: "iops", by: "a", baseline: "b", where: ["bs=4k", "bs=8k", "note=x=y"] };
  expect(requestOf(view)?.where).toEqual({ bs: ["4k", "8k"], note: ["x=y"] });
});

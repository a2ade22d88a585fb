/** A comparison as its URL holds it. */
import type { Schemas } from "@/api/types";
import { joinPair, splitPair } from "@/lib/labels";
import { searchOf } from "@/lib/search";

export const readCompareView = searchOf(
  [
    "study",
    "figure",
    "chart",
    "metric",
    "second_metric",
    "by",
    "baseline",
    "best_of",
    "budget",
    "x",
    "y",
    "source",
    "cell",
  ],
  ["runs", "across", "where", "ignore"],
);
export type CompareView = ReturnType<typeof readCompareView>;

export const QUICK_START_VIEW = { metric: "iops", by: "storage", baseline: "disk" };

export const scopeOf = ({ study, runs }: CompareView): Schemas["Scope"] => ({ study, runs });

/** The view, with what it leaves open taken from the API's suggestion. */
export function complete(view: CompareView, { suggested, metrics, labels }: Schemas["ComparisonOptions"]): CompareView {
  const metric = view.metric ?? suggested?.metric ?? metrics[0]?.metric.name;
  const by = view.by ?? suggested?.by;
  const firstValue = labels.find((option) => option.label === by)?.values[0]?.value;
  const baseline = view.baseline ?? (by === suggested?.by ? suggested?.baseline : firstValue);
  const across = view.across ?? (view.metric || view.by ? undefined : suggested?.across);
  return { ...view, metric, by, baseline, across };
}

/** Null while the view names too little to compare. */
export function requestOf(view: CompareView): Schemas["ComparisonRequest"] | null {
  const { metric, by, baseline, across, ignore, source } = view;
  if (!metric || !by || !baseline) return null;
  const where = new Map<string, string[]>();
  for (const [key, value] of (view.where ?? []).map(splitPair)) where.set(key, [...(where.get(key) ?? []), value]);
  return { ...scopeOf(view), metric, by, baseline, across, ignore, source, where: Object.fromEntries(where) };
}

/** For a link to the builder: `search={{ study, figure, ...specToSearch(spec) }}`. */
export function specToSearch(spec: Schemas["FigureSpec"]): CompareView {
  const { chart, metric, second_metric, by, baseline, best_of, x, y, source, runs, across, ignore } = spec;
  const budget = spec.claim?.overhead_under_percent.toString();
  const where = Object.entries(spec.where ?? {}).flatMap(([key, values]) =>
    [values].flat().map((value) => joinPair([key, value])),
  );
  const all = {
    chart,
    metric,
    second_metric,
    by,
    baseline,
    best_of,
    budget,
    x,
    y,
    source,
    runs,
    across,
    where,
    ignore,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value?.length));
}

/** A figure as the builder's URL holds it. */
import type { Schemas } from "@/api/types";
import { timelineSearch, type TimelineView } from "@/features/figures/timeline/view";
import type { ChartName } from "@/features/figures/types";
import { joinPair, valuesByKey } from "@/lib/labels";
import { searchOf, stringifySearch } from "@/lib/search";
import { CHART_TYPES, chartType, FIELDS } from "./chart-types";

export const readCompareView = searchOf(
  ["study", "batch", "figure", "chart", ...FIELDS, "source", "apart", "scale", "from", "to", "focus"],
  ["runs", "across", "where", "ignore", "picks"],
);
export type CompareView = ReturnType<typeof readCompareView>;

export const QUICK_START_VIEW = { chart: "ratio", metric: "iops", by: "storage", baseline: "disk" };
export const NORMALISED = "normalised";

export const scopeOf = ({ study, runs, batch }: CompareView): Schemas["Scope"] => ({ study, runs, batch });

/** What the view leaves open, the API proposes. What is wrong in it, the API refuses. */
export function requestOf(view: CompareView): Schemas["FigureRequest"] {
  const { metric, second_metric, by, baseline, best_of, x, y, across, ignore, source, budget } = view;
  return {
    ...scopeOf(view),
    ...{ metric, second_metric, by, baseline, best_of, x, y, across, ignore, source },
    chart: view.chart as ChartName | undefined,
    picks: view.picks,
    measured_apart: view.apart === "yes" || undefined,
    normalised: view.scale === NORMALISED || undefined,
    claim: budget === undefined ? undefined : { overhead_under_percent: Number(budget) },
    where: valuesByKey(view.where),
  };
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
    picks: spec.picks,
    apart: spec.measured_apart ? "yes" : undefined,
    scale: spec.normalised ? NORMALISED : undefined,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value?.length));
}

export function linkTo(request: Schemas["FigureRequest"], view?: TimelineView): string {
  const { study, batch } = request;
  const search = { study, batch, ...timelineSearch(view), ...specToSearch(request) };
  return `${location.origin}/compare${stringifySearch(search)}`;
}

/** The parts of the API's proposal that the view does not yet hold. */
export function proposedFor(view: CompareView, spec: Schemas["FigureSpec"]): CompareView {
  return Object.fromEntries(
    Object.entries(specToSearch(spec)).filter(([key]) => view[key as keyof CompareView] === undefined),
  );
}

const isOverTime = (chart?: string) => chart === "series" || chart === "timeline";

/** The view as another type of chart. No choice stays in force that the new type has no control for. */
export function withChart(view: CompareView, chart: ChartName): CompareView {
  const [before, after] = [chartType(view.chart)?.fields ?? [], CHART_TYPES[chart].fields];
  // These mean something else in each type, and series have metrics of their own.
  const afresh = ["second_metric", "x", "y", ...([view.chart, chart].some(isOverTime) ? ["metric"] : [])];
  const dropped = FIELDS.filter((field) => !before.includes(field) || !after.includes(field) || afresh.includes(field));
  return {
    ...view,
    ...Object.fromEntries(dropped.map((field) => [field, undefined])),
    ...timelineSearch(),
    chart,
    scale: undefined,
    source: dropped.includes("metric") ? undefined : view.source,
  };
}

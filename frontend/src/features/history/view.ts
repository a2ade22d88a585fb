import type { Schemas } from "@/api/types";
import { joinPair, sortedLabels } from "@/lib/labels";
import { searchOf } from "@/lib/search";

export const readFilters = searchOf(["q", "metric", "study", "open", "run", "trial", "cursor"], ["label"]);
export type Filters = ReturnType<typeof readFilters>;

/** `from` and `to` are the ends of the zoom. */
export const readHistoryView = searchOf(["metric", "source", "from", "to"], ["part"]);
export type HistoryView = ReturnType<typeof readHistoryView>;

export const partPairs = (part: Schemas["HistoryLine"]["part"]) => sortedLabels(part).map(joinPair);

/** The link to the history that a summary or a change point speaks of. */
export const historyOf = (of: Pick<Schemas["HistorySummary"], "case_id" | "metric" | "source" | "part">) =>
  ({
    to: "/history/$case",
    params: { case: of.case_id },
    search: { metric: of.metric.name, source: of.source, part: partPairs(of.part) },
  }) as const;

/** In milliseconds. Undefined unless the view has both ends, in order. */
export function zoomIn({ from = "", to = "" }: HistoryView): [number, number] | undefined {
  const [start, end] = [Date.parse(from), Date.parse(to)];
  return start < end ? [start, end] : undefined;
}

/** The run list's URL. Its filters have the API's names. */
import type { SearchSchemaInput } from "@tanstack/react-router";
import type { operations } from "@/api/generated/schema";
import type { Schemas } from "@/api/types";
import { searchOf } from "@/lib/search";

const UNFINISHED = ["queued", "preparing", "running", "collecting", "ingesting"];
const read = searchOf(["q", "batch", "cursor"], ["study", "status", "kind", "person", "label", "ticked"]);

type Query = Omit<NonNullable<operations["count_facets"]["parameters"]["query"]>, "facet">;
type Given = Filter | Schemas["SavedFilterOut"]["filter"];
export type RunsView = ReturnType<typeof read>;
export type Filter = { [Name in keyof Query]?: NonNullable<Query[Name]> };

/** A link may give one value in place of a list, and `status=active` for all that have not finished. */
export function readRunsView(raw: Partial<Record<keyof RunsView, string | string[]>> & SearchSchemaInput): RunsView {
  const view = read({ ...raw });
  return { ...view, status: view.status?.flatMap((status) => (status === "active" ? UNFINISHED : status)) };
}

export const filterOf = ({ q, batch, study, status, kind, person, label }: RunsView) =>
  ({ q, batch, study, status, kind, person, label }) as Filter;

export const viewOf = (filter: Given) => filterOf(read({ ...filter })) as RunsView;

export const isFiltered = (filter: Filter) => Object.values(filter).some(Boolean);

/** Equal for filters that differ only in the order of their values. */
export const signature = (filter: Given) =>
  JSON.stringify(Object.values(viewOf(filter)).map((value) => [value ?? []].flat().sort()));

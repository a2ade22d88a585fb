import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import type { operations } from "@/api/generated/schema";
import { poll, useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { count } from "@/lib/numbers";
import { isChanging } from "./status";

type Query = NonNullable<operations["list_runs"]["parameters"]["query"]>;
export type RunFilter = Omit<Query, "study"> & { study?: string | string[] };

const listOf = (study: RunFilter["study"]) => (study ? [study].flat() : undefined);

export const runsQuery = (query: RunFilter) =>
  queryOptions({
    queryKey: ["runs", "list", query],
    queryFn: () => unwrap(api.GET("/api/v1/runs", { params: { query: { ...query, study: listOf(query.study) } } })),
    refetchInterval: poll((page: Schemas["Page_RunSummary_"]) => (page.items.some(isChanging) ? 2000 : 5000)),
  });

/** The length of a list, as far as its first page tells. */
export const countRuns = ({ items, next_cursor }: Schemas["Page_RunSummary_"]) =>
  `${next_cursor ? "over " : ""}${count(items.length, "run")}`;

export function useRunPatch<Input>(run: string, patch: (input: Input) => Schemas["RunPatch"]) {
  return useAction(
    (input: Input) => unwrap(api.PATCH("/api/v1/runs/{run}", { params: { path: { run } }, body: patch(input) })),
    ["runs"],
  );
}

export const labelsQuery = (study: RunFilter["study"]) =>
  queryOptions({
    queryKey: ["runs", "labels", study],
    queryFn: () => unwrap(api.GET("/api/v1/labels", { params: { query: { study: listOf(study) } } })),
  });

export const runQuery = (run: string) =>
  queryOptions({
    queryKey: ["runs", "one", run],
    queryFn: () => unwrap(api.GET("/api/v1/runs/{run}", { params: { path: { run } } })),
    refetchInterval: poll((detail: Schemas["RunDetail"]) => isChanging(detail) && 1000),
  });

export const batchQuery = (batch: string) =>
  queryOptions({
    queryKey: ["runs", "batch", batch],
    queryFn: () => unwrap(api.GET("/api/v1/batches/{batch}", { params: { path: { batch } } })),
    refetchInterval: poll((found: Schemas["BatchOut"]) => found.runs.some(isChanging) && 1000),
  });

const LOG_PAGE = 1000;

/** Each fetch asks only for the entries after those that it has. */
export const logQuery = (run: string, live: boolean) =>
  queryOptions({
    queryKey: ["runs", "log", run],
    async queryFn({ client, queryKey }) {
      let entries = client.getQueryData<Schemas["LogEntryOut"][]>(queryKey) ?? [];
      for (;;) {
        const params = { path: { run }, query: { after: entries.at(-1)?.id } };
        const more = await unwrap(api.GET("/api/v1/runs/{run}/log", { params }));
        entries = entries.concat(more);
        if (more.length < LOG_PAGE) return entries;
      }
    },
    refetchInterval: poll<Schemas["LogEntryOut"][]>(() => live && 1000),
  });

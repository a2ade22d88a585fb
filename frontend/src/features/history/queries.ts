import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/query-client";
import type { Filters, HistoryView } from "./view";

// A history is made of the same trials as a comparison, so whatever outdates one outdates the other.
const KEY = "comparisons";

export const useHistoryAction = <Result, Input = void>(run: (input: Input) => Promise<Result>) => useAction(run, [KEY]);

export const historiesQuery = ({ open, ...filters }: Filters) => {
  const query = { ...filters, open: open ? true : undefined };
  return queryOptions({
    queryKey: [KEY, "histories", query],
    queryFn: () => unwrap(api.GET("/api/v1/histories", { params: { query } })),
  });
};

const paramsOf = (case_id: string, { metric, source, part }: HistoryView) => ({
  path: { case_id },
  query: { metric, source, part },
});

export const historyQuery = (caseId: string, view: HistoryView) => {
  const params = paramsOf(caseId, view);
  return queryOptions({
    queryKey: [KEY, "history", params],
    queryFn: () => unwrap(api.GET("/api/v1/histories/{case_id}", { params })),
  });
};

export const fetchPointsCsv = (caseId: string, view: HistoryView) =>
  unwrap(api.GET("/api/v1/histories/{case_id}/points.csv", { params: paramsOf(caseId, view), parseAs: "blob" }));

export const openChangesQuery = (limit: number) =>
  queryOptions({
    queryKey: [KEY, "change-points", limit],
    queryFn: () => unwrap(api.GET("/api/v1/change-points", { params: { query: { status: "open", limit } } })),
  });

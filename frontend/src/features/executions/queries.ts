import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { poll, useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";

export type Execution = Schemas["ExecutionOut"];
export type Summary = Schemas["ExecutionSummary"];

const inExecution = (execution_id: string) => ({ params: { path: { execution_id } } });

export const executionsQuery = (study?: string) =>
  queryOptions({
    queryKey: ["executions", "list", study],
    queryFn: () => unwrap(api.GET("/api/v1/executions", { params: { query: { study } } })),
    refetchInterval: poll((all: Summary[]) => (all.some((one) => !one.finished_at) ? 3000 : 15_000)),
  });

export const executionQuery = (id: string) =>
  queryOptions({
    queryKey: ["executions", "one", id],
    queryFn: () => unwrap(api.GET("/api/v1/executions/{execution_id}", inExecution(id))),
    refetchInterval: poll((found: Execution) => !found.finished_at && 1500),
  });

export const useControl = (id: string, verb: "pause" | "resume" | "cancel" | "retry") =>
  useAction(() => unwrap(api.POST(`/api/v1/executions/{execution_id}/${verb}`, inExecution(id))), ["executions"]);

import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { poll } from "@/api/query-client";
import type { Schemas } from "@/api/types";

export type Problem = Schemas["StatusProblem"];

export const statusQuery = queryOptions({
  queryKey: ["status"],
  queryFn: () => unwrap(api.GET("/api/v1/status")),
  refetchInterval: poll<Schemas["StatusOut"]>(() => 5000),
});

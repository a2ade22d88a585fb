import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";

export const optionsQuery = (body: Schemas["Scope"]) =>
  queryOptions({
    queryKey: ["comparisons", "options", body],
    queryFn: () => unwrap(api.POST("/api/v1/comparisons/options", { body })),
    gcTime: 0, // a suggestion from before the last run arrived would be the wrong place to start
  });

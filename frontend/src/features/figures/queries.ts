import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { poll } from "@/api/query-client";
import type { Schemas } from "@/api/types";

export const figureDataQuery = (body: Schemas["FigureRequest"]) =>
  queryOptions({
    queryKey: ["comparisons", "figure", body] as unknown[],
    queryFn: () => unwrap(api.POST("/api/v1/figures/data", { body })),
    refetchInterval: poll((data: Schemas["FigureData"]) => Boolean(data.timeline?.live) && 1000),
    gcTime: 0, // numbers from before the last run arrived are never shown, not even for a moment
  });

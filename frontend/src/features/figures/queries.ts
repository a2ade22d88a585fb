import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";

export const figureDataQuery = (body: Schemas["FigureRequest"]) =>
  queryOptions({
    queryKey: ["comparisons", "figure", body],
    queryFn: () => unwrap(api.POST("/api/v1/figures/data", { body })),
    gcTime: 0, // numbers from before the last run arrived are never shown, not even for a moment
  });

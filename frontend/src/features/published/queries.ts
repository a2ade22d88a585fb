import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";

export const publishedFiguresQuery = (study: string) =>
  queryOptions({
    queryKey: ["published", study],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study}/published-figures", { params: { path: { study } } })),
    staleTime: Infinity,
  });

export const besideQuery = (figure: string, study: string, where?: string[]) =>
  queryOptions({
    queryKey: ["comparisons", "beside", figure, study, where],
    queryFn: () =>
      unwrap(
        api.GET("/api/v1/published-figures/{figure}/beside", { params: { path: { figure }, query: { study, where } } }),
      ),
    gcTime: 0,
  });

/** `study` is the team's own, to stand beside it. */
export const fetchCsv = (figure: string, study?: string, where?: string[]) =>
  unwrap(
    api.GET("/api/v1/published-figures/{figure}/csv", {
      params: { path: { figure }, query: { study, where } },
      parseAs: "blob",
    }),
  );

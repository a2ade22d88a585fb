import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { poll } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import type { Filter } from "./view";

export const facetsQuery = (filter: Filter, facet?: Schemas["Facet"]["field"][]) =>
  queryOptions({
    queryKey: ["runs", "facets", filter, facet],
    queryFn: () => unwrap(api.GET("/api/v1/facets", { params: { query: { ...filter, facet } } })),
    placeholderData: keepPreviousData,
    refetchInterval: poll<Schemas["Facets"]>(() => 10_000),
  });

export const savedFiltersQuery = queryOptions({
  queryKey: ["saved-filters"],
  queryFn: () => unwrap(api.GET("/api/v1/saved-filters")),
});

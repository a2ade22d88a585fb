import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { stringifySearch } from "@/lib/search";
import { assignments } from "./company-flags";
import type { LaunchSearch } from "./place";

/** Asked once for each visit, since a new answer would empty the form. */
export const againQuery = (run: string) =>
  queryOptions({
    queryKey: ["again", run],
    queryFn: () => unwrap(api.GET("/api/v1/runs/{run}/again", { params: { path: { run } } })),
    staleTime: Infinity,
    gcTime: 0,
  });

type Place = Partial<Pick<Schemas["Draft"], "target" | "volumes" | "client" | "address" | "database">>;

const placeOf = ({ target, volumes, client, address, database }: Place) => ({
  target: target ?? "",
  volume: assignments(volumes),
  client: client ?? undefined,
  address: address ?? undefined,
  database: database ?? undefined,
});

/** A draft as the form takes it. What the draft leaves open stays empty, and does not take the first choice. */
export const formOf = (draft: Schemas["Draft"]): LaunchSearch => ({
  ...placeOf(draft),
  workload: draft.workload ?? "",
  study: draft.study,
  param: assignments(draft.params),
  label: assignments(draft.labels),
  together: draft.together.map((one) => stringifySearch(placeOf(one))),
  neighbour: draft.neighbours.map((one) =>
    stringifySearch({ ...placeOf(one), workload: one.workload, param: assignments(one.params) }),
  ),
  "powered-on": draft.powered_on,
  migration: draft.migration ? assignments(draft.migration) : undefined,
});

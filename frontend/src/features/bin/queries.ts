import { queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { allPages } from "@/api/paging";
import { AUTH_KEY } from "@/api/query-client";
import { inStudy } from "@/features/studies/queries";

export const binnedStudiesQuery = queryOptions({
  queryKey: ["bin", "studies"],
  queryFn: () => unwrap(api.GET("/api/v1/bin/studies")),
});

export const binnedRunsQuery = queryOptions({
  queryKey: ["bin", "runs"],
  async queryFn() {
    const runs = await allPages((page) => api.GET("/api/v1/bin/runs", page));
    return runs.sort((one, other) => Date.parse(other.deleted_at) - Date.parse(one.deleted_at));
  },
});

export const binnedStudyQuery = (study: string) =>
  queryOptions({
    queryKey: ["bin", "study", study],
    queryFn: () => unwrap(api.GET("/api/v1/bin/studies/{study}", inStudy(study))),
  });

export const binnedRunQuery = (run: string) =>
  queryOptions({
    queryKey: ["bin", "run", run],
    queryFn: () => unwrap(api.GET("/api/v1/bin/runs/{run}", { params: { path: { run } } })),
  });

/** A move into or out of the bin may change any number on any page, so no answer from before it is shown again. */
export function useBinAction<Input = void>(run: (input: Input) => Promise<unknown>, onDone?: () => void) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: run,
    async onSuccess() {
      onDone?.();
      client.removeQueries({ type: "inactive" });
      await client.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== AUTH_KEY[0] });
    },
  });
}

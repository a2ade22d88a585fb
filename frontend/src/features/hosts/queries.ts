import { queryOptions, skipToken, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, unwrap } from "@/api/client";
import { allPages } from "@/api/paging";
import { poll, useAction } from "@/api/query-client";
import type { Schemas } from "@/api/types";

export type Host = Schemas["HostOut"];
export type Target = Schemas["TargetOut"];

export const isHost = (owner: Host | Target) => "machine" in owner;
export const isAtWork = ({ job }: Target) => job !== null && !isOver(job);

export const hostsQuery = queryOptions({
  queryKey: ["hosts", "list"],
  queryFn: () => allPages((page) => api.GET("/api/v1/hosts", page)),
  refetchInterval: poll((hosts: Host[]) => (hosts.some((host) => host.checking) ? 1000 : 5000)),
});

export const hostQuery = (host: string) =>
  queryOptions({
    queryKey: ["hosts", "one", host],
    queryFn: () => unwrap(api.GET("/api/v1/hosts/{host}", { params: { path: { host } } })),
    refetchInterval: poll((found: Host) => (found.checking || found.targets.some(isAtWork) ? 700 : 5000)),
    gcTime: 0,
  });

export const targetsQuery = queryOptions({
  queryKey: ["hosts", "targets"],
  queryFn: () => allPages((page) => api.GET("/api/v1/targets", page)),
});

const isOver = (job?: Schemas["JobOut"]) => job?.status === "succeeded" || job?.status === "failed";

export const startCheck = (owner: Host | Target) =>
  isHost(owner)
    ? unwrap(api.POST("/api/v1/hosts/{host}/check", { params: { path: { host: owner.id } } }))
    : unwrap(api.POST("/api/v1/targets/{target}/check", { params: { path: { target: owner.id } } }));

/** Starts a job on a host and follows it to its end. */
export function useJob(begin: () => Promise<Schemas["JobOut"]>) {
  const client = useQueryClient();
  const started = useAction(begin, ["hosts"]);
  const id = started.data?.id;
  const job = useQuery({
    queryKey: ["jobs", id],
    queryFn: id ? () => unwrap(api.GET("/api/v1/jobs/{job_id}", { params: { path: { job_id: id } } })) : skipToken,
    refetchInterval: poll((found: Schemas["JobOut"]) => !isOver(found) && 500),
  });
  const over = isOver(job.data);
  useEffect(() => {
    if (over) void client.invalidateQueries({ queryKey: ["hosts"] });
  }, [over, client]);
  return {
    action: started,
    job: job.data,
    start: started.mutate,
    busy: started.isPending || (id !== undefined && !over),
    result: job.data?.result,
    error: started.error ?? job.error,
    failure: job.data?.failure,
  };
}

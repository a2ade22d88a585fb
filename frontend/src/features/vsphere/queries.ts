import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { allPages } from "@/api/paging";
import { poll } from "@/api/query-client";
import type { Schemas } from "@/api/types";

export type Server = Schemas["VsphereServerOut"];

export const atServer = (server: string) => ({ params: { path: { server } } });

export const serversQuery = queryOptions({
  queryKey: ["hosts", "servers"],
  queryFn: () => allPages((page) => api.GET("/api/v1/vsphere-servers", page)),
  refetchInterval: poll(() => 5000),
});

export const serverQuery = (server: string) =>
  queryOptions({
    queryKey: ["hosts", "server", server],
    queryFn: () => unwrap(api.GET("/api/v1/vsphere-servers/{server}", atServer(server))),
    refetchInterval: poll((found: Server) => (found.checking ? 700 : 5000)),
    gcTime: 0,
  });

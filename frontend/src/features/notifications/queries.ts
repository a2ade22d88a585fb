import { queryOptions } from "@tanstack/react-query";
import { api } from "@/api/client";
import { allPages } from "@/api/paging";
import { poll } from "@/api/query-client";
import type { Schemas } from "@/api/types";

export type Channel = Schemas["ChannelOut"];
export type ChannelEvent = Channel["events"][number];

export const EVENTS: Record<ChannelEvent, string> = {
  study_ended: "A plan or a batch ends",
  run_failed: "A run fails",
  change_point: "A change point appears",
};

export const inChannel = ({ id }: Channel) => ({ params: { path: { channel: id } } });

export const channelsQuery = queryOptions({
  queryKey: ["channels"],
  queryFn: () => allPages((page) => api.GET("/api/v1/channels", page)),
  refetchInterval: poll((all: Channel[]) => (all.some((one) => one.waiting_count) ? 1500 : 15_000)),
});

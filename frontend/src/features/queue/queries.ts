import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { poll } from "@/api/query-client";
import type { Schemas } from "@/api/types";

export type Machine = Schemas["MachineQueue"];
export type Entry = Schemas["QueueEntry"];
export type Reservation = Schemas["ReservationOut"];

/** What a reservation changes. */
export const STALE = ["queue", "hosts"];

export const queueQuery = (host?: string) =>
  queryOptions({
    queryKey: ["queue", host],
    queryFn: () => unwrap(api.GET("/api/v1/queue", { params: { query: { host } } })),
    refetchInterval: poll(({ machines }: Schemas["QueueOut"]) =>
      machines.some((one) => one.holder || one.waiting.length) ? 3000 : 10_000,
    ),
  });

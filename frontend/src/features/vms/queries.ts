import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { poll } from "@/api/query-client";
import type { Schemas } from "@/api/types";
import { isAtWork, type Target } from "@/features/hosts/queries";

export type Inventory = Schemas["InventoryOut"];

export const atHost = (host: string) => ({ params: { path: { host } } });
export const atTarget = (target: string) => ({ params: { path: { target } } });

export const inventoryQuery = (host: string) =>
  queryOptions({
    queryKey: ["hosts", "inventory", host],
    queryFn: () => unwrap(api.GET("/api/v1/hosts/{host}/inventory", atHost(host))),
    refetchInterval: poll(() => 3000),
    gcTime: 0,
  });

export const targetQuery = (target: string) =>
  queryOptions({
    queryKey: ["hosts", "target", target],
    queryFn: () => unwrap(api.GET("/api/v1/targets/{target}", atTarget(target))),
    refetchInterval: poll((found: Target) => (isAtWork(found) ? 700 : 5000)),
    gcTime: 0,
  });

/** Why the host cannot do this, if it cannot. */
export const limitOn = ({ limits }: Pick<Inventory, "limits">, ability: Schemas["Limit"]["ability"]) =>
  limits.find((limit) => limit.ability === ability)?.reason;

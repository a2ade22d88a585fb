/** Where a load runs, as the form and its URL hold it. An empty field takes the default. */
import type { Schemas } from "@/api/types";
import { asRecord } from "@/lib/labels";
import { parseSearch, searchOf } from "@/lib/search";

type Workload = Schemas["WorkloadOut"];
type Target = Schemas["TargetOut"];

export interface Place {
  target: string;
  volumes: Record<string, string>;
  client?: string;
  address?: string;
  database?: string;
}

export interface Load extends Place {
  workload: string;
  params: Record<string, string>;
}

export const named = <T extends { name: string }>(all: T[], name: string | undefined) =>
  all.find((one) => one.name === name);

const readLoad = searchOf(["target", "client", "address", "database", "workload"], ["volume", "param"]);
type LoadSearch = ReturnType<typeof readLoad>;

export const readLaunchSearch = searchOf(
  ["workload", "target", "client", "address", "database", "study", "again"],
  ["volume", "param", "label", "migration", "together", "neighbour", "powered-on"],
);
export type LaunchSearch = ReturnType<typeof readLaunchSearch>;

export function loadFrom({ target = "", workload = "", client, address, database, volume, param }: LoadSearch): Load {
  return { target, workload, client, address, database, volumes: asRecord(volume), params: asRecord(param) };
}

/** A further target's fields are a query string of their own inside the form's. */
export const nestedLoad = (text: string) => loadFrom(readLoad(parseSearch(text)));

export const databaseOf = (place: Place, workload?: Workload) =>
  (workload?.databases?.length && place.database) || undefined;

/** By role. A later role that is left out shares the first one's volume, and an existing database has its own. */
export function volumesOf(place: Place, workload?: Workload, target?: Target): Record<string, string> {
  if (databaseOf(place, workload)) return {};
  const fallback = target?.volumes.find((volume) => volume.is_default)?.name;
  return Object.fromEntries(
    (workload?.volume_roles ?? []).flatMap((role, index) => {
      const volume = place.volumes[role] ?? (index ? undefined : fallback);
      return volume ? [[role, volume]] : [];
    }),
  );
}

export function serverRequest(place: Place, workload: Workload | undefined, targets: Target[]): Schemas["ServerIn"] {
  const client = (workload?.takes_client && place.client) || undefined;
  return {
    target: place.target,
    volumes: volumesOf(place, workload, named(targets, place.target)),
    client,
    address: (client && place.address?.trim()) || undefined,
    database: databaseOf(place, workload),
  };
}

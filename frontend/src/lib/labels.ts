import type { Labels } from "@/api/types";

export const PLATFORMS = ["native", "esxi", "kvm"];
export const STORAGE_KINDS = ["nvme", "san", "pmem-disk", "pmem", "pmem-aware", "ram", "cxl"];

const NAMES = new Map([
  ["platform=esxi", "ESXi"],
  ["platform=kvm", "KVM"],
  ["storage=nvme", "NVMe"],
  ["storage=san", "SAN"],
  ["storage=ram", "RAM"],
  ["storage=cxl", "CXL"],
  ["storage=ssd", "SSD"],
  ["storage=nvdimm", "NVDIMM"],
  ["storage=ram disk", "RAM disk"],
  ["storage=pmem", "PMEM"],
  ["storage=pmem-disk", "vPMEMDisk"],
  ["storage=pmem-aware", "PMEM-aware"],
]);

/** A label's value as screens name it. `context` holds the other labels: PMEM in a guest is vPMEM. */
export function valueName(key: string, value: string, context: Labels = {}): string {
  const name = NAMES.get(`${key}=${value}`);
  const virtual = (context.platform ?? "native") !== "native";
  return name?.startsWith("PMEM") && virtual ? `v${name}` : (name ?? value);
}

const FIRST = ["storage", "platform", "config", "rw", "bs", "threads", "iodepth", "engine", "device", "role"];

/** The labels that say most come first. */
export function sortedLabels(labels: Labels): Pair[] {
  const place = (key: string) => (FIRST.includes(key) ? FIRST.indexOf(key) : FIRST.length);
  return Object.entries(labels).sort(([one], [other]) => place(one) - place(other) || one.localeCompare(other));
}

/** Those of `labels` that `shared` does not already state. */
export function beyond(labels: Labels, shared: Labels): Labels {
  return Object.fromEntries(Object.entries(labels).filter(([key, value]) => shared[key] !== value));
}

export type Pair = [key: string, value: string];

export const joinPair = ([key, value]: Pair) => `${key}=${value}`;

export function splitPair(text: string): Pair {
  const [key = "", ...rest] = text.split("=");
  return [key, rest.join("=")];
}

/** Each key with all of its values, for a filter. */
export function valuesByKey(pairs: string[] = []): Record<string, string[]> {
  const found = new Map<string, string[]>();
  for (const [key, value] of pairs.map(splitPair)) found.set(key, [...(found.get(key) ?? []), value]);
  return Object.fromEntries(found);
}

export const asRecord = (pairs: string[] = []) => Object.fromEntries(pairs.map(splitPair));

/** Trimmed, and without the rows that were left blank. */
export function filledPairs(pairs: Pair[]): Pair[] {
  return pairs.map(([key, value]): Pair => [key.trim(), value.trim()]).filter(([key, value]) => key || value);
}

/** An object holds a name once, so a repeated one has to be refused before it is sent. */
export function repeatedKey(pairs: Pair[]): string | undefined {
  const keys = filledPairs(pairs).map(([key]) => key);
  const repeated = keys.find((key, place) => key && keys.indexOf(key) !== place);
  return repeated && `${repeated} is given twice.`;
}

import type { Schemas } from "@/api/types";
import { formatQuantity } from "@/lib/numbers";

export function environmentFacts(facts: Schemas["TargetFacts"] | null | undefined): [string, string | null][] {
  if (!facts) return [];
  return [
    ["Host name", facts.hostname],
    ["System", facts.os],
    ["Kernel", [facts.kernel, facts.architecture].filter(Boolean).join(" ")],
    ["CPU", facts.cpu_model],
    ["Online CPUs", facts.online_cpus],
    ["NUMA nodes", facts.numa_nodes],
    ["Memory", facts.memory_bytes === null ? null : formatQuantity(facts.memory_bytes, "B")],
    ["Hypervisor", facts.hypervisor ? "The CPU reports one" : null],
    ["Runs as", facts.user],
  ];
}

export function describeVolume(facts: Schemas["VolumeFacts"] | null): string {
  if (!facts) return "";
  return [
    [facts.filesystem, facts.device].filter(Boolean).join(" on "),
    facts.dax && "DAX",
    facts.direct_io === false && "no direct I/O",
    facts.free_bytes !== null && `${formatQuantity(facts.free_bytes, "B")} free`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function describeLogin({ username, address, port }: Schemas["LoginOut"]): string {
  return `${username}@${address}${port === 22 ? "" : `, port ${port}`}`;
}

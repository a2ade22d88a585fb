import type { Schemas } from "@/api/types";
import { valueName } from "@/lib/labels";
import { count, formatQuantity } from "@/lib/numbers";
import { listed } from "@/lib/words";

export type Fact = [name: string, value: string | null | undefined];

export const bytes = (size: number | null | undefined) =>
  size === null || size === undefined ? null : formatQuantity(size, "B");

export const SYSTEMS = { linux: "Linux", windows: "Windows" };

export const kindName = ({ kind, system }: Schemas["HostOut"]) =>
  kind === "native" ? `Native ${SYSTEMS[system ?? "linux"]}` : valueName("platform", kind);

const describeHugePages = ({ huge_pages, transparent_huge_pages }: Schemas["TargetFacts"] | Schemas["Hardware"]) =>
  listed(
    ...Object.entries(huge_pages).map(([size, pages]) => pages && `${pages} of ${size}`),
    transparent_huge_pages && `transparent: ${transparent_huge_pages}`,
  );

export function environmentFacts(facts: Schemas["TargetFacts"] | null | undefined): Fact[] {
  if (!facts) return [];
  return [
    ["Host name", facts.hostname],
    ["System", facts.os],
    ["Kernel", [facts.kernel, facts.architecture].filter(Boolean).join(" ")],
    ["CPU", facts.cpu_model],
    ["Online CPU ids", facts.online_cpus],
    ["NUMA node ids", facts.numa_nodes],
    [facts.system === "windows" ? "Power plan" : "Governor", facts.governor],
    ["Memory", bytes(facts.memory_bytes)],
    ["Huge pages", describeHugePages(facts)],
    ["Hypervisor", facts.virtualization ?? (facts.hypervisor ? "The CPU reports one" : null)],
    ["BIOS version", facts.bios_version],
    ["Runs as", facts.user],
  ];
}

export function describeVolume(facts: Schemas["VolumeFacts"] | null): string {
  if (!facts) return "";
  return listed(
    [facts.filesystem, facts.device].filter(Boolean).join(" on "),
    facts.device_model,
    facts.dax && "DAX",
    facts.emulated && "emulated PMEM",
    facts.numa_node !== null && `NUMA node ${facts.numa_node}`,
    facts.direct_io === false && "no direct I/O",
    facts.free_bytes !== null && `${bytes(facts.free_bytes)} free`,
  );
}

export function describeLogin({ username, address, port }: Schemas["LoginOut"]): string {
  return `${username}${address && `@${address}`}${port === 22 ? "" : `, port ${port}`}`;
}

const PMEM_MODES: Record<Schemas["HostPmem"]["mode"], string> = {
  app_direct: "App Direct",
  memory_mode: "Memory Mode",
  mixed: "App Direct and Memory Mode",
  emulated: "Emulated",
  none: "None",
  unknown: "Unknown",
};

export function hardwareFacts(hardware: Schemas["Hardware"] | null | undefined): Fact[] {
  if (!hardware) return [];
  const { sockets, cores, threads, pmem } = hardware;
  return [
    ["Hypervisor", hardware.product],
    ["Build", hardware.build],
    ["Model", hardware.model],
    ["BIOS version", hardware.bios_version],
    ["CPU", hardware.cpu_model],
    [
      "Processors",
      listed(sockets && count(sockets, "socket"), cores && count(cores, "core"), threads && count(threads, "thread")),
    ],
    ["Power policy", hardware.power_policy],
    ["Memory", bytes(hardware.memory_bytes)],
    ["Huge pages", describeHugePages(hardware)],
    ["PMEM", listed(PMEM_MODES[pmem.mode], pmem.capacity_bytes && bytes(pmem.capacity_bytes))],
  ];
}

export function describeShape(vm: Schemas["Vm"]): string {
  return listed(
    vm.vcpus && count(vm.vcpus, "vCPU"),
    bytes(vm.memory_bytes),
    vm.numa_nodes && `NUMA node ${vm.numa_nodes}`,
    vm.hardware_version,
    vm.emulated_cpu && "emulated CPU",
  );
}

const DEVICES = { disk: "Disk", pmem_disk: "vPMEMDisk", nvdimm: "NVDIMM" };

export const describeDevice = ({ kind, size_bytes, datastore, emulated }: Schemas["VmDevice"]) =>
  [DEVICES[kind], bytes(size_bytes), datastore && `on ${datastore}`, emulated && "(emulated)"]
    .filter(Boolean)
    .join(" ");

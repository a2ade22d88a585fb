/** The storage that a VM can be given, as a form holds it. */
import type { Schemas } from "@/api/types";
import { bytes } from "@/features/hosts/facts";
import { listed } from "@/lib/words";
import { type Inventory, limitOn } from "./queries";

export const KINDS = {
  nvme: "A virtual disk on an NVMe datastore.",
  san: "A virtual disk on a SAN datastore.",
  "pmem-disk": "A virtual disk on the host's PMEM.",
  pmem: "A virtual NVDIMM, used like any disk.",
  "pmem-aware": "A virtual NVDIMM that the benchmark maps into its memory.",
};
export type Kind = keyof typeof KINDS;

const LAYOUTS = {
  ext4: { label: "ext4", filesystem: "ext4", dax: false },
  xfs: { label: "XFS", filesystem: "xfs", dax: false },
  "ext4-dax": { label: "ext4 with DAX", filesystem: "ext4", dax: true },
  "xfs-dax": { label: "XFS with DAX", filesystem: "xfs", dax: true },
  none: { label: "Raw block device", filesystem: "none", dax: false },
  devdax: { label: "Raw DAX device", filesystem: "devdax", dax: true },
} as const;
export type Layout = keyof typeof LAYOUTS;

export interface Storage {
  kind: Kind;
  name: string;
  size: string;
  layout: Layout;
  datastore: string;
  emulate: boolean;
}

export const onPmem = (kind: Kind) => kind.startsWith("pmem");

export const layoutsOf = (kind: Kind) =>
  Object.entries(LAYOUTS)
    .filter(([, { dax }]) => kind === "pmem" || dax === (kind === "pmem-aware"))
    .map(([value, { label }]) => ({ value, label }));

/** Why the host cannot give this kind. KVM can emulate the PMEM that it lacks. */
export const obstacleTo = (kind: Kind, inventory: Inventory, platform: string) =>
  onPmem(kind) && platform !== "kvm" ? limitOn(inventory, "pmem") : undefined;

export function newStorage(kind: Kind, inventory: Inventory, taken: string[]): Storage {
  let name: string = kind;
  for (let number = 2; taken.includes(name); number++) name = `${kind}-${number}`;
  return {
    kind,
    name,
    size: "",
    layout: kind === "pmem-aware" ? "ext4-dax" : "ext4",
    datastore: (!onPmem(kind) && inventory.datastores.find((one) => one.medium === kind)?.name) || "",
    emulate: onPmem(kind) && limitOn(inventory, "pmem") !== undefined,
  };
}

/** ESXi keeps its PMEM datastore for vPMEM and vPMEMDisk. */
export const ordinaryDatastores = (inventory: Inventory, platform: string) =>
  inventory.datastores.filter((one) => platform !== "esxi" || one.medium !== "pmem");

export const datastoreChoice = ({ name, free_bytes }: Schemas["Datastore"]) => ({
  value: name,
  label: listed(name, free_bytes !== null && `${bytes(free_bytes)} free`),
});

export function storageRequest({ kind, name, size, layout, datastore, emulate }: Storage): Schemas["StorageIn"] {
  const { filesystem, dax } = LAYOUTS[layout];
  return { name, storage: kind, size, filesystem, dax, datastore: datastore || null, emulate };
}

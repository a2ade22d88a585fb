"""Decides where each of a VM's files goes, and words that as a RelocateSpec."""

from dataclasses import dataclass
from typing import Any

from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.esxi.host import Host
from pmemdash_workers.hypervisors.esxi.machines import Machine, datastore_in, file_of, kind_of, size_of
from pmemdash_workers.hypervisors.esxi.policy import pmem_policy_id
from pmemdash_workers.hypervisors.esxi.properties import Found, read
from pmemdash_workers.hypervisors.esxi.sdk import vim
from pmemdash_workers.hypervisors.migrator import Move


@dataclass(frozen=True)
class Plan:
    spec: Any
    store: Found | None  # on the destination, for the ordinary files that are copied
    copied_disks: list[Any]


def plan_move(vm: Machine, source: Host, destination: Host, move: Move) -> Plan:
    spec = vim.vm.RelocateSpec(host=destination.ref)
    if source.found["parent"] != destination.found["parent"]:  # a pool belongs to one cluster
        spec.pool = read(destination.session, destination.found["parent"], ["resourcePool"])["resourcePool"]

    reached = [store.ref for store in destination.ordinary_datastores]
    shared = {store.name: store for store in source.datastores if store.ref in reached}
    disks = [device for device in vm.storage if kind_of(device) == "disk"]
    pmem_disks = [device for device in vm.storage if kind_of(device) == "pmem_disk"]
    files = [vm.home, *map(file_of, disks)]
    local = [file for file in files if datastore_in(file) not in shared]
    if move.storage == "shared" and (local or pmem_disks):
        names = ", ".join([*local, *map(file_of, pmem_disks)])
        message = f"{vm.name} is not on shared storage: {destination.name} cannot reach {names}."
        raise HostError("storage_not_shared", message, "Set the migration's storage to auto, which copies that.")
    leaving = files if move.storage == "copy" else local
    if not (leaving or pmem_disks):
        return Plan(spec, None, [])

    store = _choose_datastore(destination, move, leaving) if leaving else None

    def place(file: str) -> Found:
        return store if store and file in leaving else shared[datastore_in(file) or ""]

    # A disk with no locator would follow the home.
    spec.datastore = place(vm.home).ref
    spec.disk = [vim.vm.RelocateSpec.DiskLocator(diskId=one.key, datastore=place(file_of(one)).ref) for one in disks]
    if pmem_disks:
        # A vPMEMDisk stays on PMEM only by its policy, which vCenter may not have on record for it.
        profile = [vim.vm.DefinedProfileSpec(profileId=pmem_policy_id(destination.session))]
        spec.deviceChange = [
            vim.vm.device.VirtualDeviceSpec(operation="edit", device=disk, profile=profile) for disk in pmem_disks
        ]
    return Plan(spec, store, [disk for disk in disks if place(file_of(disk)).name != datastore_in(file_of(disk))])


def _choose_datastore(destination: Host, move: Move, leaving: list[str]) -> Found:
    """Unless one is named: the emptiest that is local, so that local storage stays local, or else the emptiest."""
    if move.datastore:
        return destination.ordinary_datastore(move.datastore)
    used = {datastore_in(file) for file in leaving}
    if not (others := [store for store in destination.ordinary_datastores if store.name not in used]):
        message = f"{destination.name} has no other datastore to which the VM's files could be copied."
        raise HostError("no_datastore", message, "Give it one, or put the VM on storage that both hosts reach.")
    return max(others, key=lambda store: (not store["summary"].multipleHostAccess, store["summary"].freeSpace))


def pmem_bytes(vm: Machine) -> int:
    """All of it is copied, whatever else moves."""
    return sum(size_of(device) for device in vm.storage if kind_of(device) != "disk")


def is_thin(disk: Any) -> bool:
    """Whether it may hold less than its size."""
    return bool(getattr(disk.backing, "thinProvisioned", True) or getattr(disk.backing, "parent", None))

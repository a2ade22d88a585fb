"""The part of the drivers' contract that changes nothing, so that it can run on anyone's host."""

import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from pmemdash.hosts.inventory import Inventory, Vm
from pmemdash_workers.errors import AccessDenied, HostError, HostUnreachable
from pmemdash_workers.hypervisors.base import Hypervisor

_VMS_LOOKED_UP = 3


@dataclass(frozen=True)
class ContractResult:
    name: str
    passed: bool
    detail: str


def read_only_checks(hypervisor: Hypervisor, inventory: Inventory | None = None) -> list[ContractResult]:
    """Pass an inventory that was just taken, to save taking another. Raises if the host is down or denies access."""
    try:
        inventory = inventory or hypervisor.inventory()
    except (HostUnreachable, AccessDenied):
        raise
    except HostError as error:
        return [ContractResult("inventory", False, error.message)]
    results = []
    for name, (check, when_passed) in _CHECKS.items():
        try:
            faults = list(check(hypervisor, inventory))
        except (HostUnreachable, AccessDenied):
            raise
        except HostError as error:
            faults = [error.message]
        results.append(ContractResult(name, not faults, " ".join(faults) or when_passed))
    return results


def _repeated(words: Iterable[str]) -> list[str]:
    return [word for word, count in Counter(words).items() if count > 1]


def _hardware(hypervisor: Hypervisor, inventory: Inventory) -> Iterator[str]:
    hardware = hypervisor.hardware()
    if not hardware.threads or not hardware.memory_bytes:
        yield "The host does not report its CPUs and its memory."
    if (hardware.product, hardware.threads) != (inventory.hardware.product, inventory.hardware.threads):
        yield "The host described itself differently when asked again."


def _capacities(_: Hypervisor, inventory: Inventory) -> Iterator[str]:
    for name in _repeated(store.name for store in inventory.datastores):
        yield f"Several datastores are called {name}."
    for store in inventory.datastores:
        if store.capacity_bytes is not None and (store.free_bytes or 0) > store.capacity_bytes:
            yield f"{store.name} reports more free space than it has in all."
    pmem = inventory.hardware.pmem
    if pmem.mode in ("app_direct", "mixed") and not pmem.capacity_bytes:
        yield "The host reports App Direct PMEM, and no capacity."
    if pmem.mode == "none" and not inventory.limit("pmem"):
        yield "The host has no PMEM, and does not list that among its limits."


def _vms(_: Hypervisor, inventory: Inventory) -> Iterator[str]:
    for vm_id in _repeated(vm.id for vm in inventory.vms):
        yield f"Several VMs have the id {vm_id}."
    for vm in inventory.vms:
        if vm.power == "on" and not (vm.vcpus and vm.memory_bytes):
            yield f"{vm.name} runs, and reports no vCPUs or no memory."
        if _repeated(device.key for device in vm.devices):
            yield f"The devices of {vm.name} cannot be told apart."


def _shape(vm: Vm) -> tuple[object, ...]:
    return vm.name, vm.vcpus, vm.memory_bytes, vm.created_by, [(device.key, device.kind) for device in vm.devices]


def _lookup(hypervisor: Hypervisor, inventory: Inventory) -> Iterator[str]:
    for vm in inventory.vms[:_VMS_LOOKED_UP]:
        found = hypervisor.find_vm(vm.id)
        if found is None or _shape(found) != _shape(vm):
            yield f"{vm.name} is in the inventory, and its id does not lead to the same VM."
    if hypervisor.find_vm(str(uuid.uuid4())) is not None:
        yield "An id that no VM has led to a VM."


def _stray_files(_: Hypervisor, inventory: Inventory) -> Iterator[str]:
    used = {device.backing for vm in inventory.vms for device in vm.devices}
    for file in inventory.stray_files:
        if file.path in used:
            yield f"{file.path} is listed as a leftover, and a VM uses it."


_CHECKS: dict[str, tuple[Callable[[Hypervisor, Inventory], Iterator[str]], str]] = {
    "hardware": (_hardware, "The host reports its CPUs and its memory."),
    "capacities": (_capacities, "The sizes of datastores and PMEM are consistent."),
    "vms": (_vms, "Each VM and each device can be told from the others."),
    "lookup": (_lookup, "VMs are found by their ids, and an unknown id finds none."),
    "leftovers": (_stray_files, "No file in use is listed as a leftover."),
}

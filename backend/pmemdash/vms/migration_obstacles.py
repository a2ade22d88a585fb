"""What two inventories show of a migration that cannot work. The API asks with stored ones, a run with fresh ones."""

from pmemdash.hosts.inventory import Inventory, Vm
from pmemdash.vms.obstacles import amount, check_changeable
from pmemdash.workloads.base import Refusal


def check_migration(
    vm: Vm, source: tuple[str, Inventory], destination: tuple[str, Inventory], datastore: str | None
) -> None:
    """Each side is a host's name with its inventory. Nothing is refused for want of a figure."""
    for name, inventory in (source, destination):
        if limit := inventory.limit("migrate"):
            raise Refusal("cannot_migrate", f"{name} cannot take part in a migration.", limit.reason, "to")
    check_changeable(source[1], vm)
    name, there = destination
    _refuse_shortage("not_enough_memory", name, "RAM", vm.memory_bytes or 0, there.free_memory_bytes)

    if pmem := [device for device in vm.devices if device.kind != "disk" and not device.emulated]:
        if limit := there.limit("pmem"):
            raise Refusal("no_pmem", f"{vm.name} has PMEM, and {name} cannot give it any.", limit.reason, "to")
        needed = sum(device.size_bytes or 0 for device in pmem)
        _refuse_shortage("not_enough_pmem", name, "PMEM", needed, there.hardware.pmem.free_bytes)

    known = [each.name for each in there.datastores]
    if datastore and datastore not in known:
        advice = f"It has: {', '.join(known) or 'none'}."
        raise Refusal("no_such_datastore", f"{name} has no datastore {datastore!r}.", advice, "datastore")


def datastore_of(vm: Vm) -> str | None:
    return next((device.datastore for device in vm.devices if device.kind == "disk"), None)


def _refuse_shortage(code: str, host: str, what: str, needed: int, free: int | None) -> None:
    if free is not None and needed > free:
        cause = f"{host} has {amount(free)} of {what} free, and the VM needs {amount(needed)}."
        raise Refusal(code, cause, f"Free some and check {host} again, or pick another host.", "to")

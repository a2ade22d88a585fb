"""What the stored inventory says about a host's VMs. It is as old as the last job that looked."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.core.errors import Conflict
from pmemdash.core.instance import Instance
from pmemdash.hosts.inventory import Inventory, Vm
from pmemdash.hosts.models import Host, Target
from pmemdash.vms.schemas import InventoryOut, Leftover, VmOut


def require_inventory(host: Host) -> Inventory:
    if host.kind == "native":
        raise Conflict(f"{host.name} is a native host, so it has no VMs.", code="wrong_kind")
    if host.inventory is None:
        raise Conflict(
            f"{host.name} has no inventory yet. Check it on the Hosts page, or with `pmemdash host check {host.name}`.",
            code="no_inventory",
        )
    return Inventory.model_validate(host.inventory)


def stored_vm(target: Target) -> Vm | None:
    listed = (target.host.inventory or {}).get("vms", [])
    return next((Vm.model_validate(vm) for vm in listed if vm["id"] == target.vm_id), None)


def is_changed(target: Target) -> bool:
    """A VM that existed has something to be put back."""
    provisioned = any(volume.provision for volume in target.volumes)
    return not target.created and (provisioned or target.original_power is not None)


def _target_names(db: Session) -> dict[str | None, str]:
    """By VM id, over all hosts: a VM that has moved is still someone's target."""
    return {row.vm_id: row.name for row in db.execute(select(Target.vm_id, Target.name))}


def find_leftovers(db: Session, host: Host, inventory: Inventory | None = None) -> list[Leftover]:
    """In the stored inventory, unless a fresh one is given."""
    if inventory is None and host.inventory:
        inventory = Inventory.model_validate(host.inventory)
    if inventory is None or (instance := db.scalar(select(Instance.id))) is None:
        return []
    targets = _target_names(db)
    return [
        Leftover(kind="vm", id=vm.id, name=vm.name, size_bytes=sum(each.size_bytes or 0 for each in vm.devices) or None)
        for vm in inventory.vms
        if vm.created_by == instance and vm.id not in targets
    ] + [
        Leftover(kind="file", id=file.path, name=file.path, size_bytes=file.size_bytes)
        for file in inventory.stray_files
        if file.created_by == instance and file.vm_id not in targets
    ]


def show_inventory(db: Session, host: Host) -> InventoryOut:
    inventory, targets = require_inventory(host), _target_names(db)
    return InventoryOut.model_validate(
        dict(inventory)
        | {
            "vms": [VmOut(**dict(vm), target=targets.get(vm.id)) for vm in inventory.vms],
            "leftovers": find_leftovers(db, host),
            "checked_at": host.checked_at,
        }
    )

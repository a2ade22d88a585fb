"""Powering a guest on and off, and the permission that every change to a VM needs."""

import uuid
from typing import Literal

from sqlalchemy.orm import Session

from pmemdash.core.instance import instance_id
from pmemdash.core.settings import get_settings
from pmemdash.hosts.inventory import Vm
from pmemdash.hosts.models import Target
from pmemdash_workers.errors import HostError
from pmemdash_workers.guests.guest import Guard, Guest, unguarded

_LONGEST_SHUTDOWN_S = 300


def is_ours(db: Session, target: Target, vm: Vm) -> bool:
    """Both the database and the VM's own mark say that this instance created it."""
    return target.created and vm.created_by == instance_id(db)


def require_permission(db: Session, target: Target, vm: Vm) -> None:
    if not (is_ours(db, target, vm) or target.changes_allowed):
        raise HostError(
            "changes_not_allowed",
            f"pmemdash may not change the VM {vm.name}, and that includes its power.",
            f"An admin can allow changes to {target.name} on the Hosts page.",
        )
    if vm.power == "suspended":
        advice = "Resume it yourself: pmemdash could not put it back as it is."
        raise HostError("vm_suspended", f"The VM {vm.name} is suspended.", advice)


def begin_change(guest: Guest, vm: Vm) -> bool:
    """Call it just before each change. Returns whether the VM is pmemdash's own."""
    with guest.edit() as (db, target):
        require_permission(db, target, vm)
        if not target.created:
            target.original_power = target.original_power or vm.power
        return is_ours(db, target, vm)


def note_if_put_back(target: Target, vm: Vm) -> None:
    if vm.power == target.original_power and not any(volume.provision for volume in target.volumes):
        target.original_power = None


def set_power(target_id: uuid.UUID, state: Literal["on", "off"], *, guard: Guard = unguarded) -> Vm:
    """A VM that is in that state already needs no permission. Only pmemdash's own VMs ever have their power cut."""
    guest = Guest(target_id, guard)
    vm = guest.vm()
    if vm.power != state:
        ours = begin_change(guest, vm)
        hypervisor, vm_id = guest.hypervisor()
        if state == "on":
            hypervisor.power_on(vm_id)
        else:
            patience_s = min(get_settings().boot_patience_s, _LONGEST_SHUTDOWN_S)
            hypervisor.power_off(vm_id, patience_s=patience_s, force=ours)
        vm = guest.vm()
    with guest.edit() as (_, target):
        note_if_put_back(target, vm)
    return vm

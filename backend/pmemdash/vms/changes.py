"""Asking for a change to a VM. A target takes one at a time."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from pmemdash.core.errors import Conflict, NotFound
from pmemdash.hosts import logins, usage
from pmemdash.hosts.inventory import Inventory, Vm
from pmemdash.hosts.models import Host, Target
from pmemdash.hosts.volumes import find_volume
from pmemdash.jobs.models import Job
from pmemdash.jobs.service import changes_under_way, start_job
from pmemdash.runs.models import Run
from pmemdash.vms import obstacles
from pmemdash.vms.provisions import attached_keys, plan_volume, promised_devices, refusals_as_errors
from pmemdash.vms.schemas import StorageIn
from pmemdash.vms.stored import find_leftovers, is_changed, require_inventory, stored_vm


def _take_turn(db: Session, target: Target) -> None:
    if target.vm_id is None:
        raise Conflict(
            f"{target.name} is a native host and not a VM, so it is changed and removed as a host.", code="wrong_kind"
        )
    usage.lock(db, target)
    usage.refuse_changes(db, target)


def _changeable(target: Target) -> tuple[Inventory, Vm]:
    logins.require_trusted_host(target.host)
    if not (target.created or target.changes_allowed):
        raise Conflict(
            f"pmemdash may not change {target.name}, nor its power. An admin can allow that on the Hosts page, or "
            f"with `pmemdash target edit {target.name} --allow-changes`.",
            code="changes_not_allowed",
        )
    inventory, vm = require_inventory(target.host), stored_vm(target)
    if vm is None:
        raise Conflict(
            f"{target.host.name} did not list the VM of {target.name}. Check the host again, or remove the target.",
            code="no_such_vm",
        )
    with refusals_as_errors():
        obstacles.check_changeable(inventory, vm)
    return inventory, vm


def _refuse_silent_guest(target: Target, vm: Vm) -> None:
    if vm.power == "on" and (failure := (target.report or {}).get("failure")):
        raise Conflict(
            f"Storage is prepared inside the guest, and the last check of {target.name} failed: {failure['message']} "
            f"Put that right, then check it again on its page, or with `pmemdash target check {target.name}`.",
            code="guest_check_failed",
        )


def add_storage(db: Session, target: Target, spec: StorageIn) -> Job:
    _take_turn(db, target)
    inventory, vm = _changeable(target)
    device = plan_volume(target, spec)
    with refusals_as_errors():
        obstacles.check_device(inventory, vm, device, attached_keys(target), promised_devices(db, target.host))
    _refuse_silent_guest(target, vm)
    return start_job(db, "add_storage", target, {"volume": spec.name})


def remove_storage(db: Session, target: Target, name: str) -> Job:
    _take_turn(db, target)
    usage.refuse_runs(db, target, Run.finished_at.is_(None))
    _changeable(target)
    return start_job(db, "remove_storage", target, {"volume": find_volume(target, name).name})


def set_power(db: Session, target: Target, state: str) -> Job:
    _take_turn(db, target)
    _changeable(target)
    return start_job(db, "set_power", target, {"state": state})


def restore_vm(db: Session, target: Target) -> Job:
    _take_turn(db, target)
    if target.created:
        raise Conflict(f"pmemdash created {target.name}, so it has no earlier state. Remove it.", code="created_vm")
    if not is_changed(target):
        raise Conflict(f"{target.name} is as pmemdash found it.", code="not_changed")
    usage.refuse_runs(db, target, Run.finished_at.is_(None))
    _changeable(target)
    return start_job(db, "restore_vm", target)


def remove_target(db: Session, target: Target) -> Job:
    _take_turn(db, target)
    usage.refuse_runs(db, target, Run.due_at.is_not(None))
    logins.require_trusted_host(target.host)
    return start_job(db, "remove_target", target)


def forget_target(db: Session, target: Target) -> None:
    """The VM stays as it is. One that pmemdash created becomes a leftover."""
    _take_turn(db, target)
    usage.refuse_runs(db, target, Run.finished_at.is_(None))
    usage.abandon_clean_ups(db, target)
    db.execute(delete(Job).where(Job.target_id == target.id, Job.due_at.is_not(None)))
    db.delete(target)


def remove_leftover(db: Session, host: Host, leftover_id: str) -> Job:
    usage.lock(db, host)
    logins.require_trusted_host(host)
    inventory = require_inventory(host)
    leftover = next((each for each in find_leftovers(db, host) if each.id == leftover_id), None)
    if leftover is None:
        raise NotFound(
            f"{leftover_id!r} is no leftover on {host.name}. pmemdash removes only what it made and no target uses.",
            code="no_such_leftover",
        )
    if any(job.input.get("id") == leftover.id for job in changes_under_way(db, host.id)):
        raise Conflict(f"{leftover.name} is already being removed.", code="host_busy")
    with refusals_as_errors():
        obstacles.check_ability(inventory, "change_vms")
    return start_job(db, "remove_leftover", host, {"kind": leftover.kind, "id": leftover.id})

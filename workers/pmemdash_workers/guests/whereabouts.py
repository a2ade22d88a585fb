"""Finds a VM that someone moved to another registered host, and takes its target there."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from pmemdash.hosts.inventory import Vm
from pmemdash.hosts.models import Hold, Host, Target
from pmemdash.jobs.models import Job
from pmemdash.runs.models import Run, RunTarget
from pmemdash_workers.access import hypervisor_for
from pmemdash_workers.errors import HostError
from pmemdash_workers.guests.guest import Guest, VmMissing
from pmemdash_workers.guests.inventories import store_vm


def find_elsewhere(guest: Guest) -> tuple[Host, Vm] | None:
    """Asks the other hosts of its kind that this site's workers reach. One that is silent counts as not having it."""
    with guest.edit() as (db, target):
        alike = Host.kind == target.host.kind, Host.site == target.host.site, Host.inventory.is_not(None)
        others = db.scalars(select(Host).where(*alike, Host.id != target.host_id).order_by(Host.name)).all()
    for host in others:
        try:
            with guest.edit() as (db, _):
                hypervisor = hypervisor_for(db, host)
            if vm := hypervisor.find_vm(target.vm_id or ""):
                return host, vm
        except HostError:
            continue
    return None


def follow_vm(guest: Guest) -> str | None:
    """Returns the name of the target's new host, or None if the VM is where it was."""
    if guest.find_vm():
        return None
    found = find_elsewhere(guest)
    with guest.edit() as (db, target):
        if found is None:
            raise VmMissing(target)
        host, vm = found
        its_runs = select(RunTarget.run_id).where(RunTarget.target_id == target.id)
        its_jobs = select(Job.id).where(Job.target_id == target.id)
        if db.scalar(select(Hold.owner_id).where(Hold.owner_id.in_(its_runs.union(its_jobs))).limit(1)):
            message = f"The VM {vm.name} is on {host.name} now, and a run or a job is still using it."
            raise HostError("vm_moved", message, "Check the target again when that has ended.")
        take_target_to(db, target, host, vm)
    return host.name


def take_target_to(db: Session, target: Target, host: Host, vm: Vm) -> None:
    store_vm(db, host.id, vm)
    target.host_id = host.id
    # What waits for it must wait for the machine that it is on.
    queued = RunTarget.run_id.in_(select(Run.id).where(Run.status == "queued"))
    db.execute(update(RunTarget).where(RunTarget.target_id == target.id, queued).values(machine_id=host.machine_id))
    waiting = Job.target_id == target.id, Job.due_at.is_not(None)
    db.execute(update(Job).where(*waiting).values(host_id=host.id))

"""The job that checks a host. On a hypervisor it changes nothing, and logs in to no guest."""

from collections.abc import Iterator
from dataclasses import asdict

from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session

from pmemdash.hosts.inventory import Inventory
from pmemdash.hosts.models import Host, Target
from pmemdash.hosts.schemas import CheckReport, ContractCheck
from pmemdash.metrics.records import Finding
from pmemdash.vms.stored import find_leftovers
from pmemdash_workers.errors import HostError, HostUnreachable
from pmemdash_workers.guests.guest import Guest, VmMissing
from pmemdash_workers.guests.whereabouts import follow_vm
from pmemdash_workers.hypervisors.contract import read_only_checks
from pmemdash_workers.jobs.context import JobContext
from pmemdash_workers.jobs.probing import probe
from pmemdash_workers.jobs.reviews import failed_check
from pmemdash_workers.jobs.target_check import check_soon, is_being_changed


def check_host(context: JobContext) -> None:
    with context.edit() as (db, job):
        host = db.get_one(Host, job.host_id)
        own_target = host.targets[0].id if host.kind == "native" else None
    try:
        report = probe(context, own_target) if own_target else _check_hypervisor(context, host)
    except HostError as error:
        _file(context, failed_check(error))
        raise
    _file(context, report)


def _file(context: JobContext, report: CheckReport) -> None:
    with context.edit() as (db, job):
        host = db.get_one(Host, job.host_id)
        job.result = host.report = report.model_dump(mode="json")
        host.checked_at = func.now()


def _check_hypervisor(context: JobContext, host: Host) -> CheckReport:
    inventory = context.fresh_inventory()
    contract = read_only_checks(context.hypervisor(), inventory)
    findings = list(_follow_targets(context, host, inventory))
    with context.edit() as (db, _):
        findings += _review(db, host, inventory)
    return CheckReport(reachable=True, findings=findings, contract=[ContractCheck(**asdict(each)) for each in contract])


def _follow_targets(context: JobContext, host: Host, inventory: Inventory) -> Iterator[Finding]:
    """Those of this host whose VM is not here, and those of other hosts whose VM is."""
    here = Target.vm_id.in_([vm.id for vm in inventory.vms])
    astray = or_((Target.host_id == host.id) & ~here, (Target.host_id != host.id) & here)
    with context.edit() as (db, _):
        targets = [each for each in db.scalars(select(Target).where(astray)) if not is_being_changed(db, each.id)]
    for target in targets:
        guest = Guest(target.id, context.lease.lock)
        try:
            new_host = follow_vm(guest)
        except VmMissing as error:
            with guest.edit() as (_, current):
                # Why a VM was never made says more than that it is missing.
                if current.facts or not (current.report or {}).get("failure"):
                    current.report = failed_check(error).model_dump(mode="json")
            yield Finding(error.code, "warning", f"{error.message} {error.advice}")
        except HostError as error:
            if target.host_id == host.id and isinstance(error, HostUnreachable):
                raise
            yield Finding("vm_not_followed", "warning", f"{target.name} is not where it was. {error.message}")
        else:
            if new_host:
                check_soon(guest)
                yield Finding("vm_moved", "info", f"{target.name} has moved from {target.host.name} to {new_host}.")


def _review(db: Session, host: Host, inventory: Inventory) -> Iterator[Finding]:
    if leftovers := find_leftovers(db, db.get_one(Host, host.id)):
        names = ", ".join(leftover.name for leftover in leftovers)
        message = f"pmemdash made these, and no target uses them: {names}. Remove them on the Hosts page."
        yield Finding("leftovers", "warning", message)
    if limit := inventory.limit("host_collectors"):  # on ESXi it only means fewer counters, by the admin's choice
        yield Finding("no_host_collectors", "warning" if host.kind == "kvm" else "info", limit.reason)

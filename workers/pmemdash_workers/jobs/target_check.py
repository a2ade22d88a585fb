"""The job that checks a guest: it finds the VM, settles its host key, mounts its volumes and looks at it."""

import uuid

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from pmemdash.core.settings import get_settings
from pmemdash.hosts.schemas import CheckReport
from pmemdash.jobs.models import Job
from pmemdash.jobs.service import start_job
from pmemdash.metrics.records import Finding
from pmemdash.runs.holds import CHANGES
from pmemdash_workers.errors import HostError, HostUnreachable
from pmemdash_workers.guests.guest import Guest
from pmemdash_workers.guests.reach import reach_guest
from pmemdash_workers.guests.volumes import mount_volumes
from pmemdash_workers.guests.whereabouts import follow_vm
from pmemdash_workers.jobs.context import JobContext, NotYet
from pmemdash_workers.jobs.probing import probe
from pmemdash_workers.jobs.reviews import failed_check
from pmemdash_workers.runs.litter import remove_litter


def check_soon(guest: Guest, *, booting: bool = False) -> None:
    """As a job of its own, so that the machine is not held while a guest boots, or never does."""
    with guest.edit() as (db, target):
        start_job(db, "check_target", target, {"booting": booting})


def is_being_changed(db: Session, target_id: uuid.UUID) -> bool:
    under_way = (Job.status == "running") | ((Job.status == "queued") & (Job.kind == "create_vm"))
    return bool(db.scalar(select(exists().where(Job.target_id == target_id, Job.kind.in_(CHANGES), under_way))))


def check_target(context: JobContext) -> None:
    if context.job.target_id is None:  # removed while this waited
        return
    guest = context.guest
    with context.edit() as (db, job):
        if is_being_changed(db, guest.target_id):
            raise NotYet("Waiting for the job that is changing this VM.")
        age = db.scalars(select(func.now())).one() - job.created_at
    try:
        follow_vm(guest)
        if (vm := guest.vm()).power != "on":
            _file_as_off(context, f"The VM {vm.name} is {vm.power}, so nothing in it was checked.")
            return
        reach_guest(guest.target_id, patience_s=0, guard=guest.guard)
        look_inside(context)
    except HostError as error:
        booting = context.job.input.get("booting") and age.total_seconds() < get_settings().boot_patience_s
        if booting and isinstance(error, HostUnreachable):
            raise NotYet(f"Waiting for the guest to boot. {error.message}") from error
        file_report(context, failed_check(error))
        raise


def look_inside(context: JobContext) -> None:
    """For a guest that has been reached."""
    guest = context.guest
    unmounted = mount_volumes(guest.target_id, guard=guest.guard)
    if not unmounted:
        remove_litter(guest.target_id, guest.guard)
    file_report(context, probe(context, guest.target_id, unmounted))


def file_report(context: JobContext, report: CheckReport) -> None:
    with context.guest.edit() as (db, target):
        context.lease.lock(db).result = target.report = report.model_dump(mode="json")


def _file_as_off(context: JobContext, message: str) -> None:
    """What was last seen inside still stands. A failure to get in no longer says anything."""
    with context.guest.edit() as (db, target):
        if target.report and target.report["failure"]:
            target.report = None
        report = CheckReport(reachable=False, findings=[Finding("vm_off", "info", message)])
        context.lease.lock(db).result = report.model_dump(mode="json")

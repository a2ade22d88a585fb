"""Hosts and targets as the API shows them."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.core.database import Json
from pmemdash.hosts import logins
from pmemdash.hosts.login_schemas import LoginOut, SshOut
from pmemdash.hosts.models import Hold, Host, SshEndpoint, Target
from pmemdash.hosts.schemas import CheckReport, HoldOut, HostOut, TargetOut
from pmemdash.jobs.models import Job
from pmemdash.jobs.schemas import CANCELLED
from pmemdash.jobs.service import notable_jobs
from pmemdash.jobs.views import show_job
from pmemdash.sharing.service import by_machine
from pmemdash.status.attendance import Attendance
from pmemdash.vms.stored import find_leftovers, is_changed, stored_vm
from pmemdash.vsphere.certificates import is_trusted

_OF_TARGET = ("id", "name", "system", "work_dir", "facts", "volumes", "created", "fixed_address")
_OF_HOST = ("id", "name", "kind", "site", "report", "checked_at", "vsphere_host", "bios_profile", "guest_login")


def show_targets(db: Session, targets: Sequence[Target]) -> list[TargetOut]:
    jobs = notable_jobs(db, [target.id for target in targets])
    attendance = Attendance(db)
    return [
        TargetOut.model_validate(
            {name: getattr(target, name) for name in _OF_TARGET}
            | {
                "host": target.host.name,
                "platform": target.host.kind,
                "state": _target_state(target, jobs.get(target.id)),
                "report": target.report if target.vm_id else target.host.report,
                "vm": stored_vm(target),
                "changes_allowed": target.created or target.changes_allowed,
                "changed": is_changed(target),
                "ssh": target.ssh and _show_ssh(target.ssh),
                "offered_key": logins.offered_key(target),
                "job": show_job(jobs[target.id], attendance) if target.id in jobs else None,
            }
        )
        for target in targets
    ]


def show_target(db: Session, target: Target) -> TargetOut:
    return show_targets(db, [target])[0]


def show_hosts(db: Session, hosts: Sequence[Host]) -> list[HostOut]:
    holds = {hold.machine_id: HoldOut.model_validate(hold) for hold in db.scalars(select(Hold))}
    reservations = by_machine(db)
    busy = set(db.scalars(select(Job.host_id).where(Job.due_at.is_not(None), Job.target_id.is_(None))))
    targets = {shown.id: shown for shown in show_targets(db, [each for host in hosts for each in host.targets])}
    return [
        HostOut.model_validate(
            {name: getattr(host, name) for name in _OF_HOST}
            | {
                "machine": host.machine.name,
                "state": _host_state(host),
                "migration_address": host.migration_address,
                "system": next((target.system for target in host.targets if target.vm_id is None), None),
                "ssh": host.ssh and _show_ssh(host.ssh),
                "vsphere_server": host.vsphere and host.vsphere.name,
                "hardware": (host.inventory or {}).get("hardware"),
                "limits": (host.inventory or {}).get("limits", []),
                "leftover_count": len(find_leftovers(db, host)),
                "offered_key": logins.offered_key(host),
                "checking": host.id in busy,
                "reservations": reservations.get(host.machine_id, []),
                "hold": holds.get(host.machine_id),
                "targets": [targets[target.id] for target in host.targets],
            }
        )
        for host in hosts
    ]


def show_host(db: Session, host: Host) -> HostOut:
    return show_hosts(db, [host])[0]


def _host_state(host: Host) -> str:
    if host.vsphere and not is_trusted(host.vsphere):
        return "needs_certificate"
    if not logins.keys_are_pinned(host) or logins.offered_key(host):
        return "needs_host_key"
    return _reported_state(host.report)


def _target_state(target: Target, job: Job | None) -> str:
    if target.vm_id is None:
        return _host_state(target.host)
    if job and job.due_at and job.kind in ("create_vm", "add_storage"):
        return "provisioning"
    if logins.offered_key(target):
        return "needs_host_key"
    unprepared = any(volume.provision and not volume.provision["ready"] for volume in target.volumes)
    if unprepared or (job and job.status == "failed" and job.kind != "check_target" and not _was_cancelled(job)):
        return "needs_attention"
    if (vm := stored_vm(target)) and vm.power != "on":
        return "off"
    return _reported_state(target.report)


def _was_cancelled(job: Job) -> bool:
    return job.failure is not None and job.failure["code"] == CANCELLED


def _reported_state(stored: Json | None) -> str:
    if stored is None:
        return "unchecked"
    report = CheckReport.model_validate(stored)
    if not report.reachable:
        return "unreachable"
    troubled = report.failure or any(finding.severity != "info" for finding in report.findings)
    return "needs_attention" if troubled or not all(check.passed for check in report.contract) else "ready"


def _show_login(endpoint: SshEndpoint) -> LoginOut:
    return LoginOut.model_validate(
        {name: getattr(endpoint, name) for name in ("address", "port", "username", "auth")}
        | {"host_key": endpoint.host_key and logins.describe_key(endpoint.host_key)}
    )


def _show_ssh(endpoint: SshEndpoint) -> SshOut:
    jump = _show_login(endpoint.jump) if endpoint.jump else None
    return SshOut(**dict(_show_login(endpoint)), sudo=endpoint.sudo, jump=jump)

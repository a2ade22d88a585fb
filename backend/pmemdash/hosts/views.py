"""Hosts and targets as the API shows them."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.hosts import logins
from pmemdash.hosts.models import Hold, Host, SshEndpoint, Target
from pmemdash.hosts.schemas import CheckReport, HoldOut, HostOut, LoginOut, SshOut, TargetOut
from pmemdash.jobs.models import Job


def show_target(target: Target) -> TargetOut:
    return TargetOut.model_validate(
        {name: getattr(target, name) for name in ("id", "name", "work_dir", "facts", "volumes")}
        | {"host": target.host.name, "platform": target.host.kind}
    )


def show_hosts(db: Session, hosts: Sequence[Host]) -> list[HostOut]:
    holds = {hold.machine_id: HoldOut.model_validate(hold) for hold in db.scalars(select(Hold))}
    busy = set(db.scalars(select(Job.host_id).where(Job.due_at.is_not(None))))
    return [
        HostOut.model_validate(
            {name: getattr(host, name) for name in ("id", "name", "kind", "site", "report", "checked_at")}
            | {
                "machine": host.machine.name,
                "state": _state(host),
                "ssh": host.ssh and _show_ssh(host.ssh),
                "offered_key": logins.offered_key(host),
                "checking": host.id in busy,
                "hold": holds.get(host.machine_id),
                "targets": [show_target(target) for target in host.targets],
            }
        )
        for host in hosts
    ]


def show_host(db: Session, host: Host) -> HostOut:
    return show_hosts(db, [host])[0]


def _state(host: Host) -> str:
    if not logins.keys_are_pinned(host) or logins.offered_key(host):
        return "needs_host_key"
    if host.report is None:
        return "unchecked"
    report = CheckReport.model_validate(host.report)
    if not report.reachable:
        return "unreachable"
    troubled = report.failure or any(finding.severity != "info" for finding in report.findings)
    return "needs_attention" if troubled else "ready"


def _show_login(endpoint: SshEndpoint) -> LoginOut:
    return LoginOut.model_validate(
        {name: getattr(endpoint, name) for name in ("address", "port", "username", "auth")}
        | {"host_key": endpoint.host_key and logins.describe_key(endpoint.host_key)}
    )


def _show_ssh(endpoint: SshEndpoint) -> SshOut:
    jump = _show_login(endpoint.jump) if endpoint.jump else None
    return SshOut(**dict(_show_login(endpoint)), sudo=endpoint.sudo, jump=jump)

"""Confirming keys, and asking workers to look at hosts and targets."""

from sqlalchemy.orm import Session

from pmemdash.core.errors import Conflict
from pmemdash.hosts import logins, usage
from pmemdash.hosts.models import Host, Target
from pmemdash.jobs.models import Job
from pmemdash.jobs.service import start_job
from pmemdash.vsphere.certificates import is_trusted


def fetch_host_key(db: Session, host: Host) -> Job:
    if host.ssh is None:
        code = "built_in" if host.kind == "native" else "no_ssh"
        raise Conflict(f"{host.name} is not reached over SSH, so it has no host key.", code=code)
    return start_job(db, "fetch_host_key", host)


def confirm_host_key(db: Session, host: Host, fingerprint: str) -> None:
    logins.pin_offered_key(host, fingerprint)
    host.report = host.checked_at = None
    check_host_if_possible(db, host)


def confirm_target_key(db: Session, target: Target, fingerprint: str) -> None:
    if target.vm_id is None:
        confirm_host_key(db, target.host, fingerprint)
        return
    logins.pin_offered_key(target, fingerprint)
    target.report = None
    check_target_if_possible(db, target)


def check_host(db: Session, host: Host) -> Job:
    logins.require_trusted_host(host)
    return start_job(db, "check_host", host)


def check_target(db: Session, target: Target) -> Job:
    """A guest's own key need not be pinned: the check is what fetches it."""
    if target.vm_id is None:
        return check_host(db, target.host)
    logins.require_trusted_host(target.host)
    usage.refuse_changes(db, target)
    return start_job(db, "check_target", target)


def _is_trusted(host: Host) -> bool:
    return logins.keys_are_pinned(host) and (host.vsphere is None or is_trusted(host.vsphere))


def check_host_if_possible(db: Session, host: Host) -> None:
    db.flush()
    if _is_trusted(host):
        check_host(db, host)


def check_target_if_possible(db: Session, target: Target) -> None:
    db.flush()
    if _is_trusted(target.host) and usage.change_under_way(db, target) is None:
        check_target(db, target)

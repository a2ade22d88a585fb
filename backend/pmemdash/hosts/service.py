"""Registering hosts and allowing volumes."""

from pathlib import Path

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pmemdash.core.errors import Conflict, Invalid, NotFound
from pmemdash.core.queue import LOCAL_SITE, site_queue
from pmemdash.core.schemas import as_uuid
from pmemdash.hosts import logins
from pmemdash.hosts.models import Hold, Host, Machine, Target, Volume
from pmemdash.hosts.schemas import HostIn, HostPatch, VolumeIn, VolumePatch
from pmemdash.jobs.models import Job
from pmemdash.jobs.service import start_job
from pmemdash.runs.models import Run, RunTarget

LOCAL = "local"


def get_host(db: Session, name_or_id: str) -> Host:
    host_id = as_uuid(name_or_id)
    host = db.scalar(select(Host).where(Host.id == host_id if host_id else Host.name == name_or_id))
    if host is None:
        raise NotFound(f"There is no host {name_or_id!r}. `pmemdash host list` shows them all.", code="no_such_host")
    return host


def get_target(db: Session, name_or_id: str) -> Target:
    target_id = as_uuid(name_or_id)
    target = db.scalar(select(Target).where(Target.id == target_id if target_id else Target.name == name_or_id))
    if target is None:
        known = ", ".join(db.scalars(select(Target.name).order_by(Target.name).limit(20)))
        advice = f"The targets are: {known}." if known else "Register a host first."
        raise NotFound(f"There is no target {name_or_id!r}. {advice}", code="no_such_target")
    return target


def get_volume(target: Target, name: str | None) -> Volume:
    """The default one when no name is given."""
    for volume in target.volumes:
        if volume.name == name or (name is None and volume.is_default):
            return volume
    if not target.volumes:
        raise Conflict(f"{target.name} has no volume. An admin must allow one on the Hosts page.", code="no_volume")
    known = ", ".join(volume.name for volume in target.volumes)
    raise NotFound(f"{target.name} has no volume {name!r}. It has: {known}.", code="no_such_volume")


def _machine(db: Session, name: str) -> Machine:
    db.execute(insert(Machine).values(name=name).on_conflict_do_nothing())
    return db.scalars(select(Machine).where(Machine.name == name)).one()


def _refuse_local_site(site: str | None) -> None:
    if site == LOCAL_SITE:
        raise Invalid(
            f"The site {LOCAL_SITE} is kept for the machine that `pmemdash up` runs on.", code="reserved_name"
        )


def register_host(db: Session, spec: HostIn) -> Host:
    _refuse_local_site(spec.site)
    if spec.name == LOCAL or db.scalar(select(Target.id).where(Target.name == spec.name)):
        cause = f"The name {spec.name} is taken. Pick another."
        raise Conflict(cause, code="name_taken", fields={"name": cause})
    target = Target(name=spec.name, work_dir=spec.work_dir)
    host = Host(
        name=spec.name,
        kind=spec.kind,
        machine=_machine(db, spec.machine or spec.name),
        site=spec.site,
        ssh=logins.apply_ssh(None, spec.ssh),
        targets=[target],
    )
    for volume in spec.volumes:
        _append_volume(target, volume)
    db.add(host)
    db.flush()
    return host


def edit_host(db: Session, host: Host, patch: HostPatch) -> None:
    _refuse_local(host)
    _refuse_local_site(patch.site)
    moved = patch.machine not in (None, host.machine.name) or patch.site not in (None, host.site)
    if moved:  # a login may change under a run, since that is how a run that lost its way in is saved
        _refuse_while_used(db, host, Run.due_at.is_not(None))
    if patch.machine:
        host.machine = _machine(db, patch.machine)
    if patch.site:
        host.site = patch.site
        db.execute(
            update(Job).where(Job.host_id == host.id, Job.due_at.is_not(None)).values(queue=site_queue(host.site))
        )
    if patch.ssh:
        host.ssh = logins.apply_ssh(host.ssh, patch.ssh)
        host.report = host.checked_at = None
    if "work_dir" in patch.model_fields_set:
        host.targets[0].work_dir = patch.work_dir
    _check_if_possible(db, host)


def remove_host(db: Session, host: Host) -> None:
    """Its runs stay. Those that ended while it was unreachable stop trying to clean up."""
    _refuse_local(host)
    _refuse_while_used(db, host, Run.finished_at.is_(None))
    stranded = db.scalars(
        update(Run)
        .where(_runs_on(host), Run.due_at.is_not(None), Run.queue == site_queue(host.site))
        .values(step=None, due_at=None, lease_until=None, waiting_for=None)
        .returning(Run.id)
    ).all()
    db.execute(delete(Hold).where(Hold.owner_id.in_(stranded)))
    db.delete(host)


def _runs_on(host: Host) -> ColumnElement[bool]:
    return Run.targets.any(RunTarget.target_id.in_([target.id for target in host.targets]))


def _refuse_while_used(db: Session, host: Host, unfinished: ColumnElement[bool]) -> None:
    if number := db.scalar(select(Run.number).where(_runs_on(host), unfinished).order_by(Run.number).limit(1)):
        raise Conflict(f"Run {number} is still using {host.name}. Wait for it, or cancel it.", code="host_busy")


def _refuse_local(host: Host) -> None:
    if host.ssh is None:
        raise Conflict("`pmemdash up` sets up the host local at every start, so it cannot be changed.", code="built_in")


def fetch_host_key(db: Session, host: Host) -> Job:
    if host.ssh is None:
        raise Conflict(f"{host.name} is not reached over SSH, so it has no host key.", code="built_in")
    return start_job(db, "fetch_host_key", host.id, host.site)


def confirm_host_key(db: Session, host: Host, fingerprint: str) -> None:
    logins.pin_offered_key(host, fingerprint)
    host.report = host.checked_at = None
    _check_if_possible(db, host)


def check_host(db: Session, host: Host) -> Job:
    logins.require_pinned_keys(host)
    return start_job(db, "check_host", host.id, host.site)


def _check_if_possible(db: Session, host: Host) -> None:
    db.flush()
    if logins.keys_are_pinned(host):
        check_host(db, host)


def _append_volume(target: Target, spec: VolumeIn) -> Volume:
    if any(volume.name == spec.name for volume in target.volumes):
        cause = f"{target.name} already has a volume {spec.name}."
        raise Conflict(cause, code="name_taken", fields={"name": cause})
    volume = Volume(name=spec.name, kind=spec.kind, path=spec.path, storage=spec.storage, is_default=False)
    target.volumes.append(volume)
    if spec.is_default or len(target.volumes) == 1:
        _make_default(target, volume)
    return volume


def _make_default(target: Target, chosen: Volume) -> None:
    for volume in target.volumes:
        volume.is_default = volume is chosen


def add_volume(db: Session, target: Target, spec: VolumeIn) -> Volume:
    volume = _append_volume(target, spec)
    _check_if_possible(db, target.host)
    return volume


def edit_volume(target: Target, name: str, patch: VolumePatch) -> Volume:
    volume = get_volume(target, name)
    volume.storage = patch.storage or volume.storage
    if patch.is_default:
        _make_default(target, volume)
    return volume


def remove_volume(db: Session, target: Target, name: str) -> None:
    """Withdraws the permission, also from queued runs. Nothing on the host is touched."""
    volume = get_volume(target, name)
    target.volumes.remove(volume)
    # A raw device never becomes the default by accident.
    if volume.is_default and (heir := next((other for other in target.volumes if other.kind == "directory"), None)):
        _make_default(target, heir)
    _check_if_possible(db, target.host)


def register_local(db: Session, volumes: dict[str, Path], work_dir: Path) -> None:
    """Create or refresh the target `local`. Each volume's name is also its storage label."""
    host = db.scalar(select(Host).where(Host.name == LOCAL))
    if host is None:
        host = Host(
            name=LOCAL, kind="native", machine=_machine(db, LOCAL), site=LOCAL_SITE, targets=[Target(name=LOCAL)]
        )
        db.add(host)
    target = host.targets[0]
    target.work_dir = str(work_dir)
    for name, path in volumes.items():
        volume = next((volume for volume in target.volumes if volume.name == name), None)
        if volume is None:
            volume = _append_volume(target, VolumeIn(name=name, path=str(path), storage=name))
        volume.path, volume.facts = str(path), None
    target.facts = host.report = None  # tools may have come or gone since the last start
    _check_if_possible(db, host)

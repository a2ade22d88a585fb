"""Finding, registering, editing and removing hosts."""

from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pmemdash.core.errors import Conflict, Invalid, NotFound
from pmemdash.core.queue import DEFAULT_SITE, LOCAL_SITE
from pmemdash.core.schemas import as_uuid
from pmemdash.hosts import logins, usage, volumes
from pmemdash.hosts.checks import check_host_if_possible
from pmemdash.hosts.models import Host, Machine, Target, Volume
from pmemdash.hosts.schemas import HostIn, HostPatch
from pmemdash.hosts.volume_schemas import VolumeIn
from pmemdash.jobs.models import Job
from pmemdash.jobs.service import move_jobs, refuse_local_site
from pmemdash.runs.models import Run
from pmemdash.vms.stored import is_changed
from pmemdash.vsphere.service import get_server, pick_host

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
    """A volume that a run can use: the default one when no name is given."""
    volume = volumes.find_volume(target, name)
    if volume.provision and not volume.provision["ready"]:
        raise Conflict(
            f"The volume {volume.name} of {target.name} is not prepared. Wait for its job; if that failed, an admin "
            "can remove the volume and add it again.",
            code="volume_not_ready",
        )
    return volume


def machine_named(db: Session, name: str) -> Machine:
    db.execute(insert(Machine).values(name=name).on_conflict_do_nothing())
    return db.scalars(select(Machine).where(Machine.name == name)).one()


def claim_name(db: Session, name: str) -> None:
    """Hosts and targets share one set of names."""
    db.execute(select(func.pg_advisory_xact_lock(func.hashtext(f"name {name}"))))
    if name == LOCAL or any(db.scalar(select(model.id).where(model.name == name)) for model in (Host, Target)):
        cause = f"The name {name} is taken. Pick another."
        raise Conflict(cause, code="name_taken", fields={"name": cause})


def register_host(db: Session, spec: HostIn) -> Host:
    refuse_local_site(spec.site)
    claim_name(db, spec.name)
    server = get_server(db, spec.vsphere_server) if spec.vsphere_server else None
    host = Host(
        name=spec.name,
        kind=spec.kind,
        machine=machine_named(db, spec.machine or spec.name),
        site=spec.site or (server.site if server else DEFAULT_SITE),
        ssh=logins.apply_ssh(None, spec.ssh) if spec.ssh else None,
        vsphere=server,
        vsphere_host=pick_host(db, server, spec.vsphere_host) if server else None,
        bios_profile=spec.bios_profile,
        migration_address=spec.migration_address,
    )
    logins.set_guest_login(host, spec.guest_login)
    if spec.kind == "native":
        target = Target(name=spec.name, system=spec.system)
        volumes.set_work_dir(target, spec.work_dir)
        host.targets.append(target)
        for volume in spec.volumes:
            volumes.allow_volume(target, volume)
    db.add(host)
    check_host_if_possible(db, host)
    return host


def edit_host(db: Session, host: Host, patch: HostPatch) -> None:
    _refuse_local(host)
    refuse_local_site(patch.site)
    usage.lock(db, host)
    given = patch.model_fields_set
    # A login may change under a run, since that is how a run that lost its way in is saved.
    if patch.machine not in (None, host.machine.name):
        usage.refuse_runs(db, host, Run.due_at.is_not(None))
        usage.refuse_changes(db, host)
    if patch.site and patch.site != host.site:
        usage.take_runs_to_site(db, host, patch.site)
    if patch.machine:
        host.machine = machine_named(db, patch.machine)
    if patch.site:
        host.site = patch.site
        move_jobs(db, Job.host_id == host.id, host.site)
    if patch.ssh or ("ssh" in given and host.kind == "esxi"):
        host.ssh = logins.apply_ssh(host.ssh, patch.ssh) if patch.ssh else None
        host.report = host.checked_at = None
    if "bios_profile" in given:
        host.bios_profile = patch.bios_profile
    if "migration_address" in given:
        if patch.migration_address and host.kind != "kvm":
            raise Invalid(f"{host.name} is no KVM host, so it takes no migration_address.", code="wrong_kind")
        host.migration_address = patch.migration_address
    if host.kind == "native":
        _edit_native(db, host, patch)
    elif patch.work_dir or patch.system:
        raise Invalid(f"{host.name} is a hypervisor. Set work_dir and system on its guests.", code="wrong_kind")
    elif "guest_login" in given:
        logins.set_guest_login(host, patch.guest_login)
    check_host_if_possible(db, host)


def _edit_native(db: Session, host: Host, patch: HostPatch) -> None:
    if patch.guest_login:
        raise Invalid(f"{host.name} is a native host, so it has no guests to log in to.", code="wrong_kind")
    [target] = host.targets
    if patch.system and patch.system != target.system:
        usage.refuse_runs(db, host, Run.due_at.is_not(None))
        if target.volumes:
            raise Conflict(f"The volumes of {host.name} are {target.system} paths. Remove them first.", code="in_use")
        target.system, target.facts, target.work_dir = patch.system, None, None
    if "work_dir" in patch.model_fields_set:
        volumes.set_work_dir(target, patch.work_dir)


def remove_host(db: Session, host: Host, *, force: bool = False) -> None:
    """Its runs stay. Those that ended while it was unreachable stop trying to clean up."""
    _refuse_local(host)
    usage.lock(db, host)
    usage.refuse_while_used(db, host)
    left = [target.name for target in host.targets if target.created or is_changed(target)]
    if left and not force:
        raise Conflict(
            f"pmemdash created or changed these VMs on {host.name}: {', '.join(left)}. Remove those targets first, "
            "which destroys or puts back their VMs. Or force the removal, which leaves the VMs as they are.",
            code="host_has_vms",
        )
    usage.abandon_clean_ups(db, host)
    db.delete(host)


def _refuse_local(host: Host) -> None:
    if host.name == LOCAL:
        raise Conflict("`pmemdash up` sets up the host local at every start, so it cannot be changed.", code="built_in")


def register_local(db: Session, folders: dict[str, Path], work_dir: Path) -> None:
    """Create or refresh the target `local`. Each volume's name is also its storage label."""
    host = db.scalar(select(Host).where(Host.name == LOCAL))
    if host is None:
        host = Host(
            name=LOCAL, kind="native", machine=machine_named(db, LOCAL), site=LOCAL_SITE, targets=[Target(name=LOCAL)]
        )
        db.add(host)
    [target] = host.targets
    target.work_dir = str(work_dir)
    for name, path in folders.items():
        volume = next((volume for volume in target.volumes if volume.name == name), None)
        if volume is None:
            volume = volumes.allow_volume(target, VolumeIn(name=name, path=str(path), storage=name))
        volume.path, volume.facts = str(path), None
    target.facts = host.report = None  # tools may have come or gone since the last start
    check_host_if_possible(db, host)

"""Hosts and targets are addressed by name or by id."""

from fastapi import APIRouter
from sqlalchemy import select
from sqlalchemy.orm import selectinload

from pmemdash.accounts.access import ADMIN_ONLY
from pmemdash.core.database import Db
from pmemdash.core.paging import Page, Paging, paginate
from pmemdash.hosts import service
from pmemdash.hosts.models import Host, Target
from pmemdash.hosts.schemas import ConfirmKeyIn, HostIn, HostOut, HostPatch, TargetOut, VolumeIn, VolumeOut, VolumePatch
from pmemdash.hosts.views import show_host, show_hosts, show_target
from pmemdash.jobs.schemas import JobOut

router = APIRouter(tags=["hosts"])


@router.get("/hosts")
def list_hosts(db: Db, page: Paging) -> Page[HostOut]:
    hosts = select(Host).options(selectinload(Host.targets))
    return paginate(db, hosts, Host.name, page, lambda rows: show_hosts(db, rows))


@router.post("/hosts", status_code=201, dependencies=ADMIN_ONLY)
def register_host(db: Db, spec: HostIn) -> HostOut:
    """Store a host. Nothing logs in to it until its host key has been fetched and confirmed."""
    return show_host(db, service.register_host(db, spec))


@router.get("/hosts/{host}")
def get_host(db: Db, host: str) -> HostOut:
    return show_host(db, service.get_host(db, host))


@router.patch("/hosts/{host}", dependencies=ADMIN_ONLY)
def edit_host(db: Db, host: str, patch: HostPatch) -> HostOut:
    found = service.get_host(db, host)
    service.edit_host(db, found, patch)
    return show_host(db, found)


@router.delete("/hosts/{host}", status_code=204, dependencies=ADMIN_ONLY)
def remove_host(db: Db, host: str) -> None:
    """Forget a host and its credentials. Its runs and their results stay."""
    service.remove_host(db, service.get_host(db, host))


@router.post("/hosts/{host}/host-key/fetch", status_code=202, dependencies=ADMIN_ONLY)
def fetch_host_key(db: Db, host: str) -> JobOut:
    """Ask the host for its key. One that is not pinned yet appears as the host's `offered_key`."""
    return JobOut.model_validate(service.fetch_host_key(db, service.get_host(db, host)))


@router.post("/hosts/{host}/host-key/confirm", dependencies=ADMIN_ONLY)
def confirm_host_key(db: Db, host: str, spec: ConfirmKeyIn) -> HostOut:
    """Pin the offered key. Once every key on the way is pinned, a check starts by itself."""
    found = service.get_host(db, host)
    service.confirm_host_key(db, found, spec.fingerprint)
    return show_host(db, found)


@router.post("/hosts/{host}/check", status_code=202, dependencies=ADMIN_ONLY)
def check_host(db: Db, host: str) -> JobOut:
    """Look at reachability, tools, versions and volumes."""
    return JobOut.model_validate(service.check_host(db, service.get_host(db, host)))


@router.get("/targets")
def list_targets(db: Db, page: Paging) -> Page[TargetOut]:
    return paginate(db, select(Target), Target.name, page, lambda rows: [show_target(row) for row in rows])


@router.get("/targets/{target}")
def get_target(db: Db, target: str) -> TargetOut:
    return show_target(service.get_target(db, target))


@router.post("/targets/{target}/volumes", status_code=201, dependencies=ADMIN_ONLY)
def add_volume(db: Db, target: str, spec: VolumeIn) -> VolumeOut:
    """Allow benchmarks to write a directory or a device."""
    return VolumeOut.model_validate(service.add_volume(db, service.get_target(db, target), spec))


@router.patch("/targets/{target}/volumes/{volume}", dependencies=ADMIN_ONLY)
def edit_volume(db: Db, target: str, volume: str, patch: VolumePatch) -> VolumeOut:
    return VolumeOut.model_validate(service.edit_volume(service.get_target(db, target), volume, patch))


@router.delete("/targets/{target}/volumes/{volume}", status_code=204, dependencies=ADMIN_ONLY)
def remove_volume(db: Db, target: str, volume: str) -> None:
    """Withdraw the permission. Nothing on the host is touched."""
    service.remove_volume(db, service.get_target(db, target), volume)

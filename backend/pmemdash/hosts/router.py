"""Hosts are addressed by name or by id."""

from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import select
from sqlalchemy.orm import selectinload

from pmemdash.accounts.access import ADMIN_ONLY
from pmemdash.core.database import Db
from pmemdash.core.paging import Page, Paging, paginate
from pmemdash.hosts import checks, service
from pmemdash.hosts.login_schemas import ConfirmKeyIn
from pmemdash.hosts.models import Host
from pmemdash.hosts.schemas import HostIn, HostOut, HostPatch
from pmemdash.hosts.views import show_host, show_hosts
from pmemdash.jobs.schemas import JobOut

router = APIRouter(tags=["hosts"])


@router.get("/hosts")
def list_hosts(db: Db, page: Paging) -> Page[HostOut]:
    """Every host, with its targets and its last check."""
    hosts = select(Host).options(selectinload(Host.targets))
    return paginate(db, hosts, Host.name, page, lambda rows: show_hosts(db, rows))


@router.post("/hosts", status_code=201, dependencies=ADMIN_ONLY)
def register_host(db: Db, spec: HostIn) -> HostOut:
    """Store a host. Nothing logs in to it until its host key has been fetched and confirmed."""
    return show_host(db, service.register_host(db, spec))


@router.get("/hosts/{host}")
def get_host(db: Db, host: str) -> HostOut:
    """By id or name. Credentials are never returned."""
    return show_host(db, service.get_host(db, host))


@router.patch("/hosts/{host}", dependencies=ADMIN_ONLY)
def edit_host(db: Db, host: str, patch: HostPatch) -> HostOut:
    """Fields that are left out stay as they are."""
    found = service.get_host(db, host)
    service.edit_host(db, found, patch)
    return show_host(db, found)


@router.delete("/hosts/{host}", status_code=204, dependencies=ADMIN_ONLY)
def remove_host(
    db: Db, host: str, force: Annotated[bool, Query(description="Even if VMs stay created or changed.")] = False
) -> None:
    """Forget a host and its credentials. Its runs and their results stay."""
    service.remove_host(db, service.get_host(db, host), force=force)


@router.post("/hosts/{host}/host-key/fetch", status_code=202, dependencies=ADMIN_ONLY)
def fetch_host_key(db: Db, host: str) -> JobOut:
    """Ask the host for its key. One that is not pinned yet appears as the host's `offered_key`."""
    return JobOut.model_validate(checks.fetch_host_key(db, service.get_host(db, host)))


@router.post("/hosts/{host}/host-key/confirm", dependencies=ADMIN_ONLY)
def confirm_host_key(db: Db, host: str, spec: ConfirmKeyIn) -> HostOut:
    """Pin the offered key. Once every key on the way is pinned, a check starts by itself."""
    found = service.get_host(db, host)
    checks.confirm_host_key(db, found, spec.fingerprint)
    return show_host(db, found)


@router.post("/hosts/{host}/check", status_code=202, dependencies=ADMIN_ONLY)
def check_host(db: Db, host: str) -> JobOut:
    """Look at reachability, tools, versions and volumes; on a hypervisor, at its contract and its inventory."""
    return JobOut.model_validate(checks.check_host(db, service.get_host(db, host)))

"""Targets are addressed by name or by id. What changes a guest's VM is in vms/router.py."""

from fastapi import APIRouter, Response
from sqlalchemy import select

from pmemdash.accounts.access import ADMIN_ONLY
from pmemdash.core.database import Db
from pmemdash.core.paging import Page, Paging, paginate
from pmemdash.hosts import checks, service, usage, volumes
from pmemdash.hosts.login_schemas import ConfirmKeyIn
from pmemdash.hosts.models import Target
from pmemdash.hosts.schemas import TargetOut
from pmemdash.hosts.views import show_target, show_targets
from pmemdash.hosts.volume_schemas import VolumeIn, VolumeOut, VolumePatch
from pmemdash.jobs.schemas import JobOut
from pmemdash.vms import changes

router = APIRouter(tags=["hosts"])


@router.get("/targets")
def list_targets(db: Db, page: Paging) -> Page[TargetOut]:
    """Wherever a workload can run: hosts and guests, with their volumes."""
    return paginate(db, select(Target), Target.name, page, lambda rows: show_targets(db, rows))


@router.get("/targets/{target}")
def get_target(db: Db, target: str) -> TargetOut:
    """By id or name."""
    return show_target(db, service.get_target(db, target))


@router.post("/targets/{target}/check", status_code=202, dependencies=ADMIN_ONLY)
def check_target(db: Db, target: str) -> JobOut:
    """Look at reachability, tools and volumes. A guest's key that is not pinned appears as its `offered_key`."""
    return JobOut.model_validate(checks.check_target(db, service.get_target(db, target)))


@router.post("/targets/{target}/host-key/confirm", dependencies=ADMIN_ONLY)
def confirm_target_key(db: Db, target: str, spec: ConfirmKeyIn) -> TargetOut:
    """Pin the offered key. A check starts by itself."""
    found = service.get_target(db, target)
    checks.confirm_target_key(db, found, spec.fingerprint)
    return show_target(db, found)


@router.post("/targets/{target}/volumes", status_code=201, dependencies=ADMIN_ONLY)
def add_volume(db: Db, target: str, spec: VolumeIn) -> VolumeOut:
    """Allow benchmarks to write a directory or a device."""
    found = service.get_target(db, target)
    usage.lock(db, found)
    return VolumeOut.model_validate(volumes.add_volume(db, found, spec))


@router.patch("/targets/{target}/volumes/{volume}", dependencies=ADMIN_ONLY)
def edit_volume(db: Db, target: str, volume: str, patch: VolumePatch) -> VolumeOut:
    """Runs that have started keep the label that they had."""
    return VolumeOut.model_validate(volumes.edit_volume(service.get_target(db, target), volume, patch))


@router.delete(
    "/targets/{target}/volumes/{volume}",
    status_code=202,
    response_model=JobOut,
    responses={204: {"description": "The permission was withdrawn"}},
    dependencies=ADMIN_ONLY,
)
def remove_volume(db: Db, target: str, volume: str) -> JobOut | Response:
    """Withdraw the permission, touching nothing (204). A job detaches a provisioned volume's device, and its data."""
    found = service.get_target(db, target)
    chosen = volumes.find_volume(found, volume)
    if chosen.provision:
        return JobOut.model_validate(changes.remove_storage(db, found, volume))
    volumes.remove_volume(db, found, chosen)
    return Response(status_code=204)

"""A hypervisor's VMs. Whatever the stored inventory shows cannot work is refused before a job is queued."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from pmemdash.accounts.access import ADMIN_ONLY
from pmemdash.core.database import Db
from pmemdash.hosts.schemas import TargetOut
from pmemdash.hosts.service import get_host, get_target
from pmemdash.hosts.views import show_target
from pmemdash.jobs.schemas import JobOut
from pmemdash.vms import changes, service
from pmemdash.vms.schemas import InventoryOut, LeftoverIn, PowerIn, StorageIn, TargetIn, TargetPatch, VmIn
from pmemdash.vms.stored import show_inventory

router = APIRouter(tags=["vms"])


@router.get("/hosts/{host}/inventory")
def get_inventory(db: Db, host: str) -> InventoryOut:
    """A hypervisor's hardware, datastores, VMs and leftovers, as last seen. A check refreshes them."""
    return show_inventory(db, get_host(db, host))


@router.post("/hosts/{host}/leftovers/remove", status_code=202, dependencies=ADMIN_ONLY)
def remove_leftover(db: Db, host: str, spec: LeftoverIn) -> JobOut:
    """Destroy a VM or a file that this instance made, and that belongs to no target."""
    return JobOut.model_validate(changes.remove_leftover(db, get_host(db, host), spec.id))


@router.post("/hosts/{host}/vms", status_code=202, dependencies=ADMIN_ONLY)
def create_vm(db: Db, host: str, spec: VmIn) -> JobOut:
    """Clone a VM, give it its storage, start it and prepare it. Its target exists at once, as `provisioning`."""
    return JobOut.model_validate(service.create_vm(db, get_host(db, host), spec))


@router.post("/hosts/{host}/targets", status_code=201, dependencies=ADMIN_ONLY)
def add_target(db: Db, host: str, spec: TargetIn) -> TargetOut:
    """Make a VM that exists a target. A check starts by itself."""
    return show_target(db, service.add_target(db, get_host(db, host), spec))


@router.patch("/targets/{target}", dependencies=ADMIN_ONLY)
def edit_target(db: Db, target: str, patch: TargetPatch) -> TargetOut:
    """Fields that are left out stay as they are."""
    found = get_target(db, target)
    service.edit_target(db, found, patch)
    return show_target(db, found)


@router.post("/targets/{target}/storage", status_code=202, dependencies=ADMIN_ONLY)
def add_storage(db: Db, target: str, spec: StorageIn) -> JobOut:
    """Give the VM a device and make a volume of it. The VM is shut down and started again."""
    return JobOut.model_validate(changes.add_storage(db, get_target(db, target), spec))


@router.post("/targets/{target}/power", status_code=202, dependencies=ADMIN_ONLY)
def set_power(db: Db, target: str, spec: PowerIn) -> JobOut:
    """A job that waits until no run has the machine."""
    return JobOut.model_validate(changes.set_power(db, get_target(db, target), spec.state))


@router.post("/targets/{target}/restore", status_code=202, dependencies=ADMIN_ONLY)
def restore_vm(db: Db, target: str) -> JobOut:
    """Put back a VM that existed: detach the devices that pmemdash gave it, with their data, and restore its power."""
    return JobOut.model_validate(changes.restore_vm(db, get_target(db, target)))


@router.delete(
    "/targets/{target}",
    status_code=202,
    response_model=JobOut,
    responses={204: {"description": "The target was forgotten"}},
    dependencies=ADMIN_ONLY,
)
def remove_target(
    db: Db, target: str, forget: Annotated[bool, Query(description="Leave the VM as it is (204).")] = False
) -> JobOut | Response:
    """Destroy a VM that pmemdash created, or put back one that existed, then forget the target. Its runs stay."""
    found = get_target(db, target)
    if not forget:
        return JobOut.model_validate(changes.remove_target(db, found))
    changes.forget_target(db, found)
    return Response(status_code=204)

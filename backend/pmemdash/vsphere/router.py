"""vSphere servers are addressed by name or by id."""

from fastapi import APIRouter
from sqlalchemy import select

from pmemdash.accounts.access import ADMIN_ONLY
from pmemdash.core.database import Db
from pmemdash.core.paging import Page, Paging, paginate
from pmemdash.jobs.schemas import JobOut
from pmemdash.jobs.service import start_job
from pmemdash.vsphere import service
from pmemdash.vsphere.models import VsphereServer
from pmemdash.vsphere.schemas import ConfirmCertificateIn, VsphereServerIn, VsphereServerOut, VsphereServerPatch
from pmemdash.vsphere.views import show_server

router = APIRouter(prefix="/vsphere-servers", tags=["vsphere"])


@router.get("")
def list_vsphere_servers(db: Db, page: Paging) -> Page[VsphereServerOut]:
    """Every vCenter and lone ESXi host."""
    servers = select(VsphereServer)
    return paginate(db, servers, VsphereServer.name, page, lambda rows: [show_server(db, row) for row in rows])


@router.post("", status_code=201, dependencies=ADMIN_ONLY)
def register_vsphere_server(db: Db, spec: VsphereServerIn) -> VsphereServerOut:
    """Store a vCenter or a lone ESXi host. Without a CA, nothing logs in until its certificate is confirmed."""
    return show_server(db, service.register_server(db, spec))


@router.get("/{server}")
def get_vsphere_server(db: Db, server: str) -> VsphereServerOut:
    """By id or name. The password is never returned."""
    return show_server(db, service.get_server(db, server))


@router.patch("/{server}", dependencies=ADMIN_ONLY)
def edit_vsphere_server(db: Db, server: str, patch: VsphereServerPatch) -> VsphereServerOut:
    """Fields that are left out stay as they are."""
    found = service.get_server(db, server)
    service.edit_server(db, found, patch)
    return show_server(db, found)


@router.delete("/{server}", status_code=204, dependencies=ADMIN_ONLY)
def remove_vsphere_server(db: Db, server: str) -> None:
    """Forget a server that no registered host is reached through, and its password."""
    service.remove_server(db, service.get_server(db, server))


@router.post("/{server}/certificate/fetch", status_code=202, dependencies=ADMIN_ONLY)
def fetch_certificate(db: Db, server: str) -> JobOut:
    """Ask the server for its certificate. One that is not trusted yet appears as its `offered_certificate`."""
    return JobOut.model_validate(start_job(db, "fetch_certificate", service.get_server(db, server)))


@router.post("/{server}/certificate/confirm", dependencies=ADMIN_ONLY)
def confirm_certificate(db: Db, server: str, spec: ConfirmCertificateIn) -> VsphereServerOut:
    """Trust the offered certificate and no other. A check starts by itself."""
    found = service.get_server(db, server)
    service.confirm_certificate(db, found, spec.fingerprint)
    return show_server(db, found)


@router.post("/{server}/check", status_code=202, dependencies=ADMIN_ONLY)
def check_vsphere_server(db: Db, server: str) -> JobOut:
    """Log in and list its hosts."""
    return JobOut.model_validate(service.check_server(db, service.get_server(db, server)))

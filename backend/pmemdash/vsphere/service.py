"""Registering vSphere servers, and picking their hosts."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.core.errors import Conflict, Invalid, NotFound
from pmemdash.core.schemas import as_uuid
from pmemdash.core.secrets import seal
from pmemdash.hosts.models import Host
from pmemdash.jobs.models import Job
from pmemdash.jobs.service import lock_jobs, move_jobs, refuse_local_site, start_job
from pmemdash.vsphere import certificates
from pmemdash.vsphere.models import VsphereServer
from pmemdash.vsphere.schemas import VsphereReport, VsphereServerIn, VsphereServerPatch


def get_server(db: Session, name_or_id: str) -> VsphereServer:
    server_id = as_uuid(name_or_id)
    which = VsphereServer.id == server_id if server_id else VsphereServer.name == name_or_id
    server = db.scalar(select(VsphereServer).where(which))
    if server is None:
        raise NotFound(
            f"There is no vSphere server {name_or_id!r}. `pmemdash vsphere list` shows them all.",
            code="no_such_vsphere_server",
        )
    return server


def hosts_of(db: Session, server: VsphereServer) -> Sequence[Host]:
    return db.scalars(select(Host).where(Host.vsphere_id == server.id).order_by(Host.name)).all()


def register_server(db: Session, spec: VsphereServerIn) -> VsphereServer:
    refuse_local_site(spec.site)
    if db.scalar(select(VsphereServer.id).where(VsphereServer.name == spec.name)):
        cause = f"The name {spec.name} is taken. Pick another."
        raise Conflict(cause, code="name_taken", fields={"name": cause})
    server = VsphereServer(
        **spec.model_dump(include={"name", "site", "address", "port", "username"}),
        sealed_credentials=seal({"password": spec.password.get_secret_value()}),
        ca_certificate=certificates.clean_authorities(spec.ca_certificate) if spec.ca_certificate else None,
    )
    db.add(server)
    _check_if_possible(db, server)
    return server


def edit_server(db: Session, server: VsphereServer, patch: VsphereServerPatch) -> None:
    refuse_local_site(patch.site)
    trusted_before = server.ca_certificate
    if patch.ca_certificate:
        server.ca_certificate = certificates.clean_authorities(patch.ca_certificate)
        server.certificate = server.offered_certificate = None
    elif "ca_certificate" in patch.model_fields_set:
        server.ca_certificate = None
    place = patch.address or server.address, patch.port or server.port
    moved = place != (server.address, server.port)
    # With a CA nobody confirms the server's certificate, so nothing else would stand before the stored password.
    if server.ca_certificate and (moved or server.ca_certificate != trusted_before) and not patch.password:
        cause = "Enter the password again, since the address or the CA is new."
        raise Invalid(cause, code="credentials_needed", fields={"password": cause})
    lock_jobs(db, Job.vsphere_id == server.id)
    if moved:
        server.address, server.port = place
        server.certificate = server.offered_certificate = None
    server.username = patch.username or server.username
    if patch.password:
        server.sealed_credentials = seal({"password": patch.password.get_secret_value()})
    if patch.site:
        server.site = patch.site
        move_jobs(db, Job.vsphere_id == server.id, server.site)
    _check_if_possible(db, server)


def remove_server(db: Session, server: VsphereServer) -> None:
    if names := ", ".join(host.name for host in hosts_of(db, server)):
        raise Conflict(f"These hosts are reached through {server.name}: {names}. Remove them first.", code="in_use")
    lock_jobs(db, Job.vsphere_id == server.id)
    db.delete(server)


def confirm_certificate(db: Session, server: VsphereServer, fingerprint: str) -> None:
    certificates.pin_offered_certificate(server, fingerprint)
    _check_if_possible(db, server)


def check_server(db: Session, server: VsphereServer) -> Job:
    certificates.require_trusted(server)
    return start_job(db, "check_vsphere", server)


def _check_if_possible(db: Session, server: VsphereServer) -> None:
    server.report = server.checked_at = None
    db.flush()
    if certificates.is_trusted(server):
        check_server(db, server)


def pick_host(db: Session, server: VsphereServer, name: str | None) -> str:
    """The name of a host that the server's last check found, and that is not registered yet."""
    certificates.require_trusted(server)
    found = [host.name for host in VsphereReport.model_validate(server.report).hosts] if server.report else []
    if not found:
        raise Conflict(
            f"No host of {server.name} is known yet. Check it first: `pmemdash vsphere check {server.name}`.",
            code="no_inventory",
        )
    if name is None and len(found) == 1:
        [name] = found
    if name is None or name not in found:
        cause = f"Pick one of the hosts of {server.name}: {', '.join(found[:20])}."
        raise Invalid(cause, code="no_such_vsphere_host", fields={"vsphere_host": cause})
    if twin := next((host.name for host in hosts_of(db, server) if host.vsphere_host == name), None):
        cause = f"{name} is already registered as {twin}."
        raise Conflict(cause, code="already_registered", fields={"vsphere_host": cause})
    return name

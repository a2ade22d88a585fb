"""vSphere servers as the API shows them."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.jobs.models import Job
from pmemdash.vsphere import certificates
from pmemdash.vsphere.models import VsphereServer
from pmemdash.vsphere.schemas import VsphereReport, VsphereServerOut
from pmemdash.vsphere.service import hosts_of

_COPIED = ("id", "name", "site", "address", "port", "username", "ca_certificate", "report", "checked_at")


def show_server(db: Session, server: VsphereServer) -> VsphereServerOut:
    unfinished = select(Job.id).where(Job.vsphere_id == server.id, Job.due_at.is_not(None))
    return VsphereServerOut.model_validate(
        {name: getattr(server, name) for name in _COPIED}
        | {
            "state": _state(server),
            "certificate": server.certificate and certificates.describe_certificate(server.certificate),
            "offered_certificate": certificates.offered_certificate(server),
            "checking": db.scalar(unfinished.limit(1)) is not None,
            "registered_hosts": {host.vsphere_host: host.name for host in hosts_of(db, server)},
        }
    )


def _state(server: VsphereServer) -> str:
    if not certificates.is_trusted(server) or (server.offered_certificate and not server.ca_certificate):
        return "needs_certificate"
    if server.report is None:
        return "unchecked"
    report = VsphereReport.model_validate(server.report)
    if not report.reachable:
        return "unreachable"
    return "needs_attention" if report.failure else "ready"

"""The job that logs in to a vSphere server and lists its hosts."""

from sqlalchemy import func

from pmemdash.vsphere.models import VsphereServer
from pmemdash.vsphere.schemas import VsphereReport
from pmemdash_workers.access import vsphere_login
from pmemdash_workers.errors import HostError, HostUnreachable
from pmemdash_workers.hypervisors.esxi.discovery import describe_server
from pmemdash_workers.jobs.context import JobContext


def check_vsphere(context: JobContext) -> None:
    try:
        with context.edit() as (db, job):
            login = vsphere_login(db.get_one(VsphereServer, job.vsphere_id))
        report = describe_server(login)
    except HostError as error:
        _file(context, VsphereReport(reachable=not isinstance(error, HostUnreachable), failure=error.failure()))
        raise
    _file(context, report)


def _file(context: JobContext, report: VsphereReport) -> None:
    with context.edit() as (db, job):
        server = db.get_one(VsphereServer, job.vsphere_id)
        job.result = server.report = report.model_dump(mode="json")
        server.checked_at = func.now()

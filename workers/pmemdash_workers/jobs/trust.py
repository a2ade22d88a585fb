"""The jobs that fetch a server's key or certificate, for an admin to confirm. They send it no credential."""

from pmemdash.hosts.login_schemas import OfferedKey
from pmemdash.hosts.logins import describe_key, hops, offered_key
from pmemdash.hosts.models import Host
from pmemdash.vsphere.certificates import describe_certificate
from pmemdash.vsphere.models import VsphereServer
from pmemdash_workers.hypervisors.esxi.session import read_certificate
from pmemdash_workers.jobs.context import JobContext
from pmemdash_workers.transports.registry import login_for
from pmemdash_workers.transports.ssh_connection import Connection


def fetch_host_key(context: JobContext) -> None:
    """Stops at the first server on the way whose key is not the pinned one."""
    with context.edit() as (db, job):
        logins = [(hop, login_for(endpoint)) for hop, endpoint in hops(db.get_one(Host, job.host_id))]
    keys = {}
    for hop, login in logins:
        keys[login.address, login.port] = key = Connection(login).read_host_key()
        last = OfferedKey(hop=hop, replaces=None, **dict(describe_key(key)))
        if key != login.host_key:
            break

    with context.edit() as (db, job):
        host = db.get_one(Host, job.host_id)
        for _, endpoint in hops(host):
            offered = keys.get((endpoint.address, endpoint.port))
            endpoint.offered_host_key = offered if offered != endpoint.host_key else None
        job.result = (offered_key(host) or last).model_dump()


def fetch_certificate(context: JobContext) -> None:
    with context.edit() as (db, job):
        server = db.get_one(VsphereServer, job.vsphere_id)
    place = server.address, server.port
    offered = read_certificate(*place)
    # Confirming it would replace a CA, which an admin wants only if the CA has stopped working.
    ca_works = server.ca_certificate and not (server.report or {}).get("failure")

    with context.edit() as (db, job):
        server = db.get_one(VsphereServer, job.vsphere_id)
        if (server.address, server.port) == place and not ca_works:
            server.offered_certificate = offered if offered != server.certificate else None
        job.result = describe_certificate(offered).model_dump(mode="json")

"""From stored hosts and targets to their drivers. Call these while the session is open. They contact nothing yet."""

from functools import lru_cache
from typing import TYPE_CHECKING

from sqlalchemy.orm import Session

from pmemdash.core.instance import instance_id
from pmemdash.hosts.models import Host, Target
from pmemdash.vsphere.models import VsphereServer
from pmemdash_workers.hypervisors.base import Hypervisor
from pmemdash_workers.hypervisors.kvm.driver import Kvm
from pmemdash_workers.hypervisors.kvm.migrator import KvmMigrator
from pmemdash_workers.hypervisors.migrator import Migrator
from pmemdash_workers.linux.system import Linux
from pmemdash_workers.systems import System
from pmemdash_workers.transports.base import Transport
from pmemdash_workers.transports.registry import login_for, open_credentials, target_login, transport_for
from pmemdash_workers.transports.ssh import shared_transport
from pmemdash_workers.windows.system import Windows

# pyvmomi is large, so only a worker that meets vSphere loads it.
if TYPE_CHECKING:
    from pmemdash_workers.hypervisors.esxi.session import VsphereLogin


def system_for(target: Target) -> System:
    if target.system == "windows" and (login := target_login(target)):
        return Windows(login)
    return Linux(transport_for(target))


def vsphere_login(server: VsphereServer) -> "VsphereLogin":
    from pmemdash_workers.hypervisors.esxi.session import VsphereLogin

    return VsphereLogin(
        address=server.address,
        port=server.port,
        username=server.username,
        password=open_credentials(server.sealed_credentials)["password"],
        ca_certificate=server.ca_certificate,
        certificate=server.certificate,
    )


def hypervisor_for(db: Session, host: Host) -> Hypervisor:
    ssh = shared_transport(login_for(host.ssh)) if host.ssh else None
    if host.vsphere is not None and host.vsphere_host is not None:
        from pmemdash_workers.hypervisors.esxi.driver import Esxi

        return Esxi(vsphere_login(host.vsphere), host.vsphere_host, instance_id(db), ssh)
    assert host.kind == "kvm", f"{host.name} is no hypervisor"
    assert ssh is not None
    return Kvm(ssh, instance_id(db))


@lru_cache(maxsize=16)
def _kvm_migrator(source: Transport, destination: Transport, instance: str, token: str) -> Migrator:
    """Kept from step to step, so that each look reads only what is new."""
    return KvmMigrator(source, destination, instance)


def migrator_for(db: Session, source: Host, destination: Host, token: str) -> Migrator:
    """For the move with that token."""
    if source.kind == "kvm":
        assert source.ssh
        assert destination.ssh
        shells = shared_transport(login_for(source.ssh)), shared_transport(login_for(destination.ssh))
        return _kvm_migrator(*shells, instance_id(db), token)
    from pmemdash_workers.hypervisors.esxi.driver import Esxi
    from pmemdash_workers.hypervisors.esxi.migrator import EsxiMigrator

    here, there = hypervisor_for(db, source), hypervisor_for(db, destination)
    assert isinstance(here, Esxi)
    assert isinstance(there, Esxi)
    return EsxiMigrator(here, there)

"""What a vCenter, or an ESXi host that stands alone, has to offer."""

from pmemdash.vsphere.schemas import FoundHost, VsphereReport
from pmemdash_workers.hypervisors.esxi.hardware import MIB, product_name
from pmemdash_workers.hypervisors.esxi.properties import read_all
from pmemdash_workers.hypervisors.esxi.sdk import vim
from pmemdash_workers.hypervisors.esxi.session import VsphereLogin, session_for

_PATHS = ("name", "parent", "runtime.connectionState", "summary.config.product", "hardware.persistentMemoryInfo")


def describe_server(login: VsphereLogin) -> VsphereReport:
    """Raises HostError if it cannot be reached, trusted or logged in to."""
    session = session_for(login)
    clusters = {one.ref: one.name for one in read_all(session, vim.ClusterComputeResource, ["name"])}
    hosts = []
    for host in read_all(session, vim.HostSystem, _PATHS):
        product, pmem = host["summary.config.product"], host["hardware.persistentMemoryInfo"]
        found = FoundHost(
            name=host.name,
            cluster=clusters.get(host["parent"]),
            product=product_name(product) if product else None,
            connected=host["runtime.connectionState"] == "connected",
            pmem_bytes=(pmem.capacityInMB or 0) * MIB if pmem else None,
        )
        hosts.append(found)
    return VsphereReport(
        reachable=True,
        kind="vcenter" if session.is_vcenter else "esxi",
        product=product_name(session.content.about),
        hosts=sorted(hosts, key=lambda host: host.name),
    )

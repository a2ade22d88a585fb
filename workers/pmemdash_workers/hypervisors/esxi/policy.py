"""Finds the storage policy by which vCenter places a device on a host's PMEM."""

from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.esxi.faults import VsphereFault
from pmemdash_workers.hypervisors.esxi.sdk import pbm, vmodl
from pmemdash_workers.hypervisors.esxi.session import Session


def pmem_policy_id(session: Session) -> str:
    stub = session.policy_stub()
    try:
        with session.reaching():
            manager = pbm.ServiceInstance("ServiceInstance", stub).RetrieveContent().profileManager
            ids = manager.PbmQueryProfile(pbm.profile.ResourceType(resourceType="STORAGE"), "REQUIREMENT")
            policies = manager.PbmRetrieveContent(ids) if ids else []
    except vmodl.MethodFault as fault:
        raise VsphereFault("list the storage policies", fault) from None
    finally:
        stub.DropConnections()
    for policy in policies:
        if getattr(policy, "systemCreatedProfileType", None) == "PmemDefaultProfile":
            return str(policy.profileId.uniqueId)
    raise HostError(
        "no_pmem_policy",
        "vCenter does not show its Host-local PMem Default Storage Policy.",
        "Give the vSphere user the privilege StorageProfile.View on the vCenter itself.",
    )

"""From the migration that a launch asks for to the one that its runs carry."""

from sqlalchemy.orm import Session

from pmemdash.core.errors import Invalid
from pmemdash.hosts.models import Host, Target
from pmemdash.hosts.service import get_host
from pmemdash.runs.migration_schemas import SHORTEST_STEADY_S, Itinerary, LaunchMigrationIn
from pmemdash.vms.migration_obstacles import check_migration, datastore_of
from pmemdash.vms.stored import require_inventory, stored_vm
from pmemdash.workloads.base import Refusal


def plan_itinerary(db: Session, spec: LaunchMigrationIn, target: Target, runtime_s: float) -> Itinerary:
    source, destination = target.host, get_host(db, spec.to)
    try:
        _check_target(target)
        check_pair(source, destination)
        _check_options(spec, source)
        here, there = require_inventory(source), require_inventory(destination)
        if vm := stored_vm(target):
            check_migration(vm, (source.name, here), (destination.name, there), spec.datastore)
    except Refusal as refusal:
        fields = {f"migration.{refusal.param or 'to'}": str(refusal)}
        raise Invalid(str(refusal), code=refusal.code, fields=fields) from refusal
    return Itinerary.model_validate(
        spec.model_dump()
        | {
            "source": source.name,
            "to": destination.name,
            "after_s": spec.after_s or max(round(runtime_s / 3), SHORTEST_STEADY_S),
            "host_ids": (source.id, destination.id),
            "machine_ids": (source.machine_id, destination.machine_id),
            "datastore_back": datastore_of(vm) if vm and spec.datastore else None,
        }
    )


def _check_target(target: Target) -> None:
    if target.vm_id is None:
        raise Refusal("not_a_guest", f"{target.name} is no VM, so it cannot migrate.", "Pick a guest as the target.")
    if not (target.created or target.changes_allowed):
        cause = f"pmemdash may not change the VM of {target.name}, and that includes moving it."
        raise Refusal("changes_not_allowed", cause, f"An admin can allow changes to {target.name} on the Hosts page.")


def check_pair(source: Host, destination: Host) -> None:
    both = f"{source.name} and {destination.name}"
    if source.id == destination.id:
        raise Refusal("same_host", f"The VM is on {source.name} already.", "Pick another host.")
    if source.kind != destination.kind:
        cause = f"{source.name} is of the kind {source.kind}, and {destination.name} of the kind {destination.kind}."
        raise Refusal("other_kind", cause, f"Pick another {source.kind} host.")
    if source.machine_id == destination.machine_id:
        cause = f"{both} are boots of one machine, so they are never up together."
        raise Refusal("same_machine", cause, "Pick a host on another machine.")
    if source.site != destination.site:
        cause = f"{both} are in different sites, and one worker has to reach both."
        raise Refusal("other_site", cause, f"Pick a host in the site {source.site}.")
    if source.vsphere_id != destination.vsphere_id:
        cause = f"{both} are registered through different vSphere servers."
        raise Refusal("other_vcenter", cause, "Register both through the vCenter that manages them.")


def _check_options(spec: LaunchMigrationIn, source: Host) -> None:
    if spec.datastore and spec.storage == "shared":
        cause = "Nothing is copied with shared storage, so it takes no datastore."
        raise Refusal("bad_migration", cause, "Leave the datastore out, or copy the storage.", "datastore")
    if source.kind == "esxi" and spec.bandwidth:
        advice = "Leave it out, or shape the vMotion network's traffic in vSphere."
        raise Refusal("option_unavailable", "vMotion has no bandwidth cap for one migration.", advice, "bandwidth")
    if source.kind == "esxi" and spec.auto_converge:
        advice = "Leave it out: ESXi slows a guest by itself when it has to."
        raise Refusal("option_unavailable", "vMotion has no auto-converge.", advice, "auto_converge")

"""The jobs that destroy what pmemdash made, and nothing else."""

from pmemdash.core.instance import instance_id
from pmemdash.hosts.models import Host
from pmemdash.jobs.service import start_job
from pmemdash.vms.stored import find_leftovers, is_changed
from pmemdash_workers.errors import HostError
from pmemdash_workers.guests.inventories import forget_vm
from pmemdash_workers.guests.whereabouts import find_elsewhere
from pmemdash_workers.jobs.context import JobContext
from pmemdash_workers.jobs.detaching import restore_vm


def remove_target(context: JobContext) -> None:
    if context.job.target_id is None:  # an earlier attempt got to the end
        return
    guest = context.guest
    vm = guest.find_vm()
    with guest.edit() as (_, target):
        changed = is_changed(target)
    if vm is None and (target.created or changed) and (found := find_elsewhere(guest)):
        message = f"The VM of {target.name} is on {found[0].name} now."
        raise HostError("vm_moved", message, "Check the target, so that it follows its VM. Then remove it.")
    if target.created:
        destroy(context, target.vm_id or "")
    elif vm and changed:
        restore_vm(context)
    with guest.edit() as (db, target):
        db.delete(target)


def remove_leftover(context: JobContext) -> None:
    kind, wanted = context.job.input["kind"], context.job.input["id"]
    inventory = context.fresh_inventory()
    file = next((file for file in inventory.stray_files if file.path == wanted), None)
    with context.edit() as (db, job):
        leftovers = find_leftovers(db, db.get_one(Host, job.host_id))
    is_leftover = any((each.kind, each.id) == (kind, wanted) for each in leftovers)
    if is_leftover and file:
        context.say(f"Removing {wanted}.")
        context.hypervisor().remove_stray(file)
    elif is_leftover:
        destroy(context, wanted)
    elif file or any(wanted in (vm.id, *(device.backing for device in vm.devices)) for vm in inventory.vms):
        raise HostError("not_a_leftover", f"{wanted} is in use, or not pmemdash's, so it was left alone.")
    context.fresh_inventory()
    with context.edit() as (db, job):
        start_job(db, "check_host", db.get_one(Host, job.host_id))


def destroy(context: JobContext, vm_id: str) -> None:
    """The driver refuses an unmarked VM too, but only after its power would have been cut."""
    vm = context.hypervisor().find_vm(vm_id)
    with context.edit() as (db, _):
        if vm and vm.created_by != instance_id(db):
            message = f"The VM {vm.name} does not carry this pmemdash's mark, so it was left alone."
            raise HostError("not_ours", message, "Forget the target instead, and remove the VM yourself.")
    context.say("Destroying the VM.")
    if vm and vm.power != "off":
        context.hypervisor().power_off(vm_id, patience_s=0, force=True)
    context.hypervisor().destroy(vm_id)
    with context.edit() as (db, job):
        forget_vm(db, db.get_one(Host, job.host_id).id, vm_id)

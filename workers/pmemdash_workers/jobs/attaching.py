"""The job that gives a guest a new device, and the steps that it shares with creating a VM."""

from pmemdash.vms.obstacles import check_device
from pmemdash.vms.provisions import attached_keys
from pmemdash_workers.errors import HostError
from pmemdash_workers.guests.power import begin_change, require_permission
from pmemdash_workers.guests.volumes import amend, provision_of, volume_named
from pmemdash_workers.jobs import detaching, power
from pmemdash_workers.jobs.context import JobContext
from pmemdash_workers.jobs.target_check import look_inside
from pmemdash_workers.jobs.undoing import all_or_nothing
from pmemdash_workers.linux.storage import prepare_volume
from pmemdash_workers.transports.registry import transport_for


def add_storage(context: JobContext) -> None:
    name = context.job.input["volume"]
    all_or_nothing(context, _add, _take_back, if_stuck=f"Remove the volume {name} to put the VM back.")


def _add(context: JobContext) -> None:
    name, guest = context.job.input["volume"], context.guest
    if "power" not in context.progress:
        _check_for_obstacles(context, name)
        vm = guest.vm()
        if vm.power == "on":  # nobody's VM is shut down for a device that could not be prepared
            power.boot(context)
        context.remember(power=vm.power)

    if provision_of(guest, name).attachment is None:
        power.switch(context, "off")
        attach(context, name)
    if not context.progress.get("checked"):
        power.boot(context)
        prepare(context, name)
        look_inside(context)
        context.remember(checked=True)
    if context.progress["power"] == "off":
        power.switch(context, "off")


def _take_back(context: JobContext) -> str:
    name = context.job.input["volume"]
    if "power" not in context.progress:
        detaching.forget(context, [name])
        return "The VM was not changed."
    try:
        if context.progress.get("attaching"):
            detaching.detach(context, [name])
        detaching.forget(context, [name])
    except HostError:  # at least it does not stay off
        power.put_back(context)
        raise
    power.put_back(context)
    return f"The volume {name} was taken back, and the VM is {context.progress['power']}, as it was."


def _check_for_obstacles(context: JobContext, name: str) -> None:
    context.say(f"Checking that the volume {name} fits.")
    inventory, vm = context.fresh_inventory(), context.guest.vm()
    provision = provision_of(context.guest, name)
    with context.guest.edit() as (db, target):
        require_permission(db, target, vm)
    check_device(inventory, vm, provision.spec, attached_keys(target))


def attach(context: JobContext, name: str) -> None:
    guest = context.guest
    context.say(f"Attaching the device of {name}.")
    spec = provision_of(guest, name).spec
    begin_change(guest, guest.vm())
    context.remember(attaching=True)
    hypervisor, vm_id = guest.hypervisor()
    attachment = hypervisor.attach(vm_id, spec)
    with guest.edit() as (_, target):
        amend(volume_named(target, name), attachment=attachment)


def prepare(context: JobContext, name: str) -> None:
    guest = context.guest
    provision = provision_of(guest, name)
    if provision.ready:
        return
    context.say(f"Preparing {name} in the guest.")
    begin_change(guest, guest.vm())
    with guest.edit() as (_, target):
        transport = transport_for(target)
    prepared = prepare_volume(transport, name, provision)
    with guest.edit() as (_, target):
        volume = volume_named(target, name)
        volume.kind, volume.path = prepared.kind, prepared.path
        amend(volume, ready=True)

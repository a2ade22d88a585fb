"""The jobs that take devices from a guest: one volume's, or all that pmemdash attached."""

from collections.abc import Collection

from pmemdash.hosts.volumes import drop_volume
from pmemdash_workers.errors import AccessDenied, HostUnreachable
from pmemdash_workers.guests.power import begin_change
from pmemdash_workers.guests.reach import reach_guest
from pmemdash_workers.guests.volumes import amend, provisions_of, volume_named
from pmemdash_workers.jobs import power
from pmemdash_workers.jobs.context import JobContext
from pmemdash_workers.jobs.undoing import all_or_nothing
from pmemdash_workers.linux.storage import release_volume
from pmemdash_workers.transports.registry import transport_for


def remove_storage(context: JobContext) -> None:
    _take_away(context, [context.job.input["volume"]], end_power=None)


def restore_vm(context: JobContext) -> None:
    with context.guest.edit() as (_, target):
        names, original_power = list(provisions_of(target)), target.original_power
    _take_away(context, names, end_power=original_power)


def _take_away(context: JobContext, names: Collection[str], end_power: str | None) -> None:
    if "power" not in context.progress:
        vm = context.guest.vm()
        begin_change(context.guest, vm)
        context.remember(power=vm.power, end_power=end_power or vm.power)

    def work(context: JobContext) -> None:
        detach(context, names)
        forget(context, names)
        power.leave(context, context.progress["end_power"])

    def undo(context: JobContext) -> str:
        power.put_back(context)
        return f"The VM is {context.progress['power']}, as it was."

    all_or_nothing(context, work, undo, if_stuck="The VM may be off.")


def detach(context: JobContext, names: Collection[str]) -> None:
    """Leaves the VM off, unless none of these volumes is left."""
    guest = context.guest
    with guest.edit() as (_, target):
        provisions = {name: provision for name, provision in provisions_of(target).items() if name in names}
    if not provisions:
        return
    vm = guest.vm()
    begin_change(guest, vm)
    if vm.power == "on":
        _unmount(context, [name for name, provision in provisions.items() if provision.attachment])
        power.switch(context, "off")
    for name, provision in provisions.items():
        context.say(f"Detaching the device of {name}.")
        begin_change(guest, guest.vm())
        with guest.edit() as (_, target):
            amend(volume_named(target, name), ready=False)
        hypervisor, vm_id = guest.hypervisor()
        hypervisor.detach(vm_id, provision.spec.token)


def _unmount(context: JobContext, names: Collection[str]) -> None:
    guest = context.guest
    try:
        reach_guest(guest.target_id, patience_s=0, guard=guest.guard)
    except (HostUnreachable, AccessDenied):
        return  # the shutdown unmounts them
    for name in names:
        context.say(f"Unmounting {name}.")
        with guest.edit() as (_, target):
            transport, provision = transport_for(target), provisions_of(target)[name]
        release_volume(transport, name, provision)


def forget(context: JobContext, names: Collection[str]) -> None:
    with context.guest.edit() as (_, target):
        for name in provisions_of(target).keys() & names:
            drop_volume(target, volume_named(target, name))

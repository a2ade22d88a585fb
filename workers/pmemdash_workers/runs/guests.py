"""What a run in a VM needs beyond one on a native host: power, an address, its devices, and what lay under it."""

import uuid

from pmemdash.core.settings import get_settings
from pmemdash.hosts.inventory import HostEnvironment, Provision, Vm, VmDevice
from pmemdash.hosts.models import Volume
from pmemdash.metrics.records import Finding
from pmemdash.runs.models import RunTarget
from pmemdash.runs.steps import CANCELLABLE, Step
from pmemdash_workers.errors import HostError, HostUnreachable
from pmemdash_workers.guests.guest import Guest
from pmemdash_workers.guests.power import require_permission, set_power
from pmemdash_workers.guests.reach import reach_guest
from pmemdash_workers.guests.volumes import mount_volumes
from pmemdash_workers.runs.context import RunContext, directories_of
from pmemdash_workers.runs.keeping import is_kept
from pmemdash_workers.runs.litter import note_litter

_WHERE_TO_LOOK = "Look at its log: in /var/log/libvirt/qemu on KVM, or vmware.log in the VM's folder on ESXi."
_DEVICE_NAMES = {"disk": "an ordinary disk", "pmem_disk": "a disk on PMEM", "nvdimm": "an NVDIMM"}


def guest_of(context: RunContext, member: RunTarget) -> Guest | None:
    return Guest(member.target_id, context.lease.lock) if member.on_host is not None and member.target_id else None


def bring_up(context: RunContext, member: RunTarget, target_id: uuid.UUID) -> HostEnvironment:
    """Afterwards the guest answers, and the run's volumes are where their paths say."""
    guest = Guest(target_id, context.lease.lock)
    vm = guest.vm()
    context.note_on_host(member)
    if vm.power != "on":
        with guest.edit() as (db, target):
            try:
                require_permission(db, target, vm)
            except HostError as error:
                message = f"The VM {vm.name} is {vm.power}, and pmemdash may not power it on."
                raise HostError("vm_off", message, f"Power it on yourself. Or: {error.advice}") from error
        context.note_on_host(member, power_off=True)
        context.note(f"Powering {member.name} on. It is powered off again after the run.")
        set_power(target_id, "on", guard=guest.guard)
    booting = (member.on_host or {}).get("power_off")
    vm = reach_guest(target_id, patience_s=get_settings().boot_patience_s if booting else 0, guard=guest.guard)

    troubles = mount_volumes(target_id, guard=guest.guard)
    for use in member.volumes.values():
        if use["name"] in troubles:
            raise troubles[use["name"]]
    hypervisor, _ = guest.hypervisor()
    hardware = hypervisor.hardware()
    with guest.edit() as (_, target):
        return HostEnvironment(host=target.host.name, bios_profile=target.host.bios_profile, hardware=hardware, vm=vm)


def device_behind(volume: Volume, vm: Vm) -> VmDevice | None:
    """Of a volume that pmemdash provisioned. A storage move can change its backing without the guest noticing."""
    attachment = Provision.model_validate(volume.provision).attachment if volume.provision else None
    if attachment is None:
        return None
    device = next((device for device in vm.devices if device.key == attachment.device.key), None)
    if device is None or device.kind != attachment.spec.kind:
        now = f"is now {_DEVICE_NAMES[device.kind]}" if device else "is gone"
        raise HostError(
            "backing_changed",
            f"The device of the volume {volume.name} was {_DEVICE_NAMES[attachment.spec.kind]}, and {now}.",
            "Remove the volume and add it again.",
        )
    return device


def changed_backing(before: Vm, after: Vm) -> str | None:
    """Says which of a VM's devices is no longer on PMEM, if one is not."""
    now = {device.key: device for device in after.devices}
    for old in (device for device in before.devices if device.kind != "disk"):
        new, was = now.get(old.key), f"the device {old.key} of {before.name} was {_DEVICE_NAMES[old.kind]}"
        if new is None:
            return f"{was}, and is gone"
        if new.kind != old.kind:
            return f"{was}, and is now {_DEVICE_NAMES[new.kind]} on {new.datastore or new.backing}"
        if new.emulated and not old.emulated:
            return f"{was}, and is no longer backed by real PMEM"
    return None


def notice_move(context: RunContext, member: RunTarget) -> None:
    """As when DRS moved it during the benchmark."""
    if (guest := guest_of(context, member)) is None:
        return
    try:
        moved = guest.find_vm() is None
    except HostError:
        return  # the guest's results do not wait for its hypervisor
    if moved:
        message = f"The VM of {member.name} left its host during the run, so the result is not that host's."
        context.add_finding(Finding("vm_moved", "warning", message))


def look_again(context: RunContext, step: Step) -> None:
    """After trouble with a guest. One that has stopped would never answer, and its machine would stay held."""
    for member in context.touched:
        if (guest := guest_of(context, member)) is None:
            continue
        try:
            vm = guest.find_vm()
            if vm is not None and vm.power != "off":
                reach_guest(guest.target_id, patience_s=0, guard=guest.guard)  # its address may have changed
                continue
        except HostError:
            continue  # the step says so itself, if it matters
        if vm is None and _answers(context, member):
            continue
        state = "is no longer on its host" if vm is None else "was powered off"
        owner = member.data_set_id or context.workspace_id(member)
        left = f"Folders named pmemdash-{owner} were left on the volumes of {member.name}, which {state}."
        context.add_finding(Finding("files_left", "warning", f"{left} They are removed once it runs again."))
        with context.edit() as (db, _):
            folders = member.work_dir or "", context.workspace_id(member), directories_of(member)
            note_litter(db, guest.target_id, *folders)
        context.forget_work_dir(member)
        if step in CANCELLABLE or (step == Step.COLLECT and not is_kept(context, member.name)):
            message = f"The VM of {member.name} {state} during the run."
            context.fail(HostError("vm_stopped", message, _WHERE_TO_LOOK).failure(step))


def _answers(context: RunContext, member: RunTarget) -> bool:
    try:
        context.system(member).read_clock()
    except HostUnreachable:
        return False
    return True


def mount_again(context: RunContext, member: RunTarget) -> None:
    """A guest that has rebooted has lost its mounts, and the run's folders would seem to be gone."""
    if context.run.outcome and (guest := guest_of(context, member)):
        mount_volumes(guest.target_id, guard=guest.guard)


def put_power_back(context: RunContext, member: RunTarget) -> None:
    guest = guest_of(context, member)
    if guest is None or not (member.on_host or {}).get("power_off"):
        return
    try:
        set_power(guest.target_id, "off", guard=guest.guard)
        context.note(f"Powered {member.name} off again.")
    except HostUnreachable:
        raise
    except HostError as error:
        context.add_finding(Finding("vm_left_on", "info", f"{member.name} was not powered off again. {error.message}"))
    context.note_on_host(member, power_off=False)

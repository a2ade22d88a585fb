"""Gives a VM a vPMEM, a vPMEMDisk or a plain disk, and takes it away again."""

import re
from typing import Any

from pmemdash.hosts.inventory import Attachment, DeviceSpec
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.esxi import specs, tasks
from pmemdash_workers.hypervisors.esxi.hardware import MIB
from pmemdash_workers.hypervisors.esxi.host import Host
from pmemdash_workers.hypervisors.esxi.machines import Machine, datastore_in, kind_of
from pmemdash_workers.hypervisors.esxi.notes import Note, note_key, read_notes
from pmemdash_workers.hypervisors.esxi.policy import pmem_policy_id

_NAMES = {"nvdimm": "a vPMEM device", "pmem_disk": "a vPMEMDisk", "disk": "a disk"}
_NVDIMM_FROM_VERSION = 14
_MOST_NVDIMMS = 64


def attach(host: Host, vm: Machine, spec: DeviceSpec, instance_id: str) -> Attachment:
    doing = f"give {vm.name} {_NAMES[spec.kind]}"
    note = _own_note(vm, spec.token, instance_id)
    if note is not None and note.device(vm) is None:  # someone has removed it
        vm, note = detach(host, vm, spec.token, instance_id), None
    datastore = spec.datastore or datastore_in(vm.home) or ""
    if note is None:
        _check(host, vm, spec, datastore, doing)
        policy_id = pmem_policy_id(host.session) if spec.kind != "disk" and host.session.is_vcenter else None
        request = specs.attach_spec(vm, spec, instance_id, datastore=datastore, policy_id=policy_id)
        vm = _reconfigure(host, vm, request, doing)
        note = _own_note(vm, spec.token, instance_id)
    device = note.device(vm) if note else None
    if note is None or device is None:
        message = f"vSphere reported success, and {vm.name} does not show the new device."
        raise HostError("device_missing", message, "Look at the VM's settings in vSphere.")
    described = vm.describe_device(device, fake_pmem=host.fake_pmem)
    if note.identity is None:
        # vSphere can put a vPMEMDisk on ordinary storage with no error.
        if described.kind != spec.kind or (spec.kind == "disk" and described.datastore != datastore):
            detach(host, vm, spec.token, instance_id)
            message = f"Cannot {doing}: vSphere made {_NAMES[described.kind]} on {described.datastore} instead."
            raise HostError("wrong_backing", message, "It has been removed again. Check the VM's storage policy.")
        _reconfigure(host, vm, specs.identity_spec(vm, spec.token, note, device), doing)
    return Attachment(spec=spec, device=described, serial=_serial(device))


def detach(host: Host, vm: Machine, token: str, instance_id: str) -> Machine:
    if _own_note(vm, token, instance_id) is None:
        return vm
    doing = f"take a device from {vm.name}"
    _require_off(vm, doing)
    return _reconfigure(host, vm, specs.detach_spec(vm, token), doing)


def _own_note(vm: Machine, token: str, instance_id: str) -> Note | None:
    note = read_notes(vm).get(note_key(token))
    return note if note and note.instance == instance_id else None


def _reconfigure(host: Host, vm: Machine, request: Any, doing: str) -> Machine:
    tasks.run_task(host.session, lambda: vm.ref.ReconfigVM_Task(request), doing, tasks.COPYING_S)
    return host.read_machine(vm.ref)


def _serial(device: Any) -> str | None:
    """A SCSI disk's WWN is its UUID. NVMe rearranges the first half, so the second is what both show."""
    return re.sub(r"[^0-9a-f]", "", (getattr(device.backing, "uuid", None) or "").lower())[16:] or None


def _require_off(vm: Machine, doing: str) -> None:
    if vm.power != "off":
        raise HostError("vm_not_off", f"Cannot {doing}: it is {vm.power}.", "Power it off first.")


def _check(host: Host, vm: Machine, spec: DeviceSpec, datastore: str, doing: str) -> None:
    host.require("change_vms", doing)
    _require_off(vm, doing)
    if spec.size_bytes <= 0 or spec.size_bytes % MIB:
        raise HostError("bad_size", f"Cannot {doing} of {spec.size_bytes} bytes.", "Give a whole number of MiB.")
    if spec.kind == "disk":
        place, free = datastore, host.ordinary_datastore(datastore)["summary"].freeSpace
    else:
        host.require("pmem", doing)
        place, free = f"the PMEM of {host.name}", host.hardware.pmem.free_bytes
        if spec.datastore and not any((s.name, s["summary"].type) == (spec.datastore, "PMEM") for s in host.datastores):
            message = f"Cannot {doing} on {spec.datastore}: ESXi keeps those only on the host's PMEM datastore."
            raise HostError("no_datastore", message, "Leave the datastore out.")
    if spec.kind == "nvdimm" and vm.version < _NVDIMM_FROM_VERSION:
        message = f"Cannot {doing}: that needs hardware version {_NVDIMM_FROM_VERSION}, and it has {vm.version}."
        raise HostError("hardware_too_old", message, "Upgrade its compatibility in vSphere, or use a vPMEMDisk.")
    if spec.kind == "nvdimm" and sum(kind_of(device) == "nvdimm" for device in vm.storage) >= _MOST_NVDIMMS:
        raise HostError("no_free_slot", f"Cannot {doing}: it has {_MOST_NVDIMMS}, which is the limit.", "Remove one.")
    if free is not None and spec.size_bytes > free:
        message = f"Cannot {doing} of {spec.size_bytes // MIB} MiB: {place} has {free // MIB} MiB free."
        raise HostError("no_capacity", message, "Ask for less, or make room. VMs that are off keep their share.")

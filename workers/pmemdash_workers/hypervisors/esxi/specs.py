"""The specs that are sent to vSphere to clone a VM and to add or remove a device. Pure."""

from collections.abc import Mapping
from typing import Any, Literal

from pmemdash.hosts.inventory import DeviceSpec
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.base import CloneSpec
from pmemdash_workers.hypervisors.esxi.hardware import MIB
from pmemdash_workers.hypervisors.esxi.machines import CLONED_DEVICES, MARK, NUMA_NODES, Machine, kind_of
from pmemdash_workers.hypervisors.esxi.notes import Note, identity_of, note_key, read_notes
from pmemdash_workers.hypervisors.esxi.sdk import vim

ENABLE_UUID = "disk.EnableUUID"  # without it the guest sees no serial number
_NVME_FROM_VERSION = 13
_UNITS = {"nvme": range(15), "scsi": [unit for unit in range(16) if unit != 7]}  # 7 is a SCSI controller's own
_BUS_NUMBERS = range(4)
_NEW_CONTROLLER, _NEW_DEVICE = -101, -102

_devices = vim.vm.device


def _options(values: Mapping[str, str]) -> list[Any]:
    """An empty value removes its key."""
    return [vim.option.OptionValue(key=key, value=value) for key, value in values.items()]


def _reconfigure(vm: Machine, changes: list[Any], options: Mapping[str, str]) -> Any:
    # With changeVersion, vSphere refuses it if the VM has changed since it was read.
    version = vm.found["config.changeVersion"]
    return vim.vm.ConfigSpec(changeVersion=version, deviceChange=changes, extraConfig=_options(options))


def clone_spec(spec: CloneSpec, template: Machine, instance_id: str, *, host: Any, pool: Any, datastore: Any) -> Any:
    options = {
        MARK: f"{spec.vm_id.lower()} {instance_id}",
        CLONED_DEVICES: " ".join(str(device.key) for device in template.storage),
    }
    if spec.numa_node is not None:
        options[NUMA_NODES] = str(spec.numa_node)
    config = vim.vm.ConfigSpec(instanceUuid=spec.vm_id, numCPUs=spec.vcpus, extraConfig=_options(options))
    if spec.vcpus and spec.vcpus % (template.hardware.numCoresPerSocket or 1):
        config.numCoresPerSocket = 1  # it must divide the number of vCPUs
    if spec.memory_bytes:
        config.memoryMB = spec.memory_bytes // MIB
    location = vim.vm.RelocateSpec(host=host, pool=pool, datastore=datastore)
    return vim.vm.CloneSpec(location=location, config=config, powerOn=False, template=False)


def attach_spec(vm: Machine, spec: DeviceSpec, instance_id: str, *, datastore: str, policy_id: str | None) -> Any:
    """`datastore` is for a plain disk. `policy_id` is for PMEM, and None without vCenter."""
    bus, bus_number, unit = _free_place(vm, spec)
    controller = next((one for one in vm.controllers(bus) if one.busNumber == bus_number), None)
    earlier = read_notes(vm).values()
    note = Note(
        instance=instance_id,
        vm=vm.id,
        bus=bus,
        bus_number=bus_number,
        unit=unit,
        other_keys=[device.key for device in vm.storage if bus == kind_of(device)],
        size_bytes=spec.size_bytes,
        # What several devices need is noted with each, so that whichever goes last undoes it.
        added_controller=controller is None
        or any(one.added_controller and (one.bus, one.bus_number) == (bus, bus_number) for one in earlier),
    )
    changes, options = [], {}
    if controller is None:
        controller = _new_controller(bus, bus_number)
        changes.append(_devices.VirtualDeviceSpec(operation="add", device=controller))
    if bus != "nvdimm":
        note.enable_uuid_was = next((one.enable_uuid_was for one in earlier if one.enable_uuid_was is not None), None)
        if vm.option(ENABLE_UUID).lower() not in ("true", "1"):
            note.enable_uuid_was, options[ENABLE_UUID] = vm.option(ENABLE_UUID), "TRUE"
    device = _new_device(spec, datastore)
    device.key, device.controllerKey, device.unitNumber = _NEW_DEVICE, controller.key, unit
    profile = [vim.vm.DefinedProfileSpec(profileId=policy_id)] if policy_id else []
    changes.append(_devices.VirtualDeviceSpec(operation="add", fileOperation="create", device=device, profile=profile))
    return _reconfigure(vm, changes, options | {note_key(spec.token): note.model_dump_json()})


def _free_place(vm: Machine, spec: DeviceSpec) -> tuple[Literal["nvdimm", "nvme", "scsi"], int, int | None]:
    if spec.kind == "nvdimm":
        return "nvdimm", next((one.busNumber for one in vm.controllers("nvdimm")), 0), None
    # Both kinds of disk get the same kind of controller, so that comparing them compares their storage.
    bus: Literal["nvme", "scsi"] = "nvme" if vm.version >= _NVME_FROM_VERSION else "scsi"
    present = {one.busNumber: one for one in vm.controllers(bus)}
    for number in sorted(_BUS_NUMBERS, key=lambda number: number not in present):
        taken = {device.unitNumber for device in vm.devices_on(present[number])} if number in present else set()
        if free := [unit for unit in _UNITS[bus] if unit not in taken]:
            return bus, number, free[0]
    raise HostError("no_free_slot", f"{vm.name} has no room for another disk on its controllers.", "Remove a disk.")


def _new_controller(bus: str, number: int) -> Any:
    if bus == "scsi":
        return _devices.ParaVirtualSCSIController(key=_NEW_CONTROLLER, busNumber=number, sharedBus="noSharing")
    kind = _devices.VirtualNVDIMMController if bus == "nvdimm" else _devices.VirtualNVMEController
    return kind(key=_NEW_CONTROLLER, busNumber=number)


def _new_device(spec: DeviceSpec, datastore: str) -> Any:
    if spec.kind == "nvdimm":
        backing = _devices.VirtualNVDIMM.BackingInfo(fileName="")
        return _devices.VirtualNVDIMM(capacityInMB=spec.size_bytes // MIB, backing=backing)
    if spec.kind == "pmem_disk":
        backing = _devices.VirtualDisk.LocalPMemBackingInfo(fileName="", diskMode="persistent")
    else:
        # Zeroed beforehand, or a benchmark's first writes would measure the zeroing. vSphere names the file.
        backing = _devices.VirtualDisk.FlatVer2BackingInfo(
            fileName=f"[{datastore}]", diskMode="persistent", thinProvisioned=False, eagerlyScrub=True
        )
    return _devices.VirtualDisk(capacityInKB=spec.size_bytes // 1024, capacityInBytes=spec.size_bytes, backing=backing)


def identity_spec(vm: Machine, token: str, note: Note, device: Any) -> Any:
    known = note.model_copy(update={"identity": identity_of(device)})
    return _reconfigure(vm, [], {note_key(token): known.model_dump_json()})


def options_spec(vm: Machine, options: Mapping[str, str]) -> Any:
    return _reconfigure(vm, [], options)


def detach_spec(vm: Machine, token: str) -> Any:
    others = read_notes(vm)
    note = others.pop(note_key(token))
    device, controller = note.device(vm), note.controller(vm)
    changes, options = [], {note_key(token): ""}
    if device is not None:
        changes.append(_devices.VirtualDeviceSpec(operation="remove", fileOperation="destroy", device=device))
    if note.added_controller and controller is not None and all(one is device for one in vm.devices_on(controller)):
        changes.append(_devices.VirtualDeviceSpec(operation="remove", device=controller))
    if note.enable_uuid_was is not None and all(other.enable_uuid_was is None for other in others.values()):
        options[ENABLE_UUID] = note.enable_uuid_was
    return _reconfigure(vm, changes, options)

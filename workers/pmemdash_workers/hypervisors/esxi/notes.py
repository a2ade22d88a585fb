"""What pmemdash notes in a VM's extraConfig about each device that it adds, to find it again and to undo it. Pure."""

from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from pmemdash_workers.hypervisors.esxi.machines import CLONED_DEVICES, Machine, file_of, kind_of, size_of

_PREFIX = "pmemdash.device."


class Note(BaseModel):
    """It is written in the task that adds the device, before vSphere has named that. `identity` follows at once."""

    instance: str
    vm: str  # a copy of the VM has the note too, and it means nothing there
    bus: Literal["nvdimm", "nvme", "scsi"]
    bus_number: int
    unit: int | None = None  # of a disk
    other_keys: list[int] = []  # of the NVDIMMs that were there before
    size_bytes: int
    added_controller: bool
    enable_uuid_was: str | None = None  # None if pmemdash did not change it; empty if it was unset
    identity: str | None = None

    def controller(self, vm: Machine) -> Any:
        return next((one for one in vm.controllers(self.bus) if one.busNumber == self.bus_number), None)

    def device(self, vm: Machine) -> Any:
        """None if it is gone, even if another has taken its place."""
        if self.identity is not None:
            return next((device for device in vm.storage if identity_of(device) == self.identity), None)
        controller = self.controller(vm)
        fitting = [
            device
            for device in vm.storage
            if controller is not None
            and (device.controllerKey, size_of(device)) == (controller.key, self.size_bytes)
            and (device.key not in self.other_keys if self.bus == "nvdimm" else device.unitNumber == self.unit)
        ]
        return fitting[0] if len(fitting) == 1 else None


def identity_of(device: Any) -> str:
    """It outlasts a move to another datastore. The key is in it because a copy of a disk can have the same UUID."""
    return f"{device.key} {getattr(device.backing, 'uuid', None) or file_of(device).rpartition('/')[2]}"


def note_key(token: str) -> str:
    return _PREFIX + token.lower()


def token_in(key: str) -> str:
    return key.removeprefix(_PREFIX)


def read_notes(vm: Machine) -> dict[str, Note]:
    """By their keys, of any pmemdash instance."""
    notes = {}
    for key, text in vm.options.items():
        with suppress(ValidationError):
            if key.startswith(_PREFIX) and (note := Note.model_validate_json(text)).vm == vm.id:
                notes[key] = note
    return notes


def foreign_storage(vm: Machine, instance_id: str) -> list[Any]:
    """The disks and NVDIMMs of a VM made by pmemdash that were neither cloned with it nor attached by this instance."""
    attached = [note.device(vm) for note in read_notes(vm).values() if note.instance == instance_id]
    own_keys = {device.key for device in attached if device is not None}
    for device in vm.storage:
        in_place = kind_of(device) != "disk" or file_of(device).startswith(vm.home)
        if in_place and str(device.key) in vm.option(CLONED_DEVICES).split():
            own_keys.add(device.key)
    return [device for device in vm.storage if device.key not in own_keys]

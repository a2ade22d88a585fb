"""How a VM was when it set off. vSphere forgets that, so it is noted in the VM's extraConfig, which moves with it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, ValidationError

from pmemdash.metrics.migrations import Sourced
from pmemdash.metrics.records import Finding
from pmemdash_workers.hypervisors.esxi.hardware import MIB
from pmemdash_workers.hypervisors.esxi.machines import Machine, datastore_in, file_of, kind_of, size_of
from pmemdash_workers.hypervisors.esxi.notes import Note, identity_of, read_notes, token_in
from pmemdash_workers.hypervisors.esxi.vmotion.plan import Plan, is_thin

KEY = "pmemdash.migration"


class Departure(BaseModel):
    token: str
    noted_at: float  # on vCenter's clock, before the task was asked for
    clock_offset_s: float  # vCenter's; kept, so that every worker tells the same times
    pmem_disks: list[int]  # devices go by their keys, which a move keeps
    copied_disks: dict[int, str]  # the datastore that each is to reach
    noted_devices: dict[str, int]  # by the token of pmemdash's note on each

    @classmethod
    def of(cls, vm: Machine, token: str) -> "Departure | None":
        with suppress(ValidationError):
            if (departure := cls.model_validate_json(vm.option(KEY))).token == token:
                return departure
        return None

    def misplaced(self, vm: Machine) -> Iterator[Finding]:
        for device in vm.storage:
            store = datastore_in(file_of(device))
            if device.key in self.pmem_disks and kind_of(device) != "pmem_disk":
                message = (
                    f"The vPMEMDisk of {vm.name} (device {device.key}) has landed on {store}, which is not PMEM. What "
                    "was measured after the move is that storage. In vSphere, give the disk the PMem policy again."
                )
                yield Finding("migration_wrong_backing", "error", message)
            elif (wanted := self.copied_disks.get(device.key, store)) != store:
                message = f"A disk of {vm.name} (device {device.key}) has landed on {store} instead of {wanted}."
                yield Finding("migration_wrong_backing", "error", message)

    def stale_notes(self, vm: Machine) -> Iterator[tuple[str, Note, Any]]:
        """Those of devices that the move has given another file or UUID, each with its token and its device."""
        devices = {device.key: device for device in vm.storage}
        for key, note in read_notes(vm).items():
            device = devices.get(self.noted_devices.get(token_in(key)))
            if device is not None and size_of(device) == note.size_bytes and note.identity != identity_of(device):
                yield token_in(key), note, device


def describe_departure(vm: Machine, plan: Plan, token: str, noted_at: float, clock_offset_s: float) -> Departure:
    noted = {token_in(key): note.device(vm) for key, note in read_notes(vm).items()}
    return Departure(
        token=token,
        noted_at=noted_at,
        clock_offset_s=clock_offset_s,
        pmem_disks=[device.key for device in vm.storage if kind_of(device) == "pmem_disk"],
        copied_disks={disk.key: plan.store.name for disk in plan.copied_disks} if plan.store else {},
        noted_devices={name: device.key for name, device in noted.items() if device is not None},
    )


def sizes_moved(vm: Machine, departure: Departure | None) -> dict[str, Sourced]:
    figures = {"ram_moved": Sourced(vm.hardware.memoryMB * MIB, "the size of the VM's memory")}
    if departure is None:
        return figures
    pmem = sum(size_of(device) for device in vm.storage if kind_of(device) == "nvdimm")
    # A vPMEMDisk moves as a disk.
    copied = [disk for disk in vm.storage if disk.key in (*departure.copied_disks, *departure.pmem_disks)]
    thin = any(is_thin(disk) for disk in copied if disk.key in departure.copied_disks)
    origin = "the size of the disks that changed datastore" + ("; a thin disk may hold less" if thin else "")
    return figures | {
        "pmem_moved": Sourced(pmem, "the size of the VM's NVDIMMs"),
        "disk_moved": Sourced(sum(map(size_of, copied)), origin, approximate=thin),
    }

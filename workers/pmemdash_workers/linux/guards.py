"""Decides whether a raw device may be written. Whatever cannot be seen counts against it."""

import re

from pmemdash_workers.linux.contents import Contents
from pmemdash_workers.linux.survey import ND, Device


def _pmem_name(device: Device) -> str | None:
    read = device.survey.read
    if uuid := read(f"{ND}/{device.claim}/uuid"):
        return f"namespace {uuid}"
    # A raw namespace without labels has no UUID. It is a whole NVDIMM, or a range of addresses.
    dimm = read(f"{ND}/{device.region}/mapping0").partition(",")[0]
    if serial := read(f"{ND}/{dimm}/nfit/id"):
        return f"NVDIMM {serial}"
    return f"memory at {address}" if (address := device["device/resource"]) else None


def _name(device: Device, backing: str | None = None) -> str | None:
    if device.disk != device:
        disk = _name(device.disk, backing)
        return disk and f"{disk} from sector {device['start']}"
    if device.region:
        return _pmem_name(device)
    if not device.is_block:
        return f"memory at {address}" if (address := device["resource"]) else None
    if device.backing_file:
        return backing and f"file {device.backing_file} {backing} from byte {device['loop/offset']}"
    if re.fullmatch(r"z?ram\d+", device.name):  # its number is given, not found, and it has nothing else
        return f"RAM disk {device.name}"
    return next(filter(None, (device["dm/uuid"], device["md/uuid"], *device.serials)), None)


def identity_of(device: Device, contents: Contents) -> str | None:
    """It outlasts a reboot that gives the device another name."""
    name = _name(device, contents.backing)
    return f"{name}, {device.size_bytes} bytes" if name else None


def _first_identity_of(device: Device) -> str | None:
    """The form in which earlier releases pinned DAX devices."""
    uuid = device.survey.read(f"{ND}/{device.place.split('/')[-2]}/uuid")
    return None if device.is_block else f"{device.place} {device.size_bytes} {uuid}".strip()


def _use_of(device: Device) -> str | None:
    survey = device.survey
    if mounts := device.mounts:
        return f"is mounted at {mounts[0].folder}"
    if device.path in survey.swaps:
        return "is in use as swap"
    loops = [one for one in survey.devices.values() if one.backing_file == device.path]
    if holders := device.stacked("holders") + loops:
        return f"is held by {', '.join(one['dm/name'] or one.name for one in holders)}"
    return None


def _use_around(device: Device) -> str | None:
    if use := _use_of(device):
        return use
    for partition in device.partitions:
        if use := _use_of(partition):
            return f"has the partition {partition.path}, which {use}"
    if device.disk != device and (use := _use_of(device.disk)):
        return f"is part of {device.disk.path}, which {use}"
    return None


def _contents_problem(device: Device, contents: Contents) -> str | None:
    if contents.unseen:
        return f"cannot be checked for data ({contents.unseen})"
    if contents.signatures:
        return f"holds {' and '.join(map(str, contents.signatures))}"
    if outer := [one for one in contents.outer if not one.is_table]:
        return f"is part of {device.disk.path}, which holds {outer[0]}"
    if device.partitions and not contents.false_table:
        return f"has partitions ({', '.join(one.name for one in device.partitions)})"
    if contents.users:
        return f"is open in {', '.join(f'{program} (process {pid})' for pid, program in contents.users.items())}"
    if contents.unclaimed:
        return f"cannot be opened exclusively ({contents.unclaimed})"
    return None


def why_not_blank(device: Device, contents: Contents) -> str | None:
    """The rest of a sentence that begins with the device."""
    if device["ro"] == "1":
        return "is read-only"
    if "DRIVER=kmem" in device["uevent"]:
        return "is in use as system RAM"
    if contents.unclaimed and "busy" in contents.unclaimed and not _use_around(device):
        return "is in use, perhaps mounted in a container: the kernel refuses to open it exclusively"
    return _use_around(device) or _contents_problem(device, contents)


def why_not_writable(device: Device, contents: Contents, pinned_identity: str | None) -> str | None:
    identity = identity_of(device, contents)
    if pinned_identity and identity and pinned_identity not in (identity, _first_identity_of(device)):
        return (
            f"is no longer the device that was allowed (it was {pinned_identity}, and is {identity}); "
            "remove the volume and allow it again"
        )
    nameless = "has no serial number, WWN or UUID, so it cannot be told from another device that takes its name"
    return why_not_blank(device, contents) or (None if identity else nameless)

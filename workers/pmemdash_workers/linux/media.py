"""Works out what a volume is made of, through partitions, device-mapper, RAID and loop devices."""

import re
from typing import Any

from pmemdash_workers.linux.survey import Device, Mount

_FILESYSTEMS = {
    **dict.fromkeys(("tmpfs", "ramfs", "hugetlbfs", "devtmpfs"), "ram"),
    **dict.fromkeys(("nfs", "nfs4", "cifs", "smb3", "ceph", "lustre", "fuse.glusterfs", "fuse.sshfs"), "network"),
    **dict.fromkeys(("9p", "virtiofs"), "virtual"),
}
_KERNEL_NAMES = {"pmem": "pmem", "z?ram": "ram", "nbd|rbd": "network", "x?vd": "virtual"}
_VIRTUAL_MODEL = re.compile(r"qemu|vmware|vbox|virtual|google|nvme_card|elastic block", re.IGNORECASE)
_FABRIC = re.compile(r"/rport-|/session\d|/nvme-fabrics/")  # Fibre Channel, iSCSI, NVMe over fabrics
_POSING_AS_PMEM = re.compile(r"/e820_pmem/|/virtio\d+/|/nfit_test")  # the first is memmap=

Leaf = Device | Mount


def _leaves(device: Device, depth: int = 0) -> list[Leaf]:
    disk, survey = device.disk, device.survey
    below = [one for one in disk.stacked("slaves") if one["hidden"] != "1"]
    if disk.backing_file and (mount := survey.mount_of(disk.backing_file)):
        if (holder := survey.device_of(mount)) is None:
            return [mount]
        below = [holder]
    if not below or depth > 8:  # a loop device can be mounted over the folder that holds its own file
        return [disk]
    return [leaf for one in below for leaf in _leaves(one, depth + 1)]


def filesystem_medium(filesystem: str) -> str | None:
    return _FILESYSTEMS.get(filesystem)


def _model(device: Device) -> str | None:
    vendor = device["device/vendor"]
    named = vendor and vendor != "ATA" and not vendor.startswith("0x")
    return f"{vendor if named else ''} {device['device/model']}".strip() or None


def _medium(leaf: Leaf) -> str | None:
    if isinstance(leaf, Mount):
        return filesystem_medium(leaf.filesystem)
    if not leaf.is_block:
        return "pmem" if leaf.region else None  # or else CXL memory, or RAM that the firmware set aside
    if medium := next((medium for name, medium in _KERNEL_NAMES.items() if re.match(name, leaf.name)), None):
        return medium
    if _FABRIC.search(leaf.place):
        return "san"
    if _VIRTUAL_MODEL.search(_model(leaf) or ""):
        return "virtual"
    if leaf.name.startswith("nvme"):
        return "nvme"
    return None if "/virtual/" in leaf.place else {"0": "ssd", "1": "hdd"}.get(leaf["queue/rotational"])


def _agreed(values: list[Any]) -> Any:
    return values[0] if len(set(values)) == 1 else None


def describe(device: Device) -> dict[str, Any]:
    """Fields of VolumeFacts. What the devices below it disagree on stays unknown."""
    leaves = _leaves(device)
    disks = [leaf for leaf in leaves if isinstance(leaf, Device)]
    node = _agreed([device.survey.said.get(f"node.{disk.name}") for disk in disks])
    return {
        "device": device.name if device.is_block else None,
        "device_model": ", ".join(sorted({model for disk in disks if (model := _model(disk))})) or None,
        "medium": _agreed([_medium(leaf) for leaf in leaves]),
        "emulated": any(disk.region and _POSING_AS_PMEM.search(disk.place) for disk in disks),
        "numa_node": None if node in (None, "-1") else int(node),
        "io_statistics": {"0": False, "1": True}.get(device.disk["queue/iostats"]) if device.is_block else False,
    }

"""How Linux block devices relate to each other, to judge by their names."""

import re
from collections.abc import Collection, Sequence

from pmemdash.metrics.records import Layer

_LETTERED = r"(?:s|v|xv|h)d[a-z]{1,4}|dasd[a-z]{1,4}|fio[a-z]|rssd[a-z]{1,2}|scini[a-z]{1,3}|ubd[a-z]"
_NUMBERED = (
    r"nvme\d+n\d+|pmem\d+(?:\.\d+)?[sm]?|mmcblk\d+(?:boot\d)?|cciss[/!]c\d+d\d+|etherd[/!]e\d+\.\d+"
    r"|(?:sr|scd|fd|rbd|nbd|z?ram|nullb|skd|ublkb|mtdblock|ndblk)\d+"
)
_PERSISTENT = r"(?:ata|scsi|wwn|nvme|virtio|usb|pci|pmem|google|ip|fc)-\S+"  # from iostat -j
_DISK = re.compile(f"{_LETTERED}|{_NUMBERED}|{_PERSISTENT}")
_PARTITION = re.compile(rf"({_LETTERED})\d+|({_NUMBERED}|md\d+|loop\d+)p\d+|({_PERSISTENT})-part\d+")
_NVME_PATH = re.compile(r"(nvme\d+)c\d+(n\d+)")
_RAID = re.compile(r"md[\d_]\w*")
_STACKED = re.compile(r"(?:md|loop|drbd|bcache|zd|emcpower|mpath|VxVM|VxDMP|asm|3[0-9a-f]{16})\S*|\S+-\S+")


def is_known(name: str) -> bool:
    return any(kind.fullmatch(name) for kind in (_DISK, _PARTITION, _NVME_PATH, _STACKED))


def find_layers(names: Sequence[str], groups: Collection[str] = ()) -> dict[str, Layer]:
    """The layer of each device in one report. A device is `whole` when nothing beside it has the same I/O."""
    present = set(names)
    layers: dict[str, Layer] = {}
    for name in names:
        if name in groups:
            layers[name] = "total"
        elif parent := disk_of(name):
            layers[name] = "slice" if parent in present else "whole" if _DISK.fullmatch(parent) else "stacked"
        else:
            layers[name] = "whole" if _DISK.fullmatch(name) else "stacked"
    if "whole" not in layers.values():  # the disks were left out, so the lowest devices shown stand for them
        stacked = [name for name in names if layers[name] == "stacked"]
        lowest = [name for name in stacked if _RAID.fullmatch(name)] or stacked or names
        layers.update(dict.fromkeys(lowest, "whole"))
    return layers


def disk_of(name: str) -> str | None:
    """The device that a partition or an NVMe path belongs to."""
    match = _PARTITION.fullmatch(name) or _NVME_PATH.fullmatch(name)
    return "".join(part for part in match.groups() if part) if match else None

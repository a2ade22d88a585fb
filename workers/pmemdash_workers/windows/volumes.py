"""Reads the facts of a Windows target's volumes. The numbers are those of MSFT_Disk and MSFT_PhysicalDisk."""

import base64
import re
from typing import Any

from pmemdash.workloads.facts import VolumeFacts
from pmemdash_workers.transports.ssh_connection import Login
from pmemdash_workers.windows.scripts import call
from pmemdash_workers.windows.signatures import END_BYTES, find_signature

_DEVICE = re.compile(r"\\\\\.\\PhysicalDrive(0|[1-9][0-9]{0,3})", re.IGNORECASE)
_BY_BUS = {6: "san", 9: "san", 14: "virtual", 15: "virtual", 17: "nvme", 18: "pmem"}
_BY_MEDIA = {3: "hdd", 4: "ssd", 5: "pmem"}
_VIRTUAL = re.compile(r"virtual|vmware|qemu|virtio", re.IGNORECASE)
_IN_A_POOL = 2  # among the reasons why a disk cannot join one

Seen = dict[str, Any]


def probe_directory(login: Login, path: str) -> VolumeFacts:
    if path.startswith(("\\\\", "//")):
        return VolumeFacts(problem=f"{path} is not on a local drive, so a junction cannot lead to it")
    seen = call(login, "Read-Directory", path=path, doing=f"look at {path}")
    if "problem" in seen:
        return VolumeFacts(problem=seen["problem"])
    # fsutil's words are translated. Its lines with a colon are the volume's name and numbers; the rest are its flags.
    dax = any("DAX" in line and ":" not in line for line in seen["flags"].splitlines())
    volume = {"filesystem": (seen["filesystem"] or "").lower() or None, "free_bytes": seen["free_bytes"], "dax": dax}
    return VolumeFacts.model_validate(_describe(seen["disk"] or {}) | volume)


def probe_device(login: Login, path: str, pinned_identity: str | None) -> VolumeFacts:
    if not (match := _DEVICE.fullmatch(path)):
        return VolumeFacts(problem=rf"{path} is not a disk such as \\.\PhysicalDrive2")
    seen = call(login, "Read-Device", number=int(match[1]), end_bytes=END_BYTES, doing=f"look at {path}")
    facts = VolumeFacts.model_validate(_describe(seen))
    if disk := seen["disk"]:
        names = [name for key in ("UniqueId", "SerialNumber") if (name := _text(disk[key]))]
        facts.identity = " ".join([*names, str(disk["Size"])]) if names else None
        facts.free_bytes = disk["Size"]
    if pinned_identity and facts.identity and facts.identity != pinned_identity:
        facts.problem = f"{path} is no longer the device that was allowed; remove the volume and allow it again"
    elif obstacle := _in_use(seen) or _holds_data(seen):
        facts.problem = f"{path} {obstacle}"
    elif facts.identity is None:
        facts.problem = f"{path} has no serial number or id that would tell it from another disk"
    return facts


def _text(value: str | None) -> str:
    return (value or "").replace("\0", "").strip()


def _describe(seen: Seen) -> Seen:
    if not (disk := seen.get("disk")):
        return {}
    model = _text(disk["FriendlyName"])
    medium = _BY_BUS.get(disk["BusType"]) or _BY_MEDIA.get((seen["physical"] or {}).get("MediaType", 0))
    # perfmon names a disk by its number and drive letters: `1 F: G:`.
    instances = [name for name in seen["instances"] if name.split(" ")[0] == str(disk["Number"])]
    return {
        "device": instances[0] if instances else None,
        "device_model": model or None,
        "medium": "virtual" if medium != "pmem" and _VIRTUAL.search(model) else medium,
        "io_statistics": bool(instances),
    }


def _in_use(seen: Seen) -> str | None:
    disk = seen["disk"]
    if _IN_A_POOL in ((seen["physical"] or {}).get("CannotPoolReason") or []):
        return "is in a storage pool"
    if not disk:
        return "does not exist, or Windows uses it as a part of another disk"
    obstacles = (
        (disk["IsBoot"] or disk["IsSystem"] or disk["BootFromDisk"], "is a boot or system disk"),
        (disk["IsClustered"], "belongs to a cluster"),
        (disk["NumberOfPartitions"], "has partitions"),
        (disk["PartitionStyle"], "has a partition table"),
        (disk["IsOffline"], "is offline, so another machine may be using it"),
        (disk["IsReadOnly"], "is read-only"),
    )
    return next((words for applies, words in obstacles if applies), None)


def _holds_data(seen: Seen) -> str | None:
    if "unreadable" in seen:
        return f"cannot be read, so it may hold data ({seen['unreadable'].rstrip('.')})"
    found = find_signature(base64.b64decode(seen["head"]), base64.b64decode(seen["tail"]))
    return found and f"holds {found}"

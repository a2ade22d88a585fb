"""What lies under a path on the host. Nothing is written there."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from pmemdash_workers.hypervisors.kvm.shell import HostShell

Medium = Literal["pmem", "nvme", "san", "ssd", "hdd", "network", "ram"]

_BY_FILESYSTEM: dict[str, Medium] = {
    **dict.fromkeys(("tmpfs", "ramfs", "hugetlbfs"), "ram"),
    **dict.fromkeys(("nfs", "nfs4", "cifs", "smb3", "ceph", "fuse.glusterfs"), "network"),
}
_CLUSTERED = ("gfs2", "ocfs2")


@dataclass(frozen=True)
class Ground:
    medium: Medium | None = None
    dax: bool = False  # mapping it reaches the medium itself, and not the host's page cache
    shared: bool = False


def find_grounds(shell: HostShell, paths: Iterable[str]) -> dict[str, Ground]:
    paths = set(paths)
    query = ("findmnt", "--json", "--nofsroot", "--output", "SOURCE,FSTYPE,OPTIONS", "--target")
    found = shell.ask_all({path: (*query, path) for path in paths if not path.startswith("/dev/") or "/shm" in path})
    mounts = {path: json.loads(answer.text)["filesystems"][-1] for path, answer in found.items() if answer.text}
    sources = {path: mounts[path]["source"] or "" if path in mounts else path for path in paths}
    query = ("lsblk", "--json", "--list", "--inverse", "--output", "KNAME,TYPE,TRAN,ROTA")
    stacks = shell.ask_all({source: (*query, source) for source in sources.values() if source.startswith("/dev/")})
    return {
        path: read_ground(source, mounts.get(path, {}), stacks[source].text if source in stacks else "")
        for path, source in sources.items()
    }


def read_ground(source: str, mount: dict[str, str], lsblk: str) -> Ground:
    if source.startswith("/dev/dax"):
        return Ground("pmem", dax=True)
    filesystem = mount.get("fstype", "")
    disks = [each for each in json.loads(lsblk)["blockdevices"] if each["type"] == "disk"] if lsblk else []
    media = {_disk_medium(disk) for disk in disks}
    medium = _BY_FILESYSTEM.get(filesystem) or (media.pop() if len(media) == 1 else None)
    dax = bool({"dax", "dax=always"} & set(mount.get("options", "").split(",")))
    return Ground(medium, dax, shared=medium == "network" or filesystem in _CLUSTERED)


def _disk_medium(disk: dict[str, object]) -> Medium | None:
    name = str(disk["kname"])
    if name.startswith("pmem"):
        return "pmem"
    if name.startswith("nvme"):
        return "nvme"
    if name.startswith(("ram", "zram")):
        return "ram"
    if disk["tran"] in ("fc", "fcoe", "iscsi"):
        return "san"
    if name.startswith(("vd", "xvd")):  # the host is a VM itself, and cannot see
        return None
    return "hdd" if disk["rota"] in (True, "1") else "ssd"

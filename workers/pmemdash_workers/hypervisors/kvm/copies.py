"""Which of a VM's disks and NVDIMMs a migration copies, and where to. Nothing here changes a host.

A copy always has one of pmemdash's own names, and is always a new file. So it cannot be the original under another
path, and a VM that comes back does not write over the files that it left.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from pmemdash.hosts.inventory import VmDevice
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.kvm import files
from pmemdash_workers.hypervisors.kvm.domains import NVDIMMS, Domain
from pmemdash_workers.hypervisors.kvm.elements import Element, add, attribute, drop, ensure, size_of
from pmemdash_workers.hypervisors.kvm.host import Host
from pmemdash_workers.hypervisors.kvm.media import find_grounds
from pmemdash_workers.hypervisors.kvm.pools import Pool, choose_pool, require_room
from pmemdash_workers.hypervisors.kvm.shell import HostShell, virsh
from pmemdash_workers.hypervisors.kvm.vms import backing_of, describe
from pmemdash_workers.hypervisors.migrator import Move


@dataclass(frozen=True)
class Side:
    shell: HostShell
    host: Host


@dataclass(frozen=True)
class Copy:
    key: str  # the device, as the inventory names it
    kind: str
    size_bytes: int
    original: str
    original_is_ours: bool
    pool: str  # on the destination
    path: str


@dataclass(frozen=True)
class _Sight:
    """What a host sees at a path."""

    present: bool | None  # None if the SSH user may not look
    shared: bool
    identity: str  # the same on two hosts only if they share a kernel and the file


def plan_copies(move: Move, domain: Domain, source: Side, destination: Side, instance_id: str) -> list[Copy]:
    devices = {device.key: device for device in describe(source.shell, source.host, [domain])[0].devices}
    elements = [each for each in _storage(domain.current) if each.get("type") != "network"]
    paths = {path: each for each in elements if (path := backing_of(each, source.host.pools))}
    here, there = _look(source, list(paths)), _look(destination, list(paths))
    copies = []
    for path, element in paths.items():
        if not _must_copy(move, element, path, here[path], there[path]):
            continue
        device = devices.get(_key(element))
        size_bytes = size_of(element, "target/size") if element.tag == "memory" else device and device.size_bytes
        if device is None or not size_bytes:
            raise HostError("vm_not_movable", f"libvirt does not say how large {path} is.", "Detach it, or share it.")
        name = PurePosixPath(path).name
        ours = name.startswith(f"pmemdash-{instance_id}-{domain.id}-") and bool(files.role_of(name))
        if not ours:
            image_format = "raw" if attribute(element, "driver", "type") in (None, "raw") else "qcow2"
            name = files.file_name(instance_id, domain.id, f"copy_{device.key}", image_format)
        pool = _pool_for(device, destination.host, move.datastore)
        copies.append(Copy(device.key, device.kind, size_bytes, path, ours, pool.name, files.PoolFile(pool, name).path))
    _require_new(destination, copies)
    _require_room(destination.host.pools, copies)
    return copies


def point_at_copies(root: Element, copies: Sequence[Copy], pools: Sequence[Pool]) -> Element:
    """`pools` are the source's."""
    paths = {copy.original: copy.path for copy in copies}
    for element in _storage(root):
        if (path := paths.get(backing_of(element, pools) or "")) is None:
            continue
        if element.tag == "memory":
            ensure(ensure(element, "source"), "path").text = path
            continue
        drop(element, "source", "backingStore")  # a copy holds all that its original was based on
        element.set("type", "file")
        add(element, "source", file=path)
        ensure(element, "driver").set("type", path.rpartition(".")[2])
    return root


def _storage(root: Element) -> list[Element]:
    return root.findall("devices/disk") + root.findall(NVDIMMS)


def _key(element: Element) -> str:
    if element.tag == "memory":
        return f"nvdimm{attribute(element, 'address', 'slot')}"
    return attribute(element, "target", "dev") or ""


def _look(side: Side, paths: Sequence[str]) -> dict[str, _Sight]:
    stats = side.shell.ask_all(
        {path: ("stat", "-L", "-c", "%d %i %s", "--", path) for path in paths}
        | {"": ("cat", "/proc/sys/kernel/random/boot_id")}
    )
    volumes = side.shell.ask_all({path: virsh("vol-key", f"--vol={path}") for path in paths if not stats[path].ok})
    grounds = find_grounds(side.shell, side.host.survey, paths)
    return {
        path: _Sight(
            True if stats[path].ok or volumes[path].ok else False if "No such file" in stats[path].errors else None,
            grounds[path].shared,
            f"{stats[''].text} {stats[path].text}" if stats[path].ok else "",
        )
        for path in paths
    }


def _must_copy(move: Move, element: Element, path: str, here: _Sight, there: _Sight) -> bool:
    is_disk = element.tag == "disk"
    cannot_copy = is_disk and (element.find("readonly") is not None or element.find("shareable") is not None)
    if cannot_copy or (is_disk and move.storage == "shared"):
        if there.present is False:
            advice = "libvirt copies no read-only or shareable disk." if cannot_copy else "Or have storage copied."
            cause = f"The destination cannot see {path}."
            raise HostError("storage_not_shared", cause, f"Make it available there under the same path. {advice}")
        return False
    if there.present is not False and here.shared and there.shared:
        return not is_disk or move.storage == "copy"  # an NVDIMM is sent as memory, so it needs a file of its own
    same_file = bool(here.identity) and here.identity == there.identity  # libvirt would not count it as shared
    other_device = path.startswith("/dev/") and (not is_disk or move.storage == "copy")
    if there.present and not (same_file or other_device):
        raise _in_the_way(path, " If both hosts share that disk, ask for shared storage." if is_disk else "")
    return True


def _pool_for(device: VmDevice, host: Host, asked: str | None) -> Pool:
    if device.kind != "disk" and not device.emulated:
        real = [pool for pool in host.pools if pool.is_pmem_for(device.kind) and not pool.ground.emulated]
        if not (real and host.has_real_pmem):
            cause = f"{device.key} is on real PMEM, and the destination has no pool on real PMEM for it."
            raise HostError("no_pmem", cause, "Make a pool there, on a PMEM file system mounted with -o dax.")
        return max(real, key=lambda pool: (pool.name == asked, pool.name == device.datastore, pool.free_bytes))
    namesake = next((pool.name for pool in host.pools if pool.holds_files and pool.name == device.datastore), None)
    return choose_pool(host.pools, (asked or namesake) if device.kind == "disk" else (namesake or asked))


def _require_new(destination: Side, copies: Sequence[Copy]) -> None:
    for path, sight in _look(destination, [copy.path for copy in copies]).items():
        if sight.present:
            raise _in_the_way(path, " If its pool is shared, choose another pool.")


def _require_room(pools: Sequence[Pool], copies: Sequence[Copy]) -> None:
    needed: Counter[str] = Counter()
    for copy in copies:
        needed[copy.pool] += copy.size_bytes
    for pool in (pool for pool in pools if pool.name in needed):
        require_room(pool, needed[pool.name])


def _in_the_way(path: str, more: str) -> HostError:
    cause = f"The destination already has {path}, and pmemdash writes over no file."
    return HostError("file_in_the_way", cause, f"Move or remove it there, if it is an old copy.{more}")

"""Describes domains in the inventory's words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from pmemdash.hosts.inventory import Vm, VmDevice
from pmemdash_workers.hypervisors.kvm import domains, marks
from pmemdash_workers.hypervisors.kvm.domains import NVDIMMS, Domain
from pmemdash_workers.hypervisors.kvm.elements import Element, attribute, size_of
from pmemdash_workers.hypervisors.kvm.files import role_of
from pmemdash_workers.hypervisors.kvm.guests import find_addresses
from pmemdash_workers.hypervisors.kvm.host import Host
from pmemdash_workers.hypervisors.kvm.media import Ground, find_grounds
from pmemdash_workers.hypervisors.kvm.pools import Pool
from pmemdash_workers.hypervisors.kvm.shell import HostShell, fields, virsh


def backing_of(device: Element, pools: Sequence[Pool]) -> str | None:
    """Of a disk or an NVDIMM."""
    if (source := device.find("source")) is None:
        return None
    if folder := next((pool.path for pool in pools if pool.name == source.get("pool")), None):
        return f"{folder}/{source.get('volume')}"
    return source.findtext("path") or source.get("file") or source.get("dev") or source.get("name")


def _storage(root: Element) -> list[Element]:
    disks = [disk for disk in root.findall("devices/disk") if disk.get("device") in ("disk", "lun")]
    return disks + root.findall(NVDIMMS)


def _place(path: str) -> str:
    """A folder can be looked at by users who may not see the files in it."""
    return path if path.startswith("/dev/") else str(PurePosixPath(path).parent)


@dataclass(frozen=True)
class Surroundings:
    pools: Sequence[Pool]
    grounds: Mapping[str, Ground]
    has_real_pmem: bool

    def device(self, element: Element, disk_sizes: Mapping[str, int]) -> VmDevice:
        backing = backing_of(element, self.pools)
        place = _place(backing or "")
        ground = self.grounds.get(place, Ground())
        real = ground.medium == "pmem" and not ground.emulated and self.has_real_pmem
        datastore = next((pool.name for pool in self.pools if pool.path == place), None)
        if element.tag == "memory":
            return VmDevice(
                key=f"nvdimm{attribute(element, 'address', 'slot')}",
                kind="nvdimm",
                size_bytes=size_of(element, "target/size") - size_of(element, "target/label/size"),
                datastore=datastore,
                backing=backing,
                emulated=not (real and ground.dax),
            )
        key = attribute(element, "target", "dev") or ""
        as_pmem = ground.medium == "pmem" or role_of(backing or "").startswith("pmem_disk-")
        return VmDevice(
            key=key,
            kind="pmem_disk" if as_pmem else "disk",
            size_bytes=disk_sizes.get(key),
            bus=attribute(element, "target", "bus"),
            datastore=datastore,
            backing=backing,
            emulated=as_pmem and not real,
        )

    def vm(self, domain: Domain, addresses: list[str], disk_sizes: Mapping[str, int]) -> Vm:
        root = domain.current
        return Vm(
            id=domain.id,
            name=domain.name,
            power=domain.power,
            guest_os=_guest_os(root),
            vcpus=int(attribute(root, "vcpu", "current") or domains.vcpus(root)),
            memory_bytes=domains.ram_bytes(root),
            numa_nodes=attribute(root, "numatune/memory", "nodeset"),
            hardware_version=attribute(root, "os/type", "machine"),
            emulated_cpu=root.get("type") == "qemu",
            addresses=addresses,
            devices=[self.device(element, disk_sizes) for element in _storage(root)],
            created_by=marks.creator(root),
        )


def describe(shell: HostShell, host: Host, found: Sequence[Domain]) -> list[Vm]:
    backings = [backing_of(device, host.pools) or "" for domain in found for device in _storage(domain.current)]
    grounds = {pool.path: pool.ground for pool in host.pools if pool.path and pool.holds_files}
    elsewhere = {_place(path) for path in backings if path.startswith("/")} - grounds.keys()
    grounds |= find_grounds(shell, host.survey, elsewhere)
    stats = shell.ask_all({domain.id: virsh("domstats", "--block", "--nowait", domain.id) for domain in found})
    addresses = find_addresses(shell, found)
    surroundings = Surroundings(host.pools, grounds, host.has_real_pmem)
    return [surroundings.vm(each, addresses.get(each.id, []), _disk_sizes(stats[each.id].text)) for each in found]


def _disk_sizes(domstats: str) -> dict[str, int]:
    stats = fields(domstats, "=")
    disks = [key.removesuffix("capacity") for key in stats if key.endswith(".capacity")]
    return {stats[f"{disk}name"]: int(stats[f"{disk}capacity"]) for disk in disks}


def _guest_os(root: Element) -> Literal["linux", "windows"] | None:
    """virt-install notes the system, and Hyper-V's features are only ever given to Windows."""
    system = attribute(root, "metadata/{*}libosinfo/{*}os", "id") or ""
    if "microsoft.com/win" in system or root.find("features/hyperv") is not None:
        return "windows"
    return "linux" if (system and "bsd" not in system) or root.find("os/kernel") is not None else None

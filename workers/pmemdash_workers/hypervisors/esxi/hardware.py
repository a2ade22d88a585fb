"""A host's properties in pmemdash's words. Pure."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from pmemdash.hosts.inventory import Datastore, Hardware, HostPmem, Limit, NumaNode
from pmemdash.metrics.cpu_lists import spell_cpu_list
from pmemdash_workers.hypervisors.esxi.faults import FREE_LICENCE
from pmemdash_workers.hypervisors.esxi.properties import Found

MIB = 1 << 20
HOST_PATHS = (
    "name",
    "parent",
    "runtime.connectionState",
    "runtime.inMaintenanceMode",
    "hardware",  # whole, since naming a field that an older version lacks fails the request
    "capability.pMemSupported",
    "summary.quickStats",
    "summary.config.product",
    "config.powerSystemInfo",
)
DATASTORE_PATHS = ("name", "summary", "info")
_FREE_EDITIONS = ("esxBasic", "esx.hypervisor")


def product_name(about: Any) -> str:
    return f"{about.name} {about.version}"


def describe_hardware(host: Found, *, fake_pmem: bool) -> Hardware:
    hardware, product, power = host["hardware"], host["summary.config.product"], host["config.powerSystemInfo"]
    return Hardware(
        product=product_name(product),
        build=product.build,
        model=f"{hardware.systemInfo.vendor} {hardware.systemInfo.model}".strip() or None,
        bios_version=hardware.biosInfo.biosVersion if hardware.biosInfo else None,
        cpu_model=" ".join(hardware.cpuPkg[0].description.split()) if hardware.cpuPkg else None,
        sockets=hardware.cpuInfo.numCpuPackages,
        cores=hardware.cpuInfo.numCpuCores,
        threads=hardware.cpuInfo.numCpuThreads,
        memory_bytes=hardware.memorySize,
        power_policy=power.currentPolicy.shortName if power else None,
        numa=[
            NumaNode(id=node.typeId, cpus=spell_cpu_list(node.cpuID), memory_bytes=node.memoryRangeLength)
            for node in (hardware.numaInfo.numaNode if hardware.numaInfo else ())
        ],
        pmem=describe_pmem(host, fake=fake_pmem),
    )


def describe_pmem(host: Found, *, fake: bool) -> HostPmem:
    hardware, stats = host["hardware"], host["summary.quickStats"]
    info, tiers = hardware.persistentMemoryInfo, hardware.memoryTierInfo or ()
    # App Direct reads noTiering, so the tiering type tells only of Memory Mode.
    cached = hardware.memoryTieringType == "hardwareTiering"
    capacity = ((info and info.capacityInMB) or 0) * MIB
    if capacity := capacity or sum(tier.size for tier in tiers if "persistentTier" in tier.flags):
        free_mib = stats.availablePMemCapacity if stats else None
        return HostPmem(
            mode="emulated" if fake else "mixed" if cached else "app_direct",
            capacity_bytes=capacity,
            free_bytes=None if free_mib is None else free_mib * MIB,
        )
    if cached:
        size = sum(tier.size for tier in tiers if tier.type.lower() == "pmem")
        return HostPmem(mode="memory_mode", capacity_bytes=size or None, free_bytes=0)
    # Before 7.0 U3, Memory Mode looks like plain RAM.
    return HostPmem(mode="none" if hardware.memoryTieringType else "unknown", free_bytes=0)


def free_memory(host: Found) -> int | None:
    used_mib = host["summary.quickStats"].overallMemoryUsage if host["summary.quickStats"] else None
    return None if used_mib is None else max(0, int(host["hardware"].memorySize - used_mib * MIB))


def describe_datastore(store: Found) -> Datastore:
    summary = store["summary"]
    return Datastore(
        name=store.name,
        type=summary.type,
        medium=_medium(summary.type, getattr(store["info"], "vmfs", None)),
        path=(summary.url or "").removeprefix("ds://").rstrip("/") or None,
        capacity_bytes=summary.capacity if summary.accessible else None,
        free_bytes=summary.freeSpace if summary.accessible else 0,
        shared=summary.multipleHostAccess,
    )


def _medium(kind: str, vmfs: Any) -> Literal["pmem", "nvme", "san", "ssd", "hdd", "network"] | None:
    if kind == "PMEM":
        return "pmem"
    if kind.lower().startswith(("nfs", "vsan", "cifs")):
        return "network"
    if vmfs is None or vmfs.local is None:
        return None
    if not vmfs.local:
        return "san"
    if vmfs.extent and all(extent.diskName.startswith("t10.NVMe") for extent in vmfs.extent):
        return "nvme"
    # Other names do not tell NVMe from SAS or SATA flash.
    return "hdd" if vmfs.ssd is False else None


def is_free_licence(licences: Iterable[Any]) -> bool:
    editions = [licence.editionKey for licence in licences]
    return bool(editions) and all(edition.startswith(_FREE_EDITIONS) for edition in editions)


def find_limits(host: Found, pmem: HostPmem, *, vcenter: bool, free_licence: bool, ssh: bool) -> Iterator[Limit]:
    frozen = FREE_LICENCE if free_licence else None
    if host["runtime.inMaintenanceMode"]:
        frozen = frozen or "The host is in maintenance mode, where no VM can run. Take it out of that mode."
    if frozen:
        yield Limit(ability="change_vms", reason=frozen)
    if not vcenter:
        advice = "Register the host through its vCenter."
        yield Limit(ability="clone", reason=f"ESXi cannot clone without vCenter, on any licence. {advice}")
        yield Limit(ability="migrate", reason=f"There is no vMotion without vCenter. {advice}")
    elif frozen:
        yield Limit(ability="clone", reason=frozen)
        yield Limit(ability="migrate", reason=frozen)
    if pmem.mode == "memory_mode":
        reason = "The host's PMEM is in Memory Mode, where it serves as RAM. Set App Direct in the firmware."
        yield Limit(ability="pmem", reason=reason)
    elif not pmem.capacity_bytes:
        reason = "The host has no App Direct PMEM, and pmemdash cannot emulate any on ESXi. Use a host that has some."
        yield Limit(ability="pmem", reason=reason)
    elif host["capability.pMemSupported"] is False:
        reason = "ESXi reports that it cannot give this host's PMEM to VMs. Check its licence and its version."
        yield Limit(ability="pmem", reason=reason)
    if not ssh:
        advice = "Give the host an SSH login."
        reason = f"Without SSH there is no esxtop or pcm-memory, only vSphere's counters every 20 s. {advice}"
        yield Limit(ability="host_collectors", reason=reason)
        yield Limit(ability="host_logs", reason=f"Without SSH the host's logs cannot be read. {advice}")

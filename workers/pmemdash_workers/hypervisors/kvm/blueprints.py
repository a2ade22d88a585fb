"""Works out the definition of a new VM. Nothing here touches a host."""

import copy
from collections.abc import Sequence

from lxml import etree

from pmemdash.hosts.inventory import NumaNode
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.base import CloneSpec
from pmemdash_workers.hypervisors.kvm import domains, marks
from pmemdash_workers.hypervisors.kvm.elements import Element, add, drop, ensure, remove, set_size

_DEFAULT_VCPUS = 2
_DEFAULT_MEMORY_BYTES = 4 * 2**30
_THE_TEMPLATES_OWN = (
    marks.NOTES,
    "title",
    "genid",
    "maxMemory",
    "sysinfo/system/entry[@name='uuid']",
    "devices/memory",
    "devices/hostdev",
    "devices/shmem",
    "devices/lease",
    "devices/vsock/cid",
    "devices/disk[@device='lun']",
    "devices/disk[shareable]",
    "devices/interface[@type='hostdev']",
    "devices/interface[@type='vhostuser']",
    "devices/interface/mac",
    "devices/interface/target",
    "devices/interface/portForward",
    "devices/interface/virtualport/parameters",
    "devices/tpm/backend[@type='passthrough']/..",
    "devices/tpm/backend[@type='external']/..",
    "devices/tpm/backend/source",
    "devices/*/log",
)
_CHARACTER_DEVICES = ("serial", "console", "parallel", "channel")
_HARMLESS_TO_SHARE = ("null", "vc", "spicevmc", "spiceport", "qemu-vdagent")


def from_template(template: Element) -> Element:
    """Its writable disks and its NVRAM still name the template's files."""
    domain = copy.deepcopy(template)
    for argument in domain.findall("{*}commandline/{*}arg"):
        if "/" in (value := argument.get("value", "")) or "hostfwd" in value:
            raise HostError(
                "template_unusable",
                f"{template.findtext('name')} passes QEMU a file or a port that a clone would share: {value}",
                "Describe that device in libvirt's own terms, or clone from another template.",
            )
    ram_bytes = domains.ram_bytes(domain)
    if domain.find("devices/memory") is not None:
        _drop_cells(domain)
    drop(domain, *_THE_TEMPLATES_OWN)
    _set_ram(domain, ram_bytes)
    for device in domain.findall("devices/*"):
        _unshare(device)
    return domain


def _unshare(device: Element) -> None:
    if device.tag in _CHARACTER_DEVICES and device.get("type") not in _HARMLESS_TO_SHARE:
        drop(device, "source", "protocol")
        if (device.tag, device.get("type")) != ("channel", "unix"):  # libvirt gives that a socket of its own
            device.set("type", "pty")
    elif device.tag == "graphics" and device.get("type") in ("vnc", "spice"):
        etree.strip_attributes(device, "port", "tlsPort", "websocket", "socket")
        device.set("autoport", "yes")
    elif device.tag == "filesystem" and device.find("readonly") is None:
        remove(device)


def for_image(connection: str, source: str) -> Element:
    """A plain machine that boots by BIOS. Its disk has no source yet."""
    domain = etree.Element("domain", type="kvm")
    add(domain, "vcpu", _DEFAULT_VCPUS)
    _set_ram(domain, _DEFAULT_MEMORY_BYTES)
    add(add(domain, "os"), "type", "hvm", machine="q35")
    features = add(domain, "features")
    add(features, "acpi")
    add(features, "apic")
    add(domain, "cpu", mode="host-model")
    devices = add(domain, "devices")
    add(add(devices, "disk", device="disk"), "target", dev="vda", bus="virtio")
    interface = add(devices, "interface", type=connection)
    add(interface, "source", **{connection: source})
    add(interface, "model", type="virtio")
    add(devices, "serial", type="pty")
    add(add(devices, "channel", type="unix"), "target", type="virtio", name="org.qemu.guest_agent.0")
    return domain


def shape(domain: Element, spec: CloneSpec, nodes: Sequence[NumaNode], *, kvm_works: bool) -> None:
    ensure(domain, "name").text = spec.name
    ensure(domain, "uuid").text = spec.vm_id
    if spec.vcpus or spec.memory_bytes:
        _drop_cells(domain)
    if spec.memory_bytes:
        _set_ram(domain, spec.memory_bytes)
        drop(domain, "memtune")
    if spec.vcpus:
        drop(domain, "vcpus", "cputune", "cpu/topology")
        ensure(domain, "vcpu").text = str(spec.vcpus)
        ensure(domain, "vcpu").attrib.pop("current", "")
        add(ensure(domain, "cpu"), "topology", sockets=1, cores=spec.vcpus, threads=1)
    if spec.numa_node is not None:
        _pin(domain, spec.numa_node, nodes)
    if domain.get("type") == "kvm" and not kvm_works:
        domain.set("type", "qemu")
        drop(domain, "features/kvm", "features/hyperv", "clock/timer[@name='hypervclock']", "cpu/model", "cpu/feature")
        ensure(domain, "cpu").attrib.clear()
        ensure(domain, "cpu").set("mode", "maximum")


def writable_disks(domain: Element) -> list[Element]:
    return [disk for disk in domain.findall("devices/disk[source]") if disk.find("readonly") is None]


def point_disk(disk: Element, path: str) -> None:
    drop(disk, "source", "backingStore")
    disk.set("type", "file")
    add(disk, "source", file=path)
    ensure(disk, "driver").attrib.update({"name": "qemu", "type": "qcow2"})


def _pin(domain: Element, node_id: int, nodes: Sequence[NumaNode]) -> None:
    cpus = next((node.cpus for node in nodes if node.id == node_id), None)
    if not cpus:
        choices = ", ".join(str(node.id) for node in nodes if node.cpus)
        raise HostError("no_numa_node", f"The host has no NUMA node {node_id} with CPUs.", f"Choose from {choices}.")
    drop(domain, "numatune", "cputune/vcpupin", "cputune/emulatorpin", "cputune/iothreadpin")
    ensure(domain, "vcpu").attrib.update({"placement": "static", "cpuset": cpus})
    add(add(domain, "numatune"), "memory", mode="strict", nodeset=node_id)


def _set_ram(domain: Element, size_bytes: int) -> None:
    set_size(domain, "memory", size_bytes)
    set_size(domain, "currentMemory", size_bytes)


def _drop_cells(domain: Element) -> None:
    drop(domain, "cpu/numa", "numatune/memnode", "memoryBacking/hugepages/page[@nodeset]")

"""Whether a VM can run on another host, and how its own host reaches that one. Nothing here changes a host."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pmemdash.metrics.records import Finding
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.kvm import domains
from pmemdash_workers.hypervisors.kvm.domains import Domain
from pmemdash_workers.hypervisors.kvm.elements import parse
from pmemdash_workers.hypervisors.kvm.host import Host
from pmemdash_workers.hypervisors.kvm.shell import HostShell

_ADDRESS = re.compile(r"(?:\w[\w.-]*@)?(?P<host>\w[\w.-]*|\[[0-9a-f:.]+\])(?::\d{1,5})?", re.ASCII | re.IGNORECASE)
_BARE_IPV6 = re.compile(r"[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*", re.IGNORECASE)
_TIED_TO_THE_HOST = {
    "devices/hostdev[@type='pci']": "a PCI device that is passed through",
    "devices/hostdev[@type='mdev']": "a mediated device",
    "devices/hostdev[@type='scsi']": "a SCSI device that is passed through",
    "devices/hostdev[@type='usb']": "a USB device that is passed through",
    "devices/interface[@type='hostdev']": "a network card that is passed through",
    "devices/tpm/backend[@type='passthrough']": "the host's TPM",
    "devices/memory[@model='virtio-pmem']": "a virtio-pmem device",
}


@dataclass(frozen=True)
class Route:
    libvirt_uri: str
    data_uri: str


def find_route(source: HostShell, destination: HostShell, address: str | None) -> Route:
    address = address or destination.virsh("hostname", doing="read the destination's name")
    address = f"[{address}]" if _BARE_IPV6.fullmatch(address) else address
    if (match := _ADDRESS.fullmatch(address)) is None:
        cause = f"{address!r} is no address to migrate to."
        raise HostError("migration_address", cause, "Set the destination's migration address to [USER@]HOST[:PORT].")
    route = Route(f"qemu+ssh://{address}/system?no_tty=1", f"tcp://{match['host']}")
    reached = source.ask(("timeout", "30", "env", "LC_ALL=C", "virsh", "--connect", route.libvirt_uri, "capabilities"))
    if not reached.ok:
        raise HostError(
            "migration_unreachable",
            f"The source host cannot reach libvirt at {address}.",
            f"On the source, as the user that pmemdash works as, make `virsh -c qemu+ssh://{address}/system list` work "
            "with no question asked: use ssh-copy-id, and accept the host key. If the source knows the destination "
            "by another address, set that as the destination's migration address.",
            reached.errors,
        )
    wanted = destination.virsh("capabilities", doing="describe the destination")
    if parse(reached.text).findtext("host/uuid") != parse(wanted).findtext("host/uuid"):
        cause = f"From the source host, {address} leads to another machine than the destination."
        raise HostError("migration_address", cause, "Correct the destination's migration address.")
    return route


def require_movable(domain: Domain, destination: Host, residents: Sequence[Domain]) -> None:
    for path, words in _TIED_TO_THE_HOST.items():
        if domain.current.find(path) is not None:
            cause = f"{domain.name} has {words}, which cannot move with it."
            raise HostError("vm_not_movable", cause, "Detach that, or migrate another VM.")
    if twin := next((each for each in residents if each.id == domain.id or each.name == domain.name), None):
        cause = f"The destination already has a VM called {twin.name}, with the id {twin.id}."
        raise HostError("name_taken", cause, "Remove it there with `virsh undefine`, or rename it if it is another VM.")
    if domain.current.get("type") == "kvm" and not destination.kvm_works:
        cause = f"{domain.name} runs with KVM, which the destination lacks."
        raise HostError("vm_not_movable", cause, "Turn on virtualisation there, or choose another host.")
    needed, free = domains.ram_bytes(domain.current), destination.free_memory_bytes
    # Huge pages are set aside, and do not count as available.
    if free is not None and needed > free and domain.current.find("memoryBacking/hugepages") is None:
        cause = f"The destination has {free // 2**20} MiB of RAM free, and {domain.name} needs {needed // 2**20} MiB."
        raise HostError("no_capacity", cause, "Power off a VM there, or choose another host.")


def cautions(domain: Domain, source: Host) -> Iterator[Finding]:
    if source.hardware.product.startswith("QEMU 7.2.") and domains.vcpus(domain.current) > 1:
        message = (
            "QEMU 7.2 has corrupted the memory of emulated guests with several vCPUs while reporting that they "
            "migrated well. Use a later QEMU, or one vCPU."
        )
        yield Finding("migration_qemu_version", "warning", message)
    if nvram := domain.current.findtext("os/nvram"):
        message = f"libvirt writes the firmware variables of {domain.name} to {nvram} on the destination."
        yield Finding("migration_nvram", "info", message)

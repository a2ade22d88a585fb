"""Reads domains from libvirt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pmemdash.hosts.inventory import Power
from pmemdash_workers.hypervisors.kvm.elements import Element, parse, size_of
from pmemdash_workers.hypervisors.kvm.shell import HostShell, fields, virsh

NVDIMMS = "devices/memory[@model='nvdimm']"
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_GONE = re.compile(r"failed to get domain|Domain not found")


@dataclass(frozen=True)
class Domain:
    id: str
    state: str  # in virsh's words; `saved` is shut off with its memory in a file
    persistent: bool
    current: Element
    definition: Element  # for the next start; with its passwords, which defining it again would otherwise lose

    @property
    def name(self) -> str:
        return self.current.findtext("name", "")

    @property
    def power(self) -> Power:
        if self.state in ("paused", "pmsuspended", "saved"):
            return "suspended"
        return "off" if self.state == "shut off" else "on"

    @property
    def has_agent(self) -> bool:
        channel = "devices/channel/target[@name='org.qemu.guest_agent.0'][@state='connected']"
        return self.power == "on" and self.current.find(channel) is not None


def ram_bytes(domain: Element) -> int:
    """<memory> counts the persistent memory too."""
    devices = [each for each in domain.findall("devices/memory") if each.get("model") in ("nvdimm", "virtio-pmem")]
    return size_of(domain, "memory") - sum(size_of(device, "target/size") for device in devices)


def vcpus(domain: Element) -> int:
    """With those that are not plugged in."""
    return int(domain.findtext("vcpu", "1"))


def all_domains(shell: HostShell) -> list[Domain]:
    return _read(shell, shell.virsh("list", "--all", "--uuid", doing="list the VMs").split())


def find_domain(shell: HostShell, vm_id: str) -> Domain | None:
    found = _read(shell, [vm_id] if _UUID.fullmatch(vm_id) else [])
    # virsh also tries it as a name.
    return next((domain for domain in found if domain.current.findtext("uuid") == vm_id), None)


def _read(shell: HostShell, ids: Sequence[str]) -> list[Domain]:
    questions = (("dominfo",), ("dumpxml",), ("dumpxml", "--inactive", "--security-info"))
    answers = shell.ask_all({(vm_id, words): virsh(*words, vm_id) for vm_id in ids for words in questions})
    domains = []
    for vm_id in ids:
        own = [answers[vm_id, words] for words in questions]
        if any(not answer.ok and _GONE.search(answer.errors) for answer in own):
            continue
        info, current, definition = (answer.require(f"read the VM {vm_id}") for answer in own)
        facts = fields(info)
        state = "saved" if facts.get("Managed save") == "yes" else facts["State"]
        domains.append(Domain(vm_id, state, facts["Persistent"] == "yes", parse(current), parse(definition)))
    return domains

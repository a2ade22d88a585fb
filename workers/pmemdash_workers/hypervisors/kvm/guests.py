"""What can be learnt of a running guest: its addresses and its SSH host keys."""

import base64
import ipaddress
import json
import re
from collections.abc import Sequence
from typing import Any

from pmemdash_workers.hypervisors.kvm.domains import Domain
from pmemdash_workers.hypervisors.kvm.shell import HostShell, virsh

_ROW = re.compile(r"(\S+)\s+ipv[46]\s+([0-9a-fA-F.:]+)/\d+")
_KEY = re.compile(r"(ssh|ecdsa)-[\w-]+ [A-Za-z0-9+/=]+")
_KEY_FILES = [
    f"{folder}ssh_host_{kind}_key.pub"
    for folder in ("/etc/ssh/", "C:\\ProgramData\\ssh\\")
    for kind in ("ed25519", "ecdsa", "rsa")
]


def find_addresses(shell: HostShell, domains: Sequence[Domain]) -> dict[str, list[str]]:
    running = [domain for domain in domains if domain.power == "on"]
    sources = {domain.id: ("agent", "lease", "arp") if domain.has_agent else ("lease", "arp") for domain in running}
    answers = shell.ask_all(
        {(vm_id, each): virsh("domifaddr", vm_id, "--source", each) for vm_id in sources for each in sources[vm_id]}
    )
    return {
        domain.id: read_addresses(
            "\n".join(answers[domain.id, source].text for source in sources[domain.id]),
            {mac.get("address", "") for mac in domain.current.findall("devices/interface/mac")},
        )
        for domain in running
    }


def read_addresses(tables: str, macs: set[str]) -> list[str]:
    """Those of the VM's own network cards come before those of, say, a bridge inside it; then IPv4 comes first."""
    found, mac = [], ""
    for cell, text in _ROW.findall(tables):
        mac = mac if cell == "-" else cell
        address = ipaddress.ip_address(text)
        if not (address.is_loopback or address.is_link_local or address.is_unspecified):
            found.append(((mac not in macs, address.version), str(address)))
    return list(dict.fromkeys(address for _, address in sorted(found, key=lambda pair: pair[0])))


def read_host_keys(shell: HostShell, domain: Domain) -> list[str]:
    def ask(command: str, requests: Sequence[dict[str, Any]]) -> list[Any]:
        texts = [json.dumps({"execute": command, "arguments": arguments}) for arguments in requests]
        answers = shell.ask_all({text: virsh("qemu-agent-command", domain.id, "--timeout=5", text) for text in texts})
        return [json.loads(answer.text)["return"] for answer in answers.values() if answer.ok]

    if not domain.has_agent:
        return []
    handles = [{"handle": handle} for handle in ask("guest-file-open", [{"path": path} for path in _KEY_FILES])]
    contents = ask("guest-file-read", handles)
    ask("guest-file-close", handles)
    matches = (_KEY.match(base64.b64decode(each["buf-b64"]).decode(errors="replace")) for each in contents)
    return [match[0] for match in matches if match]

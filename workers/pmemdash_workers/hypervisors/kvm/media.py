"""What lies under a path on the host. Nothing is written there."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pmemdash.hosts.inventory import Medium
from pmemdash_workers.hypervisors.kvm.shell import HostShell
from pmemdash_workers.linux.media import describe, filesystem_medium
from pmemdash_workers.linux.scripts import source
from pmemdash_workers.linux.survey import Survey

_CLUSTERED = ("gfs2", "ocfs2")


@dataclass(frozen=True)
class Ground:
    medium: Medium | None = None
    emulated: bool = False  # PMEM that is carved out of RAM
    dax: bool = False  # mapping it reaches the medium itself, and not the host's page cache
    shared: bool = False


def take_survey(shell: HostShell) -> Survey:
    return Survey(shell.ask(("sh", "-s"), f"{source('survey')}survey </dev/null\n".encode()).output)


def find_grounds(shell: HostShell, survey: Survey, paths: Iterable[str]) -> dict[str, Ground]:
    resolved = shell.ask_all({path: ("realpath", "-m", "--", path) for path in paths})
    return {path: read_ground(survey, answer.text or path) for path, answer in resolved.items()}


def read_ground(survey: Survey, path: str) -> Ground:
    node = next((device for device in survey.devices.values() if device.path == path), None)
    mount = None if node else survey.mount_of(path)
    filesystem = mount.filesystem if mount else ""
    device = survey.device_of(mount) if mount else node
    facts: dict[str, Any] = describe(device) if device else {"medium": filesystem_medium(filesystem)}
    return Ground(
        medium=None if facts["medium"] == "virtual" else facts["medium"],
        emulated=facts.get("emulated", False),
        dax=mount.dax if mount else bool(node and not node.is_block),
        shared=facts["medium"] == "network" or filesystem in _CLUSTERED,
    )

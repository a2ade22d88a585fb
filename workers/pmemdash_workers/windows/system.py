import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pmemdash.workloads.base import Tool
from pmemdash.workloads.facts import VolumeFacts
from pmemdash_workers.systems import TargetProbe
from pmemdash_workers.transports.ssh_connection import Login
from pmemdash_workers.windows import probe, volumes
from pmemdash_workers.windows.workspace import Workspace


@dataclass(frozen=True)
class Windows:
    login: Login

    def probe_target(self, tools: Iterable[Tool] | None = None) -> TargetProbe:
        return probe.probe_target(self.login, tools)

    def probe_volume(self, kind: str, path: str, pinned_identity: str | None) -> VolumeFacts:
        if kind == "device":
            return volumes.probe_device(self.login, path, pinned_identity)
        return volumes.probe_directory(self.login, path)

    def read_clock(self) -> tuple[float, float]:
        return probe.read_clock(self.login)

    def workspace(self, work_dir: str, run_id: uuid.UUID, directories: Mapping[str, str]) -> Workspace:
        return Workspace(self.login, work_dir, run_id, directories)

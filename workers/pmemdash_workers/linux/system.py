import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pmemdash.workloads.base import Tool
from pmemdash.workloads.facts import VolumeFacts
from pmemdash_workers.linux import probe
from pmemdash_workers.linux.workspace import Workspace
from pmemdash_workers.systems import TargetProbe
from pmemdash_workers.transports.base import Transport


@dataclass(frozen=True)
class Linux:
    transport: Transport

    def probe_target(self, tools: Iterable[Tool] | None = None) -> TargetProbe:
        return probe.probe_target(self.transport, tools)

    def probe_volume(self, kind: str, path: str, pinned_identity: str | None) -> VolumeFacts:
        return probe.probe_volume(self.transport, kind, path, pinned_identity)

    def read_clock(self) -> tuple[float, float]:
        return probe.read_clock(self.transport)

    def workspace(self, work_dir: str, run_id: uuid.UUID, directories: Mapping[str, str]) -> Workspace:
        return Workspace(self.transport, work_dir, run_id, directories)

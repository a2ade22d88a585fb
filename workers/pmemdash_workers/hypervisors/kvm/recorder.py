"""The collectors on a KVM host."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property

from pmemdash.results.intake import MAX_FILE_BYTES
from pmemdash.workloads.base import Collector, Command
from pmemdash.workloads.host_collectors import HOST_COLLECTORS
from pmemdash_workers.hypervisors.base import Recording
from pmemdash_workers.hypervisors.kvm.shell import HostShell
from pmemdash_workers.linux import probe
from pmemdash_workers.linux.workspace import Workspace


def _command(collector: Collector, deadline_s: int = 0) -> Command:
    """Each is a command of its own, so it is asked to end and not killed: pcm-memory then frees the CPU's counters."""
    name, title = collector.tool.name, collector.tool.purpose
    return Command(name, title, collector.argv, deadline_s, env=collector.env, console_bytes=MAX_FILE_BYTES)


class KvmRecorder:
    def __init__(self, shell: HostShell, run_id: uuid.UUID, vm_id: str) -> None:
        self._shell = shell
        self._id = uuid.uuid5(run_id, vm_id)  # the machine may be a native target of the same run too

    @cached_property
    def _workspace(self) -> Workspace:
        transport = self._shell.transport
        return Workspace(transport, probe.probe_target(transport, ()).default_work_dir, self._id, {})

    def start(self, deadline_s: int) -> list[str]:
        names = [collector.tool.name for collector in HOST_COLLECTORS]
        found = self._shell.ask_all({name: ("command", "-v", name) for name in names})
        present = [collector for collector in HOST_COLLECTORS if found[collector.tool.name].ok]
        self._workspace.open()
        for collector in present:
            self._workspace.start(_command(collector, deadline_s), {})
        return [collector.tool.name for collector in present]

    def stop(self) -> None:
        self._workspace.stop(map(_command, HOST_COLLECTORS))

    def read_clock(self) -> tuple[float, float]:
        return probe.read_clock(self._shell.transport)

    @contextmanager
    def collect(self, start: datetime, end: datetime) -> Iterator[list[Recording]]:
        if not (sizes := self._workspace.list_files()):
            yield []
            return
        recordings = []
        with self._workspace.download(sizes) as files:
            for collector in HOST_COLLECTORS:
                if output := files.get(f"{collector.tool.name}.out"):
                    recordings.append(Recording(collector.output, output, hints=collector.hints))
                if errors := files.get(f"{collector.tool.name}.err"):
                    recordings.append(Recording(f"{collector.output}.err", errors, is_result=False))
            yield recordings

    def remove(self) -> None:
        self.stop()
        self._workspace.remove()

"""A run's folders and detached commands on a Windows target. Every method can be repeated without harm."""

import base64
import subprocess
import tempfile
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO, cast

from pmemdash.workloads.base import Collector, Command
from pmemdash_workers.systems import Sighting, files_of, program_of
from pmemdash_workers.transports.base import as_text
from pmemdash_workers.transports.powershell import command_line_options
from pmemdash_workers.transports.ssh_connection import Login
from pmemdash_workers.windows.perfmon import Legend, find_counters
from pmemdash_workers.windows.scripts import TIMEOUT_S, call, source

_PIECE_BYTES = 2**20
_REMOVE_TIMEOUT_S = 600  # freeing terabytes takes a while
# Read as text, since the execution policy may forbid script files.
_SUPERVISE = command_line_options("& ([scriptblock]::Create([IO.File]::ReadAllText('supervise.ps1')))")


def _program(argv: Sequence[str], env: Mapping[str, str], stdout: str, stderr: str) -> dict[str, object]:
    return {
        "name": argv[0],
        "arguments": subprocess.list2cmdline(argv[1:]),  # the C runtime's rules; no shell sees it
        "env": [{"name": name, "value": value} for name, value in env.items()],
        "stdout": stdout,
        "stderr": stderr,
    }


@dataclass(frozen=True)
class Workspace:
    login: Login
    work_dir: str
    run_id: uuid.UUID
    directories: Mapping[str, str]  # the path of each directory volume, by role

    def _do(self, function: str, *, doing: str, timeout_s: float = TIMEOUT_S, **arguments: object) -> Any:
        run = str(self.run_id)
        return call(self.login, function, doing=doing, timeout_s=timeout_s, work=self.work_dir, run=run, **arguments)

    def open(self, data_set: uuid.UUID | None = None) -> None:
        volumes = [{"role": role, "path": path} for role, path in self.directories.items()]
        self._do("Open-Run", owner=str(data_set or self.run_id), volumes=volumes, doing="create the run's folders")

    def start(self, command: Command, collectors: Mapping[str, Collector], rounds: Sequence[Command] = ()) -> None:
        files = {**files_of(command, *rounds), f".pmemdash/{command.name}/supervise.ps1": source("supervise")}
        console = f"{command.name}.out", f"{command.name}.err"
        beside = []
        for output, collector in collectors.items():
            counters: list[str] = []
            if collector.counters:
                counters, legend = find_counters(self.login, collector.counters)
                files[f".pmemdash/{output}.legend"] = legend.model_dump_json()
                if not counters:
                    files[f"{output}.err"] = "Windows lists none of the counters. `lodctr /R` rebuilds them.\n"
                    continue
            beside.append(_program((*collector.argv, *counters), collector.env, output, f"{output}.err"))
        self._do(
            "Start-Command",
            name=command.name,
            files=[{"name": name, "bytes": base64.b64encode(text.encode()).decode()} for name, text in files.items()],
            programs=[_program(each.argv, each.env, *console) for each in rounds or [command] if each.argv],
            repeats=bool(rounds),
            collectors=beside,
            deadline_s=command.deadline_s,
            options=_SUPERVISE,
            doing=f"start {program_of(command)}",
        )

    def look(self, command: Command, offsets: Sequence[int] = (0, 0)) -> Sighting:
        seen = self._do(
            "Read-Command", name=command.name, offsets=list(offsets), doing=f"look in on {program_of(command)}"
        )
        stdout, stderr = (as_text(base64.b64decode(seen[stream]["bytes"])) for stream in ("stdout", "stderr"))
        started_at, ended_at = (int(seen[moment]) / 1000 if seen[moment] else None for moment in ("started", "ended"))
        offsets = seen["stdout"]["size"], seen["stderr"]["size"]
        return Sighting(seen["state"], stdout, stderr, offsets, started_at, ended_at)

    def leave_file(self, name: str) -> None:
        self._do("New-EmptyRunFile", name=name, doing="ask the benchmark to end")

    def stop(self, commands: Iterable[Command]) -> None:
        names = [command.name for command in commands]
        self._do("Stop-Commands", names=names, doing="stop the benchmark", timeout_s=TIMEOUT_S * (1 + len(names)))

    def list_files(self) -> dict[str, int]:
        return dict(self._do("Get-RunFiles", doing="list the run's files"))

    @contextmanager
    def download(self, sizes: Mapping[str, int]) -> Iterator[dict[str, BinaryIO]]:
        with ExitStack() as stack:
            files = {name: cast(BinaryIO, stack.enter_context(tempfile.TemporaryFile())) for name in sizes}
            for name, file in files.items():
                self._fetch(name, sizes[name], file)
                file.seek(0)
            yield files

    def _fetch(self, name: str, size: int, file: BinaryIO) -> None:
        legend = self._read(f".pmemdash/{name}.legend", 0, _PIECE_BYTES)
        for offset in range(0, size, _PIECE_BYTES):
            piece = self._read(name, offset, min(_PIECE_BYTES, size - offset))
            if legend and not offset and piece.lstrip().startswith(b'"(PDH-'):
                heading, _, rows = piece.lstrip().partition(b"\n")
                piece = Legend.model_validate_json(legend).rewrite(heading) + rows
            file.write(piece)

    def _read(self, name: str, offset: int, count: int) -> bytes:
        piece = self._do("Read-RunFile", name=name, offset=offset, count=count, doing="fetch the run's files")
        return base64.b64decode(piece)

    def remove(self) -> None:
        volumes = list(self.directories.values())
        self._do("Remove-Run", volumes=volumes, doing="remove the test files", timeout_s=_REMOVE_TIMEOUT_S)

    def remove_data_set(self, data_set: uuid.UUID) -> None:
        place = {"owner": str(data_set), "volumes": list(self.directories.values())}
        self._do("Remove-DataSet", doing="remove the data set", timeout_s=_REMOVE_TIMEOUT_S, **place)

"""A run's folders and detached commands on a Linux target. Every method can be repeated without harm."""

import base64
import io
import re
import tarfile
import tempfile
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO, cast

from pmemdash.workloads.base import Collector, Command
from pmemdash_workers.linux.scripts import TIMEOUT_S, require_success, run_script, source
from pmemdash_workers.systems import Sighting, files_of, program_of
from pmemdash_workers.transports.base import Transport, as_text, quote

_SLOWEST_DOWNLOAD_BYTES_PER_S = 200_000
_REMOVE_TIMEOUT_S = 600  # freeing terabytes takes a while
_SLICES = 24  # in which supervise.sh counts the time without a look


def _line(argv: Sequence[str], env: Mapping[str, str]) -> str:
    return quote(("env", *(f"{key}={value}" for key, value in env.items()), *argv))


def _script(command: Command, rounds: Sequence[Command]) -> str:
    if rounds:
        return "while true; do\n" + "".join(f"{_line(each.argv, each.env)} || exit\n" for each in rounds) + "done\n"
    return f"exec {_line(command.argv or ('sleep', str(command.deadline_s)), command.env)}\n"


def _moment(text: str) -> float | None:
    """Where date knows no %N, it leaves the fraction out or prints something else."""
    found = re.match(r"\d+(\.\d+)?", text)
    return float(found[0]) if found else None


@dataclass(frozen=True)
class Workspace:
    transport: Transport
    work_dir: str
    run_id: uuid.UUID
    directories: Mapping[str, str]  # the path of each directory volume, by role

    @property
    def folder(self) -> str:
        return f"{self.work_dir}/runs/{self.run_id}"

    def _do(self, verb: str, *args: str, doing: str, timeout_s: float = TIMEOUT_S) -> str:
        place = (verb, self.work_dir, str(self.run_id))
        return run_script(self.transport, "workspace", *place, *args, doing=doing, timeout_s=timeout_s)

    def open(self, data_set: uuid.UUID | None = None) -> None:
        volumes = (word for pair in self.directories.items() for word in pair)
        self._do("open", str(data_set or self.run_id), *volumes, doing="create the run's folders")

    def start(self, command: Command, collectors: Mapping[str, Collector], rounds: Sequence[Command] = ()) -> None:
        files = files_of(command, *rounds)
        files[".pmemdash/supervise"] = source("supervise")
        files[f".pmemdash/{command.name}.command"] = _script(command, rounds)
        for place, (output, collector) in enumerate(collectors.items()):
            redirection = f" >{quote([output])} 2>{quote([output + '.err'])}"
            script = f"exec {_line(collector.argv, collector.env)}{redirection}\n"
            files[f".pmemdash/{command.name}.collector.{place}"] = script
        self._upload(files)
        limits = command.deadline_s, command.console_bytes, f"{command.unattended_s / _SLICES:g}"
        self._do("start", command.name, *map(str, limits), doing=f"start {program_of(command)}")

    def _upload(self, files: Mapping[str, str]) -> None:
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w") as archive:
            for name, text in files.items():
                member = tarfile.TarInfo(name)
                member.size, member.mode, member.mtime = len(text.encode()), 0o600, int(time.time())
                archive.addfile(member, io.BytesIO(text.encode()))
        unpack = ("env", "LC_ALL=C", "tar", "-x", "-m", "-f", "-", "-C", self.folder)
        completed = self.transport.run(unpack, stdin=packed.getvalue(), timeout_s=TIMEOUT_S)
        if completed.status:  # after a short write, tar does not say why
            self._do("check_room", doing="write the job files")
        require_success(completed, "write the job files")

    def look(self, command: Command, offsets: Sequence[int] = (0, 0)) -> Sighting:
        answer = self._do("look", command.name, *map(str, offsets), doing=f"look in on {program_of(command)}")
        state, stdout_size, stdout, stderr_size, stderr, started, ended = answer.splitlines()
        return Sighting(
            state,
            as_text(base64.b64decode(stdout)),
            as_text(base64.b64decode(stderr)),
            (int(stdout_size), int(stderr_size)),
            _moment(started),
            _moment(ended),
        )

    def leave_file(self, name: str) -> None:
        touch = ("touch", "--", f"{self.folder}/{name}")
        require_success(self.transport.run(touch, timeout_s=TIMEOUT_S), "ask the benchmark to end")

    def stop(self, commands: Iterable[Command]) -> None:
        names = [command.name for command in commands]
        self._do("stop", *names, doing="stop the benchmark", timeout_s=TIMEOUT_S * (1 + len(names)))

    def list_files(self) -> dict[str, int]:
        lines = self._do("list", doing="list the run's files").splitlines()
        return {path.rpartition("/")[2]: int(size) for size, _, path in (line.partition(" ") for line in lines)}

    @contextmanager
    def download(self, sizes: Mapping[str, int]) -> Iterator[dict[str, BinaryIO]]:
        """The named files, open for reading, fetched in one call."""
        timeout_s = TIMEOUT_S + sum(sizes.values()) / _SLOWEST_DOWNLOAD_BYTES_PER_S
        with tempfile.TemporaryFile() as packed:
            pack = ("env", "LC_ALL=C", "tar", "-c", "-f", "-", "-C", self.folder, "--", *sizes)
            completed = self.transport.run(pack, sink=packed, timeout_s=timeout_s)
            # A server that still runs may add to its log meanwhile.
            if not (completed.status == 1 and "file changed as we read it" in completed.stderr):
                require_success(completed, "fetch the run's files")
            packed.seek(0)
            with tarfile.open(fileobj=packed, mode="r:") as archive:
                members = [member for member in archive if member.isfile() and member.name in sizes]
                yield {member.name: cast(BinaryIO, archive.extractfile(member)) for member in members}

    def remove(self) -> None:
        self._do("remove", *self.directories.values(), doing="remove the test files", timeout_s=_REMOVE_TIMEOUT_S)

    def remove_data_set(self, data_set: uuid.UUID) -> None:
        volumes = self.directories.values()
        self._do("discard", str(data_set), *volumes, doing="remove the data set", timeout_s=_REMOVE_TIMEOUT_S)

"""What pmemdash asks of a target's operating system."""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import BinaryIO, Protocol

from pmemdash.workloads.base import Collector, Command, Tool
from pmemdash.workloads.facts import TargetFacts, VolumeFacts


@dataclass(frozen=True)
class TargetProbe:
    facts: TargetFacts
    default_work_dir: str


@dataclass(frozen=True)
class Sighting:
    """What a command was doing when we looked in on it."""

    state: str  # absent, running, its exit status, or a word for why it was cut short; runs/endings.py lists those
    stdout: str  # what is new since the offsets, or at least the end of that
    stderr: str
    offsets: tuple[int, int]
    started_at: float | None = None  # by the target's clock
    ended_at: float | None = None


def files_of(*commands: Command) -> dict[str, str]:
    """All that has to be written before they start. Files in .pmemdash are never collected."""
    secret = {f".pmemdash/{name}": text for command in commands for name, text in command.secret_files.items()}
    return {name: text for command in commands for name, text in command.files.items()} | secret


def program_of(command: Command) -> str:
    return command.argv[0] if command.argv else "the collectors"


class Workspace(Protocol):
    """A run's folders and detached commands. Every method can be repeated without harm."""

    def open(self, data_set: uuid.UUID | None = None) -> None:
        """With a data set, the links lead to its folders, which outlast the run's."""

    def start(self, command: Command, collectors: Mapping[str, Collector], rounds: Sequence[Command] = ()) -> None:
        """Start it unless it has been started or stopped before. `collectors` are keyed by their output file.

        A command with no argv only keeps its collectors going. `rounds` run in its place, over and over.
        """

    def look(self, command: Command, offsets: Sequence[int] = (0, 0)) -> Sighting: ...

    def leave_file(self, name: str) -> None:
        """An empty one in the run's folder, as a sign to a command."""

    def stop(self, commands: Iterable[Command]) -> None:
        """Afterwards none of them runs, and none can start."""

    def list_files(self) -> dict[str, int]:
        """The size of each file in the run's folder that is not empty."""

    def download(self, sizes: Mapping[str, int]) -> AbstractContextManager[dict[str, BinaryIO]]:
        """The named files, open for reading."""

    def remove(self) -> None: ...

    def remove_data_set(self, data_set: uuid.UUID) -> None: ...


class System(Protocol):
    def probe_target(self, tools: Iterable[Tool] | None = None) -> TargetProbe:
        """It looks for the collectors and the given tools, or for those of every workload."""

    def probe_volume(self, kind: str, path: str, pinned_identity: str | None) -> VolumeFacts:
        """A raw device that must not be written comes back with a `problem`. Nothing is written to it."""

    def read_clock(self) -> tuple[float, float]:
        """The target's clock minus this machine's, and the most that it can be off by, in seconds."""

    def workspace(self, work_dir: str, run_id: uuid.UUID, directories: Mapping[str, str]) -> Workspace:
        """`directories` has the path of each directory volume, by role."""

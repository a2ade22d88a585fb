"""An upload in three stages: look at the files here, have the server plan the runs, and send what it lacks."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import BinaryIO

from pmemdash.cli.errors import Refused
from pmemdash.cli.files import OutgoingFile, unreadable
from pmemdash.cli.output import Document
from pmemdash.core.errors import TooLarge
from pmemdash.results.intake import Intake
from pmemdash.uploads.inspection import facts_of, inspect
from pmemdash.uploads.schemas import FileFacts, Inspected, Rules, Skipped

# A request holds whole runs, and about this much. What is sent is kept, so a break costs one request at most.
_PART_FILES = 200
_PART_BYTES = 32 * 2**20


@dataclass(frozen=True)
class Source:
    """A file on this machine, perhaps an archive."""

    path: Path
    name: str
    size_bytes: int
    members: int


@dataclass
class Survey:
    facts: list[FileFacts] = field(default_factory=list)
    unusable: list[Skipped] = field(default_factory=list)
    sources: dict[str, Source] = field(default_factory=dict)  # by the hash of each file in them
    inspected: dict[str, Inspected] = field(default_factory=dict)  # by hash, when asked for


def _open(path: Path) -> BinaryIO:
    return path.open("rb")


def survey(named: Sequence[tuple[str, Path]], rules: Rules, *, read: bool, on_done: Callable[[int], None]) -> Survey:
    found = Survey()
    for name, path in named:
        try:
            with Intake() as intake:
                items = intake.take(name, partial(_open, path))
                facts, unusable = facts_of(items, rules.hints)
                found.inspected |= {item.sha256: inspect(item, rules) for item in items if read and item.sha256}
            source = Source(path, name, path.stat().st_size, len(items))
        except TooLarge as error:
            raise Refused(error.code, f"{error.detail} Nothing was sent.") from error
        except OSError as error:
            raise unreadable(path, error) from error
        found.facts += facts
        found.unusable += unusable
        for file in facts:
            found.sources.setdefault(file.sha256, source)
        on_done(source.size_bytes)
    return found


@dataclass
class Part:
    runs: list[Document] = field(default_factory=list)
    sources: dict[Source, None] = field(default_factory=dict)

    @property
    def size_bytes(self) -> int:
        return sum(source.size_bytes for source in self.sources)

    @property
    def is_full(self) -> bool:
        return self.size_bytes >= _PART_BYTES or sum(source.members for source in self.sources) >= _PART_FILES

    def form(self, batch: str, on_read: Callable[[int], None]) -> Document:
        files = [("file", (source.name, OutgoingFile(source.path, on_read))) for source in self.sources]
        return {"fields": {"runs": json.dumps(self.runs), "batch": batch}, "files": files}


def in_parts(runs: Sequence[Document], sources: dict[str, Source]) -> Iterator[Part]:
    """A full part still takes the runs that need no further file, so that an archive is sent once."""
    part = Part()
    for run in runs:
        needed = dict.fromkeys(sources[file["sha256"]] for file in run["files"])
        if part.runs and not needed.keys() <= part.sources.keys() and part.is_full:
            yield part
            part = Part()
        part.runs.append(run)
        part.sources |= needed
    if part.runs:
        yield part

"""Writes a bundle as a stream.

The documents are made first, in the request's snapshot, and wait in a scratch file. Raw files never change, so they
are read as they are sent.
"""

import hashlib
import io
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel
from sqlalchemy.orm import Session

from pmemdash.bundles import documents
from pmemdash.bundles.describing import describe_runs, describe_study, run_path
from pmemdash.bundles.limits import MAX_DOCUMENT_BYTES, require_size, require_within_limits
from pmemdash.results import artifacts
from pmemdash.studies.models import Study


@dataclass(frozen=True)
class _Member:
    path: str
    sha256: str
    size_bytes: int
    blocks: Iterable[bytes]


class _Pipe(io.RawIOBase):
    """It cannot seek, so zipfile writes each member's size after its bytes."""

    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, data: Any) -> int:
        self._held += data
        return len(data)

    def drain(self) -> bytes:
        held, self._held = self._held, bytearray()
        return bytes(held)


def write_bundle(db: Session, study: Study) -> Iterator[bytes]:
    """Whatever can be refused is refused before this returns."""
    scratch = tempfile.TemporaryFile()  # noqa: SIM115

    def read_back(start: int, size_bytes: int) -> Iterator[bytes]:
        scratch.seek(start)
        yield scratch.read(size_bytes)

    def document(path: str, record: BaseModel) -> _Member:
        text = record.model_dump_json(indent=1).encode()
        require_size(path, len(text), MAX_DOCUMENT_BYTES)
        start = scratch.tell()
        return _Member(path, hashlib.sha256(text).hexdigest(), scratch.write(text), read_back(start, len(text)))

    def stream(members: list[_Member]) -> Iterator[bytes]:
        with scratch:
            yield from _zipped(members)

    try:
        members = list(_members(db, study, document))
        members.insert(0, document(documents.MANIFEST, _manifest(members)))
        require_within_limits(study.name, len(members), sum(member.size_bytes for member in members))
    except BaseException:
        scratch.close()
        raise
    return stream(members)


def _members(db: Session, study: Study, document: Callable[[str, BaseModel], _Member]) -> Iterator[_Member]:
    record, run_ids = describe_study(db, study)
    yield document(documents.STUDY, record)
    for run, files in describe_runs(db, run_ids):
        yield document(run_path(run.number), run)
        for path, file in files.items():
            yield _Member(path, file.sha256, file.size_bytes, artifacts.stream(file))


def _manifest(members: list[_Member]) -> documents.Manifest:
    return documents.Manifest(
        format="pmemdash-bundle",
        version=documents.VERSION,
        written_by=f"pmemdash {version('pmemdash')}",
        written_at=datetime.now(UTC),
        sha256={member.path: member.sha256 for member in members},
    )


def _zipped(members: list[_Member]) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for member in members:
            with archive.open(member.path, "w") as entry:
                for block in member.blocks:
                    entry.write(block)
                    yield pipe.drain()
    yield pipe.drain()

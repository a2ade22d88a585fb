"""Raw files in PostgreSQL, a chunk at a time. A file becomes visible when its transaction commits, whole."""

import tempfile
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, BinaryIO, cast

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.core.bulk import copy_rows, one_of
from pmemdash.core.database import transaction
from pmemdash.core.errors import NotFound
from pmemdash.results.intake import Item
from pmemdash.results.models import Artifact, ArtifactChunk
from pmemdash.runs.models import Run

CHUNK_BYTES = 4 * 2**20
_SMALL_BYTES = 2**18
_AT_A_TIME = 100


def new_artifact(
    run_id: uuid.UUID,
    item: Item,
    *,
    purpose: str = "result",
    target: str | None = None,
    hints: Mapping[str, Any] | None = None,
) -> Artifact:
    return Artifact(
        id=uuid.uuid4(),
        run_id=run_id,
        name=item.name,
        sha256=item.sha256,
        size_bytes=item.size_bytes,
        redacted=item.redacted,
        purpose=purpose,
        target=target,
        hints=dict(hints or {}),
    )


def store(db: Session, files: Mapping[Artifact, Item]) -> None:
    db.add_all(files)
    db.flush()
    rows = ((artifact.id, n, chunk) for artifact, item in files.items() for n, chunk in enumerate(_chunks(item)))
    copy_rows(db, ArtifactChunk, ("artifact_id", "n", "data"), rows)


def _chunks(item: Item) -> Iterator[bytes]:
    assert item.open is not None
    with item.open() as file:
        file.seek(0)
        yield from iter(lambda: file.read(CHUNK_BYTES), b"")


def get_artifact(db: Session, artifact_id: uuid.UUID) -> Artifact:
    artifact = db.scalar(select(Artifact).join(Run).where(Artifact.id == artifact_id))
    if artifact is None:
        raise NotFound(f"There is no file {artifact_id}.", code="no_such_artifact")
    return artifact


def stream(artifact: Artifact) -> Iterator[bytes]:
    """A short transaction for each chunk, so that a slow download ties up no connection."""
    numbers, left = count(), artifact.size_bytes
    while left > 0:
        with transaction() as db:
            place = (ArtifactChunk.artifact_id == artifact.id, ArtifactChunk.n == next(numbers))
            chunk = db.scalars(select(ArtifactChunk.data).where(*place)).one()
        left -= len(chunk)
        yield chunk


@contextmanager
def spool() -> Iterator[BinaryIO]:
    """A scratch file that stays in memory while it is small."""
    with tempfile.SpooledTemporaryFile(max_size=CHUNK_BYTES) as file:
        yield cast(BinaryIO, file)


def opened_in_turn(files: Sequence[Artifact]) -> Iterator[tuple[Artifact, BinaryIO]]:
    """Each is open until the next is asked for. Small ones are fetched many at a time."""
    for start in range(0, len(files), _AT_A_TIME):
        some = files[start : start + _AT_A_TIME]
        small = one_of(ArtifactChunk.artifact_id, (one.id for one in some if one.size_bytes <= _SMALL_BYTES))
        with transaction() as db:
            contents = dict(db.execute(select(ArtifactChunk.artifact_id, ArtifactChunk.data).where(small)).all())
        for artifact in some:
            content = contents.get(artifact.id, b"")
            with spool() as file:
                file.writelines([content] if len(content) == artifact.size_bytes else stream(artifact))
                file.seek(0)
                yield artifact, file

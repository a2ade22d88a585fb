"""Removes for good what has had its time in the bin, a little in each transaction."""

import time
from functools import cache

from sqlalchemy import Select, delete, exists, func, select, tuple_
from sqlalchemy.orm import Session

from pmemdash.core.binned import seeing_bin
from pmemdash.core.database import transaction
from pmemdash.results.models import Artifact, ArtifactChunk
from pmemdash.runs.models import Run
from pmemdash.studies.models import Study

_TURN_S = 0.2  # the scheduler has wake-ups to send
_RUNS = 5
_CHUNKS = 25  # of up to 4 MiB


@cache
def _anything_due() -> Select[bool]:
    due = exists().where(Run.purge_at <= func.now()) | exists().where(Study.purge_at <= func.now())
    return select(due).execution_options(see_bin=True)


def purge_expired() -> bool:
    """Works for a moment, and says whether more is left."""
    deadline = time.monotonic() + _TURN_S
    with transaction() as db:
        more = bool(db.scalar(_anything_due()))
    while more and time.monotonic() < deadline:
        with transaction() as db, seeing_bin(db):
            more = _purge_some(db)
    return more


def _purge_some(db: Session) -> bool:
    expired = select(Run.id).where(Run.purge_at <= func.now()).order_by(Run.purge_at).limit(_RUNS)
    if runs := db.scalars(expired.with_for_update(skip_locked=True)).all():
        key = ArtifactChunk.artifact_id, ArtifactChunk.n
        chunks = select(*key).join(Artifact).where(Artifact.run_id.in_(runs)).limit(_CHUNKS)
        removed = db.connection().execute(delete(ArtifactChunk).where(tuple_(*key).in_(chunks))).rowcount
        if removed < _CHUNKS:
            db.connection().execute(delete(Run).where(Run.id.in_(runs)))
        return True
    emptied = select(Study.id).where(Study.purge_at <= func.now(), ~exists().where(Run.study_id == Study.id))
    if study := db.scalar(emptied.limit(1).with_for_update(skip_locked=True)):
        db.connection().execute(delete(Study).where(Study.id == study))
    return study is not None

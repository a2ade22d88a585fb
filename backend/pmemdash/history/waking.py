"""Wakes a worker for each batch that has ended and whose cases are still to be searched for change points."""

import uuid
from functools import cache

from sqlalchemy import ColumnElement, Select, SQLColumnExpression, exists, or_, select, update
from sqlalchemy.orm import Session

from pmemdash.core.database import second
from pmemdash.core.leases import from_now
from pmemdash.core.queue import DETECT_CHANGES, INGEST_QUEUE, WakeUp, enqueue_after_commit
from pmemdash.history.models import Touch
from pmemdash.plans.models import Execution
from pmemdash.runs.models import Run
from pmemdash.runs.steps import UNFINISHED, Step

_RESEND_S = 60


def goes_on(batch: SQLColumnExpression[uuid.UUID], *, parsing: bool = False) -> ColumnElement[bool]:
    """Whether a batch has yet to end. With `parsing`, a run that is being parsed again counts too."""
    run = second(Run)
    busy: ColumnElement[bool] = run.status.in_(UNFINISHED)
    if parsing:
        busy |= run.due_at.is_not(None) & (run.step == Step.INGEST)
    return or_(
        exists().where(run.batch == batch, busy),
        exists().where(Execution.id == batch, Execution.finished_at.is_(None)),
    )


@cache
def _ended_batches() -> Select[uuid.UUID]:
    unsent = or_(Touch.sent_at.is_(None), Touch.sent_at < from_now(-_RESEND_S))
    batches = select(Touch.batch).where(unsent).distinct().subquery()
    return select(batches.c.batch).where(~goes_on(batches.c.batch, parsing=True))


def wake_detection(db: Session) -> None:
    """One message for each batch that has ended, and again if it is lost."""
    if ended := db.scalars(_ended_batches()).all():
        due = select(Touch.id).where(Touch.batch.in_(ended)).with_for_update(skip_locked=True)
        db.execute(update(Touch).where(Touch.id.in_(due)).values(sent_at=from_now(0)))
    for batch in ended:
        enqueue_after_commit(db, WakeUp(DETECT_CHANGES, INGEST_QUEUE, batch))

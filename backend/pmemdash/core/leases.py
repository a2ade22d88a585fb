"""Leases: how exactly one worker at a time gets a run's step or a job. All times are the database's.

A row is claimed when it is due and not leased, so extra messages do nothing. A claim raises `attempt`, and every
later write requires that value, so a worker that lost its lease can change nothing.
"""

import uuid
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import ClassVar, Generic, TypeVar

from sqlalchemy import ColumnElement, Executable, bindparam, case, func, or_, select, update
from sqlalchemy.orm import Mapped, Session, mapped_column

from pmemdash.core.database import UuidKey
from pmemdash.core.queue import WakeUp, enqueue_after_commit
from pmemdash.core.settings import get_settings
from pmemdash.core.transitions import log_transitions

MAX_CRASHES = 3
_EARLY_S = 0.1  # a delayed message is timed by the worker's clock, which may run a little ahead of the database's
_OVERDUE_S = 1
_RESEND_S = 5
_LONGEST_RESEND_S = 60


class Leased:
    """Columns for a table whose rows are worked on by Celery tasks."""

    task: ClassVar[str]

    id: Mapped[UuidKey]
    queue: Mapped[str]
    due_at: Mapped[datetime | None]  # null when nothing is left to do
    lease_until: Mapped[datetime | None]
    resent_at: Mapped[datetime | None]
    attempt: Mapped[int] = mapped_column(default=0)
    crashes: Mapped[int] = mapped_column(default=0)  # leases that ran out, one after another


log_transitions(Leased)
Row = TypeVar("Row", bound=Leased)


class LeaseLost(Exception):
    """Another worker has the row now."""


def from_now(seconds: float) -> ColumnElement[datetime]:
    return func.clock_timestamp() + timedelta(seconds=seconds)


def now_of(db: Session) -> datetime:
    moment: datetime = db.scalars(select(func.clock_timestamp())).one()
    return moment


def _unleased(model: type[Leased]) -> ColumnElement[bool]:
    return or_(model.lease_until.is_(None), model.lease_until < from_now(0))


def _held_by(model: type[Leased], row_id: object, attempt: object) -> tuple[ColumnElement[bool], ...]:
    return model.id == row_id, model.attempt == attempt, model.lease_until.is_not(None)


def schedule(db: Session, row: Leased, delay_s: float = 0) -> None:
    """Make a row due, and wake a worker for it once the transaction commits."""
    row.id = row.id or uuid.uuid4()
    row.due_at = from_now(delay_s)
    row.resent_at = None
    enqueue_after_commit(db, WakeUp(row.task, row.queue, row.id, delay_s))


def release(db: Session, row: Leased, *, again_in_s: float | None) -> None:
    """End a lease. With `again_in_s=None` the row is finished."""
    row.lease_until = None
    row.crashes = 0
    if again_in_s is None:
        row.due_at = None
    else:
        schedule(db, row, again_in_s)


@dataclass(frozen=True)
class Lease(Generic[Row]):
    model: type[Row]
    id: uuid.UUID
    attempt: int

    def _held(self) -> tuple[ColumnElement[bool], ...]:
        return _held_by(self.model, self.id, self.attempt)

    def lock(self, db: Session) -> Row:
        """The row, locked for this transaction. Every write under a lease starts here."""
        locking = _locking(self.model)  # type: ignore[arg-type]  # a class is hashable
        row: Row | None = db.scalar(locking, {"id": self.id, "attempt": self.attempt})
        if row is None:
            raise LeaseLost(f"{self.model.__name__} {self.id}")
        return row

    def renew(self, db: Session) -> None:
        db.execute(update(self.model).where(*self._held()).values(lease_until=from_now(get_settings().lease_s)))

    def give_back(self, db: Session) -> None:
        """With nothing done, and no crash counted. The row is still due, so the scheduler wakes a worker for it."""
        db.execute(update(self.model).where(*self._held()).values(lease_until=None, resent_at=None))


def claim(db: Session, model: type[Row], row_id: uuid.UUID, queue: str) -> Lease[Row] | None:
    """Take a row's lease if it is due, free, and still meant for the queue that the message came by."""
    claiming = _claiming(model, get_settings().lease_s)  # type: ignore[arg-type]
    attempt = db.scalar(claiming, {"row": row_id, "came_by": queue})
    return None if attempt is None else Lease(model, row_id, attempt)


# These three run all the time, and building a statement costs more than running it.
@cache
def _locking(model: type[Leased]) -> Executable:
    held = _held_by(model, bindparam("id"), bindparam("attempt"))
    return select(model).where(*held).with_for_update(of=model, key_share=True)


@cache
def _claiming(model: type[Leased], lease_s: float) -> Executable:
    crashed = model.lease_until > func.pg_postmaster_start_time()  # nobody could renew it while the server was down
    return (
        update(model)
        .where(model.id == bindparam("row"), model.queue == bindparam("came_by"))
        .where(model.due_at <= from_now(_EARLY_S), _unleased(model))
        .values(
            attempt=model.attempt + 1,
            crashes=model.crashes + case((crashed, 1), else_=0),
            lease_until=from_now(lease_s),
        )
        .returning(model.attempt)
    )


@cache
def _mark_overdue(model: type[Leased]) -> Executable:
    # A row that nobody picks up is sent less and less often, so a site with no worker does not fill Redis.
    waited_s = func.extract("epoch", from_now(0) - model.due_at)
    rested_s = func.extract("epoch", from_now(0) - model.resent_at)
    pause_s = func.least(func.greatest(waited_s / 4, _RESEND_S), _LONGEST_RESEND_S)
    overdue = (
        select(model.id)
        .where(model.due_at < from_now(-_OVERDUE_S), _unleased(model))
        .where(or_(model.resent_at.is_(None), rested_s > pause_s))
        .with_for_update(skip_locked=True, key_share=True)
    )
    marking = update(model).where(model.id.in_(overdue)).values(resent_at=from_now(0))
    return marking.returning(model.id, model.queue).execution_options(synchronize_session=False)


def wake_overdue(db: Session, model: type[Leased]) -> int:
    """Make up for lost messages and dead workers. Several callers at once do no harm."""
    rows = db.execute(_mark_overdue(model)).all()  # type: ignore[arg-type]  # a class is hashable
    for row_id, queue in rows:
        enqueue_after_commit(db, WakeUp(model.task, queue, row_id))
    return len(rows)

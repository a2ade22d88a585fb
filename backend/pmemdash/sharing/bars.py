"""Which reservations keep a run from starting. It imports tables only, since the scheduler uses it."""

import uuid
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, SQLColumnExpression, Text, and_, cast, exists, func, or_, select
from sqlalchemy.orm import Session

from pmemdash.core.leases import from_now
from pmemdash.runs.models import Run, RunTarget
from pmemdash.sharing.models import Reservation


def not_over() -> ColumnElement[bool]:
    return or_(Reservation.ends_at.is_(None), Reservation.ends_at > from_now(0))


def _bars(user_id: SQLColumnExpression[Any] | uuid.UUID | None, end: SQLColumnExpression[Any]) -> ColumnElement[bool]:
    anothers = or_(Reservation.kind == "maintenance", Reservation.user_id.is_distinct_from(user_id))
    return and_(anothers, not_over(), Reservation.starts_at < end)


def is_barred() -> ColumnElement[bool]:
    """For a query on runs."""
    of_target = exists().where(RunTarget.run_id == Run.id, RunTarget.machine_id == Reservation.machine_id)
    of_migration = Run.migration["machine_ids"].bool_op("?")(cast(Reservation.machine_id, Text))
    end = from_now(0) + func.coalesce(Run.length["needs_s"].as_float(), 0) * timedelta(seconds=1)
    on_machine = of_target.correlate_except(RunTarget) | of_migration
    return exists().where(_bars(Run.created_by_id, end), on_machine).correlate_except(Reservation)


def first_bar(
    db: Session, machine_ids: Collection[uuid.UUID], user_id: uuid.UUID | None, needs_s: float
) -> Reservation | None:
    bars = select(Reservation).where(Reservation.machine_id.in_(machine_ids), _bars(user_id, from_now(needs_s)))
    return db.scalar(bars.order_by(Reservation.kind != "maintenance", Reservation.starts_at).limit(1))


def _clock(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%d %H:%M UTC")


def span(start: datetime, end: datetime | None) -> str:
    return f"from {_clock(start)} until {_clock(end) if end else 'further notice'}"


def describe(one: Reservation, now: datetime) -> str:
    start = f" from {_clock(one.starts_at)}" if one.starts_at > now else ""
    end = f"until {_clock(one.ends_at)}" if one.ends_at else "until further notice"
    state = "in maintenance" if one.kind == "maintenance" else f"reserved for {one.user.username}"
    return f"{one.machine.name} is {state}{start} {end}{f' ({one.note})' if one.note else ''}."


def why_it_waits(bar: Reservation, now: datetime) -> str:
    return describe(bar, now) + (" The run might not end before that begins." if bar.starts_at > now else "")

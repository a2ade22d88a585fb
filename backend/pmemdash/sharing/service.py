"""Reserving a machine, and putting it in maintenance. Neither touches a run that has started."""

import uuid
from collections import defaultdict
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.accounts.models import User
from pmemdash.core.errors import Conflict, Forbidden, Invalid, NotFound
from pmemdash.core.leases import now_of
from pmemdash.hosts.models import Host, Machine
from pmemdash.sharing.bars import describe, not_over
from pmemdash.sharing.models import Reservation
from pmemdash.sharing.schemas import MaintenanceIn, ReservationIn

_LONGEST_FOR_A_MEMBER = timedelta(days=90)


def by_machine(db: Session) -> dict[uuid.UUID, list[Reservation]]:
    """Those in force and those to come."""
    found = defaultdict(list)
    for one in db.scalars(select(Reservation).where(not_over()).order_by(Reservation.starts_at, Reservation.id)):
        found[one.machine_id].append(one)
    return found


def _lock_and_list(db: Session, machine_id: uuid.UUID, kind: str) -> list[Reservation]:
    """Requests for one machine take turns, so each sees what the one before it stored."""
    db.execute(select(Machine.id).where(Machine.id == machine_id).with_for_update(key_share=True))
    live = select(Reservation).where(Reservation.machine_id == machine_id, Reservation.kind == kind, not_over())
    return list(db.scalars(live.order_by(Reservation.starts_at)))


def _require_later(end: datetime | None, start: datetime, now: datetime) -> None:
    if end and end <= start:
        cause = "it has already passed" if end <= now else "it must come after the start"
        raise Invalid(f"The end cannot be used: {cause}.", code="bad_end", fields={"ends_at": cause})


def reserve(db: Session, host: Host, spec: ReservationIn, user: User, *, is_admin: bool) -> Reservation:
    others, now = _lock_and_list(db, host.machine_id, "reservation"), now_of(db)
    start = max(spec.starts_at or now, now)
    _require_later(spec.ends_at, start, now)
    if spec.ends_at - start > _LONGEST_FOR_A_MEMBER and not is_admin:
        cause = f"a member may reserve a host for at most {_LONGEST_FOR_A_MEMBER.days} days"
        advice = "Choose an earlier end, or ask an admin."
        raise Invalid(f"The end cannot be used: {cause}. {advice}", code="bad_end", fields={"ends_at": cause})
    for other in others:
        if other.starts_at < spec.ends_at and (other.ends_at is None or start < other.ends_at):
            raise Conflict(f"{describe(other, now)} Choose a time that does not overlap.", code="already_reserved")
    made = Reservation(machine_id=host.machine_id, kind="reservation", user_id=user.id, note=spec.note or "")
    made.starts_at, made.ends_at, made.wake_at = start, spec.ends_at, now
    db.add(made)
    db.flush()
    db.refresh(made)  # for its times in UTC
    return made


def end_reservation(db: Session, reservation_id: uuid.UUID, user: User, *, is_admin: bool) -> Reservation:
    live = select(Reservation).where(Reservation.id == reservation_id, Reservation.kind == "reservation", not_over())
    one = db.scalar(live)
    if one is None:
        raise NotFound(f"There is no reservation {reservation_id}, or it has ended.", code="no_such_reservation")
    if one.user_id != user.id and not is_admin:
        raise Forbidden(f"Only {one.user.username} or an admin may end this reservation.")
    one.ends_at = one.wake_at = now_of(db)
    return one


def end_reservations_of(db: Session, user: User) -> None:
    """For someone who may no longer launch. Maintenance is about the host, so it stays."""
    live = select(Reservation).where(Reservation.user_id == user.id, Reservation.kind == "reservation", not_over())
    for one in db.scalars(live).all():
        one.ends_at = one.wake_at = now_of(db)


def start_maintenance(db: Session, host: Host, spec: MaintenanceIn, user: User) -> Reservation:
    current, now = _lock_and_list(db, host.machine_id, "maintenance"), now_of(db)
    _require_later(spec.ends_at, now, now)
    one = current[0] if current else Reservation(machine_id=host.machine_id, kind="maintenance", starts_at=now)
    one.user_id, one.note, one.ends_at, one.wake_at = user.id, spec.reason, spec.ends_at, now
    db.add(one)
    db.flush()
    db.refresh(one)
    return one


def end_maintenance(db: Session, host: Host) -> None:
    current = _lock_and_list(db, host.machine_id, "maintenance")
    if not current:
        raise NotFound(f"{host.name} is not in maintenance.", code="not_in_maintenance")
    current[0].ends_at = current[0].wake_at = now_of(db)

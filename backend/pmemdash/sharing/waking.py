"""Has the waiting runs look again when a reservation begins or ends. The scheduler asks every second."""

from functools import cache

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from pmemdash.core.leases import from_now, now_of
from pmemdash.runs import holds
from pmemdash.sharing.models import Reservation


@cache
def _turning() -> Select[Reservation]:
    due = select(Reservation).where(Reservation.wake_at <= from_now(0))
    return due.with_for_update(of=Reservation, skip_locked=True)


def wake_reserved(db: Session) -> None:
    for one in db.scalars(_turning()).all():
        now = now_of(db)
        one.wake_at = next((moment for moment in (one.starts_at, one.ends_at) if moment and moment > now), None)
        holds.wake_waiting(db, one.machine_id)

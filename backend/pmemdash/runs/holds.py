"""One run at a time on each machine, in the order in which they were asked for."""

from collections.abc import Collection
from uuid import UUID

from sqlalchemy import Select, delete, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pmemdash.core.leases import schedule
from pmemdash.hosts.models import Hold, Machine
from pmemdash.runs.models import Run, RunTarget
from pmemdash.runs.steps import Step


def _waiting_on(machine_ids: Collection[UUID]) -> Select[Run]:
    on_machine = Run.targets.any(RunTarget.machine_id.in_(machine_ids))
    return select(Run).where(Run.status == "queued", Run.step == Step.WAIT, on_machine).order_by(Run.number)


def _machines(run: Run) -> list[UUID]:
    return sorted({target.machine_id for target in run.targets})


def has_older_run_waiting(db: Session, run: Run) -> bool:
    return db.scalar(_waiting_on(_machines(run)).where(Run.number < run.number).limit(1)) is not None


def acquire(db: Session, run: Run) -> str | None:
    """Take all the run's machines or none. Returns what it has to wait for, or None once it has them."""
    machine_ids = _machines(run)
    held = db.execute(
        select(Machine.name, Run.number, Run.finished_at)
        .join(Hold, Hold.machine_id == Machine.id)
        .outerjoin(Run, Run.id == Hold.owner_id)
        .where(Machine.id.in_(machine_ids))
    ).first()
    if held is not None:
        machine, number, finished_at = held
        if finished_at:
            return f"Run {number} has not been cleaned up on {machine}, which takes no other run until it answers."
        return f"Run {number} is using {machine}." if number else f"{machine} is reserved."

    # The primary key decides between two runs that both saw the machine free. Id order rules out a deadlock.
    rows = [{"machine_id": machine_id, "owner_kind": "run", "owner_id": run.id} for machine_id in machine_ids]
    won = db.scalars(insert(Hold).values(rows).on_conflict_do_nothing().returning(Hold.machine_id)).all()
    if len(won) < len(machine_ids):
        db.execute(delete(Hold).where(Hold.owner_id == run.id))
        return "Another run has just taken its machine."
    return None


def release(db: Session, run: Run) -> None:
    """Give up the run's machines, or its place in their queues, and wake whichever run is next."""
    db.execute(delete(Hold).where(Hold.owner_id == run.id))
    for machine_id in _machines(run):
        # Only younger runs, so that rows are always locked in the order of their numbers.
        following = _waiting_on([machine_id]).where(Run.number > run.number).limit(1)
        if waiting := db.scalar(following.with_for_update(of=Run, key_share=True)):
            schedule(db, waiting)

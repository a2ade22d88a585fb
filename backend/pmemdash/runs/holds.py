"""One run or job at a time on each machine.

Runs go in the order in which they were asked for, and so do the jobs that change a host. Such a job is short and has
someone watching it, so it goes before the runs that still wait. A run that a reservation bars keeps its number,
and stands in nobody's way meanwhile. Jobs pay no heed to reservations.
"""

from collections.abc import Collection
from typing import Literal
from uuid import UUID

from sqlalchemy import ColumnElement, Select, Text, delete, exists, func, select, tuple_
from sqlalchemy.dialects.postgresql import array, insert
from sqlalchemy.orm import Session

from pmemdash.core.leases import schedule
from pmemdash.hosts.models import Hold, Host, Machine
from pmemdash.jobs.models import Job
from pmemdash.runs.models import Run, RunTarget
from pmemdash.runs.steps import Step
from pmemdash.sharing.bars import first_bar, is_barred
from pmemdash.sharing.models import Reservation

# The jobs that need their machine to themselves, and what each is said to be doing.
CHANGES = {
    "create_vm": "creating a VM",
    "add_storage": "adding storage",
    "remove_storage": "removing storage",
    "set_power": "switching the power",
    "restore_vm": "putting a VM back",
    "remove_target": "removing a target",
    "remove_leftover": "removing a leftover",
    "discard_data_set": "discarding a data set",
}


def migrates_between(key: Literal["host_ids", "machine_ids"], ids: Collection[UUID]) -> ColumnElement[bool]:
    """Runs whose migration needs one of these."""
    return Run.migration[key].bool_op("?|")(array([str(each) for each in ids], type_=Text))


def _queued_on(machine_ids: Collection[UUID]) -> Select[Run]:
    on_machine = Run.targets.any(RunTarget.machine_id.in_(machine_ids)) | migrates_between("machine_ids", machine_ids)
    return select(Run).where(Run.status == "queued", Run.step == Step.WAIT, on_machine).order_by(Run.number)


def _waiting_on(machine_ids: Collection[UUID]) -> Select[Run]:
    return _queued_on(machine_ids).where(~Run.awaits_boot, ~is_barred())


def count_in_line(db: Session, machine_ids: Collection[UUID]) -> int:
    return db.scalar(_waiting_on(machine_ids).with_only_columns(func.count(Run.id)).order_by(None)) or 0


def wake_waiting(db: Session, machine_id: UUID) -> None:
    """A run whose row is locked is awake already."""
    for run in db.scalars(_queued_on([machine_id]).with_for_update(of=Run, key_share=True, skip_locked=True)).all():
        schedule(db, run)


def _jobs_waiting_on(machine_ids: Collection[UUID]) -> Select[Job]:
    on_machine = Job.host_id.in_(select(Host.id).where(Host.machine_id.in_(machine_ids)))
    in_line = Job.due_at.is_not(None), Job.status == "queued", Job.kind.in_(CHANGES)
    return select(Job).where(*in_line, on_machine).order_by(Job.created_at, Job.id)


def machines_of(db: Session, owner: Run | Job) -> list[UUID]:
    if isinstance(owner, Job):
        return list(db.scalars(select(Host.machine_id).where(Host.id == owner.host_id)))
    of_migration = map(UUID, (owner.migration or {}).get("machine_ids", ()))
    return sorted({*(target.machine_id for target in owner.targets), *of_migration})


def has_older_run_waiting(db: Session, run: Run) -> bool:
    return db.scalar(_waiting_on(machines_of(db, run)).where(Run.number < run.number).limit(1)) is not None


def bar_of(db: Session, run: Run) -> Reservation | None:
    return first_bar(db, machines_of(db, run), run.created_by_id, run.length["needs_s"] if run.length else 0)


def is_holding(db: Session, owner: Run | Job) -> bool:
    return bool(db.scalar(select(exists().where(Hold.owner_id == owner.id))))


def acquire(db: Session, owner: Run | Job) -> str | None:
    """Take all the owner's machines or none. Returns what it has to wait for, or None once it has them."""
    if is_holding(db, owner):
        return None
    machine_ids = machines_of(db, owner)
    if obstacle := holder(db, owner) or _job_ahead(db, machine_ids, owner):
        return obstacle

    # The primary key decides between two that both saw the machine free. Id order rules out a deadlock.
    kind = "job" if isinstance(owner, Job) else "run"
    rows = [{"machine_id": machine_id, "owner_kind": kind, "owner_id": owner.id} for machine_id in machine_ids]
    won = db.scalars(insert(Hold).values(rows).on_conflict_do_nothing().returning(Hold.machine_id)).all()
    if len(won) < len(machine_ids):
        db.execute(delete(Hold).where(Hold.owner_id == owner.id))
        return "Another run or job has just taken its machine."
    return None


def holder(db: Session, owner: Run | Job) -> str | None:
    """Says who has one of the machines that the owner needs."""
    # A job goes with its host, and then nobody is left to give its machine back.
    db.execute(delete(Hold).where(Hold.owner_kind == "job", ~exists().where(Job.id == Hold.owner_id)))
    return holder_of(db, machines_of(db, owner))


def holder_of(db: Session, machine_ids: Collection[UUID]) -> str | None:
    held = db.execute(
        select(Machine.name, Run.number, Run.finished_at, Job.kind)
        .join(Hold, Hold.machine_id == Machine.id)
        .outerjoin(Run, Run.id == Hold.owner_id)
        .outerjoin(Job, Job.id == Hold.owner_id)
        .where(Machine.id.in_(machine_ids))
    ).first()
    if held is None:
        return None
    machine, number, finished_at, job_kind = held
    if job_kind:
        return f"A job is {CHANGES[job_kind]} on {machine}."
    if finished_at:
        return f"Run {number} has not been cleaned up on {machine}, which takes no other run until it answers."
    return f"Run {number} is using {machine}." if number else f"{machine} is in use."


def _job_ahead(db: Session, machine_ids: Collection[UUID], owner: Run | Job) -> str | None:
    ahead = _jobs_waiting_on(machine_ids)
    if isinstance(owner, Job):
        ahead = ahead.where(tuple_(Job.created_at, Job.id) < (owner.created_at, owner.id))
    job = db.scalar(ahead.limit(1))
    return f"A job for {CHANGES[job.kind]} goes first." if job else None


def release(db: Session, owner: Run | Job) -> None:
    """Give up the owner's machines, or its place in their queues, and wake whichever job or run is next."""
    db.execute(delete(Hold).where(Hold.owner_id == owner.id))
    for machine_id in machines_of(db, owner):
        # A job whose row is locked is awake already.
        jobs = _jobs_waiting_on([machine_id]).where(Job.id != owner.id).limit(1)
        runs = _waiting_on([machine_id]).limit(1)
        if isinstance(owner, Run):  # only younger runs, so that rows are always locked in the order of their numbers
            runs = _waiting_on([machine_id]).where(Run.number > owner.number).limit(1)
        following = db.scalar(jobs.with_for_update(of=Job, key_share=True, skip_locked=True)) or db.scalar(
            runs.with_for_update(of=Run, key_share=True)
        )
        if following:
            schedule(db, following)

"""What people do to an execution."""

import uuid

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from pmemdash.accounts.access import Identity
from pmemdash.core.database import Json
from pmemdash.core.errors import Conflict, NotFound
from pmemdash.core.leases import from_now, schedule
from pmemdash.plans import blocks, owners
from pmemdash.plans.advancing import advance, withdraw
from pmemdash.plans.agenda import AHEAD, Agenda
from pmemdash.plans.models import Execution
from pmemdash.runs.models import Run
from pmemdash.runs.service import cancel_all
from pmemdash.runs.steps import UNFINISHED
from pmemdash.studies.models import Study
from pmemdash.studies.service import get_study, lock_for_change

_SHUTDOWN_S = 10


def get_execution(db: Session, execution_id: uuid.UUID, *, lock: bool = False) -> Execution:
    locking = {"key_share": True} if lock else None
    execution = db.get(Execution, execution_id, with_for_update=locking, populate_existing=lock)
    if execution is None:
        raise NotFound(f"There is no execution {execution_id}.", code="no_such_execution")
    get_study(db, str(execution.study_id))  # refuses one that is in the bin
    return execution


def require_idle(db: Session, study: Study) -> None:
    if other := db.scalar(select(Execution).where(Execution.study_id == study.id, Execution.finished_at.is_(None))):
        raise Conflict(
            f"The plan of {study.name} is still {other.status}. Let it finish, or cancel it.", code="plan_unfinished"
        )


def _open(db: Session, execution_id: uuid.UUID, verb: str) -> Execution:
    execution = get_execution(db, execution_id, lock=True)
    if execution.status in ("cancelling", "cancelled", "finished"):
        state = "has finished" if execution.status == "finished" else "was cancelled"
        raise Conflict(f"The plan {state}, so there is nothing to {verb}.", code="plan_ended")
    return execution


def pause(db: Session, execution_id: uuid.UUID) -> Execution:
    execution = _open(db, execution_id, "pause")
    if execution.status == "running":
        execution.status = "paused"
        withdraw(Agenda(db, execution))
    return execution


def resume(db: Session, execution_id: uuid.UUID, caller: Identity) -> Execution:
    execution = _open(db, execution_id, "resume")
    agenda = Agenda(db, execution)
    owners.take_over(db, execution, agenda.cases, caller)
    if execution.status == "waiting" and (block := agenda.following()):
        blocks.start_checks(agenda, block)
    execution.status = "running"
    schedule(db, execution)
    return execution


def cancel(db: Session, execution_id: uuid.UUID) -> Execution:
    execution = get_execution(db, execution_id, lock=True)
    if execution.status not in ("cancelling", "cancelled"):
        agenda = Agenda(db, _open(db, execution_id, "cancel"))
        execution.status = "cancelling"
        withdraw(agenda)
        for item in agenda.items:
            if item.status in AHEAD:
                item.status = "skipped"
        cancel_all(db, Run.batch == execution.id, reason="Its plan was cancelled.")
        advance(db, execution)
        schedule(db, execution)
    return execution


def retry(db: Session, execution_id: uuid.UUID, caller: Identity) -> Execution:
    study = lock_for_change(db, db.get_one(Study, get_execution(db, execution_id).study_id))
    execution = get_execution(db, execution_id, lock=True)
    if execution.status in ("cancelling", "cancelled"):
        raise Conflict("The plan was cancelled. Apply it again instead.", code="plan_ended")
    agenda = Agenda(db, execution)
    if not (failed := agenda.runs("failed")):
        raise Conflict("No run of the plan has failed, so there is nothing to run again.", code="nothing_failed")
    owners.take_over(db, execution, agenda.cases, caller)
    in_force: int | None = agenda.items[-1].spec["block"]
    if execution.finished_at is not None:
        require_idle(db, study)
        execution.status, execution.finished_at, in_force = "running", None, None  # the hosts may have changed since

    again: list[tuple[str, Json]] = []
    last = agenda.items[-1].spec["block"]
    for item in sorted(failed, key=lambda item: (item.spec["block"] != last, item.spec["block"])):
        if item.spec["block"] != in_force:
            in_force = item.spec["block"]
            again.append(agenda.block_again(item.spec["block"]))
        again.append(("run", item.spec))
        item.status = "retried"
        agenda.stored(item).settled = False
    agenda.store_cases()
    agenda.insert(None, again)
    schedule(db, execution)
    return execution


def interrupt(db: Session, doomed: ColumnElement[bool]) -> None:
    """A shutdown is about to cancel these runs. Their plans stand still for now, and later run them again."""
    batches = select(Run.batch).where(doomed, Run.status.in_(UNFINISHED))
    for execution in db.scalars(select(Execution).where(Execution.id.in_(batches)).with_for_update(key_share=True)):
        execution.attempt, execution.lease_until = execution.attempt + 1, from_now(_SHUTDOWN_S)
        agenda = Agenda(db, execution)
        withdraw(agenda)
        for item in agenda.runs("queued"):
            item.spec = item.spec | {"interrupted": str(item.run_id)}

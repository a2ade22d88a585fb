"""Moves an execution on. It reads its place from the database, so extra calls do no harm."""

from sqlalchemy import func, update
from sqlalchemy.orm import Session

from pmemdash.accounts.models import User
from pmemdash.core.errors import AppError
from pmemdash.hosts.service import get_target
from pmemdash.plans import blocks, decisions, owners
from pmemdash.plans.agenda import Agenda, fail
from pmemdash.plans.models import Execution, Item
from pmemdash.results.models import Trial
from pmemdash.runs import holds
from pmemdash.runs.deadlines import QUEUE_TIMEOUT
from pmemdash.runs.launch import queue_run
from pmemdash.runs.models import Run
from pmemdash.runs.orders import check_order
from pmemdash.runs.service import get_run
from pmemdash.runs.steps import FINAL, Step
from pmemdash.studies.models import Study

_MOST_IN_FLIGHT = 2


def advance(db: Session, execution: Execution) -> None:
    """The execution must be locked. A run and the mark on its item are stored together, so none is queued twice."""
    if execution.finished_at is not None:
        return
    agenda = Agenda(db, execution)
    _take_outcomes(agenda)
    _pause_if_not_allowed(agenda)
    while execution.status == "running" and _next_step(agenda):
        pass
    ended = execution.status == "cancelling" or (execution.status == "running" and not agenda.following())
    if ended and not agenda.runs("queued"):
        execution.status = "cancelled" if execution.status == "cancelling" else "finished"
        execution.finished_at = db.scalars(func.clock_timestamp().select()).one()
        execution.unannounced = True
    db.flush()


def _pause_if_not_allowed(agenda: Agenda) -> None:
    execution = agenda.execution
    if execution.status == "running" and (reason := owners.objection(agenda.db, execution, agenda.cases)):
        withdraw(agenda)
        if agenda.following() or decisions.open_cases(agenda, None):
            execution.status = "paused"
            agenda.note(f"Paused. {reason} Whoever resumes it takes it over.")


def _take_outcomes(agenda: Agenda) -> None:
    for item in agenda.runs("queued"):
        run = agenda.run_of(item)
        if item.status != "queued" or (run and run.status not in FINAL):
            continue
        if run is None:
            fail(item, "run_removed", "The run was removed.")
        elif run.status == "cancelled" and agenda.execution.status == "cancelling":
            item.status = "skipped"
        elif run.status == "cancelled" and item.spec.get("interrupted") == str(run.id):
            item.status, item.run_id = "pending", None
        elif run.status == "cancelled":
            fail(item, "cancelled", f"Run {run.number} was cancelled.")
        elif run.status == "failed":
            item.status, item.failure = "failed", run.failure
            if run.failure and run.failure["code"] == QUEUE_TIMEOUT:
                agenda.give_up(run.failure)
        elif reason := blocks.contradiction(agenda.stored(item).case, run):
            _disown(agenda, item, run, reason)
        else:
            item.status = "succeeded"


def _disown(agenda: Agenda, item: Item, run: Run, reason: str) -> None:
    """The run's label is false. It leaves every comparison, and its block is entered again."""
    agenda.db.execute(update(Trial).where(Trial.run_id == run.id).values(excluded_reason=reason))
    fail(item, "false_label", reason)
    if agenda.execution.status != "cancelling":
        withdraw(agenda)
        following = agenda.following()
        if following and following.kind == "run":
            kind, spec = agenda.block_again(item.spec["block"])
            agenda.insert(following, [(kind, spec | {"problem": reason})])
            agenda.items[following.position - 1].status = "waiting"


def withdraw(agenda: Agenda) -> None:
    """Take back the runs that have not started, so that they leave no trace."""
    for item in reversed(agenda.runs("queued")):  # the last first, so that releasing one starts no other
        run = agenda.run_of(item)
        if run and run.step == Step.WAIT and (run := get_run(agenda.db, run.id, lock=True)).step == Step.WAIT:
            run.step = None
            holds.release(agenda.db, run)
            item.status, item.run_id = "pending", None
            agenda.db.flush()
            agenda.db.delete(run)


def _next_step(agenda: Agenda) -> bool:
    """False when there is nothing to do but wait."""
    item, in_flight = agenda.following(), agenda.runs("queued")
    if undecided := decisions.open_cases(agenda, item):
        if not in_flight:
            decisions.add_round(agenda, undecided, item)
        return not in_flight
    if item is None:
        return False
    if item.kind == "block":
        return not in_flight and blocks.enter(agenda, item)
    if len(in_flight) >= _MOST_IN_FLIGHT or (in_flight and agenda.stored(item).case.knee):
        return False
    try:
        if not all(_would_follow(agenda, item, other) for other in in_flight):
            return False
        _queue(agenda, item)
    except AppError as error:
        fail(item, error.code, error.detail)
    return True


def _would_follow(agenda: Agenda, item: Item, other: Item) -> bool:
    """Only a machine that they share keeps two runs in turn. Side by side, they might share a network or an array."""
    run = agenda.run_of(other)
    if run is None or run.step == Step.INGEST:
        return True
    machines = {get_target(agenda.db, name).host.machine_id for name in agenda.stored(item).case.targets}
    return any(member.machine_id in machines for member in run.targets)


def _queue(agenda: Agenda, item: Item) -> None:
    db, execution = agenda.db, agenda.execution
    study = db.get_one(Study, execution.study_id)
    user = db.get(User, execution.created_by_id) if execution.created_by_id else None
    order = check_order(db, decisions.spec_of(agenda, item))
    case_keys = agenda.stored(item).case.case_keys
    run = queue_run(db, order, study, execution.id, user, case_keys, execution.queue_timeout_s)
    item.status, item.run_id = "queued", run.id

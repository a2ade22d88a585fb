"""Advances executions and fires schedules, each in one transaction under its lease."""

import uuid

from pmemdash.core.database import transaction
from pmemdash.core.leases import MAX_CRASHES, from_now, release
from pmemdash.plans import advancing, schedules
from pmemdash.plans.agenda import Agenda
from pmemdash.plans.models import Execution, Schedule
from pmemdash_workers.leasing import leased

_TIMER_S = 60  # the scheduler wakes an execution sooner when one of its runs or checks has ended
_CRASHED = "pmemdash hit an error of its own. The log of the ingest worker has the details."


def advance_plan(execution_id: uuid.UUID, queue: str) -> None:
    with leased(Execution, execution_id, queue) as lease:
        if lease is None:
            return
        with transaction() as db:
            execution = lease.lock(db)
            if execution.crashes >= MAX_CRASHES and execution.status == "running":
                execution.status = "paused"
                Agenda(db, execution).note(f"It was paused because {_CRASHED}")
            else:
                advancing.advance(db, execution)
            release(db, execution, again_in_s=None)
            if execution.finished_at is None:  # with no delayed message, of which every run would leave one
                execution.due_at, execution.resent_at = from_now(_TIMER_S), None


def fire_schedule(schedule_id: uuid.UUID, queue: str) -> None:
    with leased(Schedule, schedule_id, queue) as lease:
        if lease is None:
            return
        with transaction() as db:
            schedule = lease.lock(db)
            if schedule.crashes >= MAX_CRASHES:
                schedules.record(db, schedule, f"Skipped: {_CRASHED}")
            else:
                schedules.fire(db, schedule)

"""The run state machine.

    wait -> check -> prepare -> run --------> collect -> tear_down -> clean_up -> ingest
               `--------`--------`-> stop ---'
                    failed or cancelled

Each step is short, can be repeated, and holds no transaction while it talks to a host.
"""

import logging
import uuid
from collections.abc import Callable

from sqlalchemy.orm import Session

from pmemdash.core.leases import MAX_CRASHES, Lease, LeaseLost, release
from pmemdash.core.outages import is_database_trouble
from pmemdash.core.queue import INGEST_QUEUE, site_queue
from pmemdash.runs.log import write_log
from pmemdash.runs.models import Run
from pmemdash.runs.steps import CANCELLABLE, FINAL, STATUS, Step
from pmemdash_workers.errors import AccessDenied, HostError, HostUnreachable, crash_failure, internal_failure
from pmemdash_workers.leasing import leased
from pmemdash_workers.runs import admission, commands, guests, ingesting, neighbours, wrap_up
from pmemdash_workers.runs.context import Next, RunContext
from pmemdash_workers.runs.fresh_uploads import ingest_group
from pmemdash_workers.runs.migrating import legs
from pmemdash_workers.runs.migrating import steps as migrating
from pmemdash_workers.runs.outcomes import set_outcome
from pmemdash_workers.runs.setbacks import after_crashes, after_setback, wind_down

log = logging.getLogger(__name__)


def _check(context: RunContext) -> Next:
    following = admission.check(context)
    migrating.check(context)
    return following


def _run(context: RunContext) -> Next:
    if waiting := neighbours.await_load(context):
        return waiting
    return migrating.run(context) if context.itinerary else commands.run(context)


_STEPS: dict[Step, Callable[[RunContext], Next]] = {
    Step.WAIT: admission.wait,
    Step.CHECK: _check,
    Step.PREPARE: commands.prepare,
    Step.RUN: _run,
    Step.STOP: wrap_up.stop,
    Step.COLLECT: wrap_up.collect,
    Step.TEAR_DOWN: commands.tear_down,
    Step.CLEAN_UP: wrap_up.clean_up,
    Step.INGEST: ingesting.ingest_files,
}


def advance(run_id: uuid.UUID, queue: str) -> None:
    """Take one step, if one is due and nobody else has it."""
    if queue == INGEST_QUEUE:
        ingest_group(run_id)
    with leased(Run, run_id, queue) as lease:
        if lease is not None:
            _take_step(lease)


def _take_step(lease: Lease[Run]) -> None:
    context = RunContext(lease)
    step = Step(context.run.step or Step.INGEST)
    if context.run.crashes >= MAX_CRASHES:
        with context.edit() as (db, run):
            _move(db, run, after_crashes(db, run, crash_failure(step)))
        return
    if context.run.cancel_requested and step in CANCELLABLE:
        with context.edit() as (db, run):
            _move(db, run, Next(step))
        return

    trouble_since = context.run.progress.pop("trouble_since", None)
    try:
        if trouble_since and not legs.under_way(context):  # or its VM would pass for lost
            guests.look_again(context, step)
        following = wind_down(context.run) if context.run.outcome and step in CANCELLABLE else _STEPS[step](context)
    except Exception as error:
        if isinstance(error, LeaseLost) or is_database_trouble(error):
            raise  # nothing can be recorded, so the step is taken again
        if isinstance(error, HostError):
            failure = error.failure(step)
        else:
            log.exception("Step %s of run %s failed", step, lease.id)
            failure = internal_failure(error, step)
        # Once something runs there, a refused login is worth waiting out too: an admin can repair it.
        passing = isinstance(error, HostUnreachable) or (isinstance(error, AccessDenied) and step != Step.CHECK)
        with context.edit() as (db, run):
            _move(db, run, after_setback(db, run, failure, passing=passing))
        return
    with context.edit() as (db, run):
        if trouble_since:
            write_log(db, run, "That worked.")
        _move(db, run, following)


def _move(db: Session, run: Run, following: Next) -> None:
    if run.cancel_requested and following.step in CANCELLABLE:
        set_outcome(db, run, "cancelled")
        following = wind_down(run)
    run.step, run.progress, run.waiting_for = following.step, following.progress, following.waiting_for
    if following.step is not None:
        if run.status not in FINAL:
            run.status = STATUS[following.step]
        if following.step == Step.INGEST:
            run.queue = INGEST_QUEUE
        elif run.queue == INGEST_QUEUE:
            run.queue = next((site_queue(member.target.host.site) for member in run.targets if member.target), "")
    release(db, run, again_in_s=None if following.step is None else following.delay_s)

"""Ends runs that waited too long in the queue. The scheduler does it, since a site may have no worker."""

from datetime import datetime
from functools import cache

from sqlalchemy import ColumnElement, Select, and_, exists, func, or_, select
from sqlalchemy.orm import Session

from pmemdash.core.database import second
from pmemdash.core.leases import from_now, release
from pmemdash.core.queue import site_queue
from pmemdash.core.schemas import Failure
from pmemdash.runs import holds
from pmemdash.runs.log import write_log
from pmemdash.runs.models import Run
from pmemdash.runs.steps import Step

QUEUE_TIMEOUT = "queue_timeout"
_UNATTENDED_S = 15  # a worker that is there takes a due run sooner


def _is_late() -> ColumnElement[bool]:
    """Waiting behind its own batch is not held against a run: its time starts again when each of the others ends."""
    other = second(Run)
    just_ended = other.finished_at + (Run.start_by - Run.created_at) > from_now(0)
    at_work = other.batch == Run.batch, other.started_at.is_not(None), or_(other.finished_at.is_(None), just_ended)
    return and_(Run.status == "queued", Run.step == Step.WAIT, Run.start_by < from_now(0), ~exists().where(*at_work))


def is_late(db: Session, run: Run) -> bool:
    return run.start_by is not None and db.scalar(select(Run.id).where(Run.id == run.id, _is_late())) is not None


@cache
def _late_runs() -> Select[Run, datetime]:
    late = select(Run, from_now(0)).where(_is_late()).order_by(Run.number)
    return late.with_for_update(of=Run, key_share=True, skip_locked=True)


def fail_late_runs(db: Session) -> None:
    # Every reason is found first, since a run that ends wakes the next.
    rows = db.execute(_late_runs()).all()
    for run, failure in [(run, _failure(db, run, now)) for run, now in rows]:
        run.status = run.outcome = "failed"
        run.failure, run.finished_at = failure.model_dump(), func.now()
        run.step = run.waiting_for = None
        write_log(db, run, failure.message, "error")
        release(db, run, again_in_s=None)
        holds.release(db, run)


def no_worker(queue: str) -> str:
    return f"No worker of the site {queue.removeprefix(site_queue(''))} took it up."


def _failure(db: Session, run: Run, now: datetime) -> Failure:
    in_the_way = run.waiting_for if run.awaits_boot else holds.holder(db, run) or run.waiting_for
    attended = run.lease_until is not None and run.lease_until > now
    unattended = not attended and run.due_at is not None and (now - run.due_at).total_seconds() > _UNATTENDED_S
    causes, advice = [in_the_way], "Launch again when the machine is free, or allow a longer wait."
    if attended and not in_the_way:
        causes = ["A worker was still looking at its host."]
    elif unattended or not in_the_way:
        causes, advice = [no_worker(run.queue), in_the_way], "Check that the site has a worker, then launch again."
    waited = f"It was still queued at its deadline, after {(now - run.created_at).total_seconds():,.0f} s."
    return Failure(code=QUEUE_TIMEOUT, step=Step.WAIT, message=" ".join(filter(None, (waited, *causes))), advice=advice)

"""Carries out a job. Every job can be repeated, so one whose worker died is simply done again."""

import uuid

from sqlalchemy import func
from sqlalchemy.orm import Session

from pmemdash.core.database import transaction
from pmemdash.core.leases import MAX_CRASHES, release
from pmemdash.core.schemas import Failure
from pmemdash.jobs.models import Job
from pmemdash.runs import holds
from pmemdash_workers.errors import crash_failure
from pmemdash_workers.jobs.context import Cancelled, JobContext, NotYet, failure_of
from pmemdash_workers.jobs.registry import KINDS
from pmemdash_workers.leasing import leased

_WAIT_S = 3
_STORED_AHEAD = ("create_vm", "add_storage")  # their requests store volumes, so even queued ones have an undo
_ALL_OR_NOTHING = (*_STORED_AHEAD, "remove_storage", "restore_vm")


def execute(job_id: uuid.UUID, queue: str) -> None:
    with leased(Job, job_id, queue) as lease:
        if lease is None:
            return
        with transaction() as db:
            job = lease.lock(db)
            # A change that has begun must undo its work, so it looks at the flag itself.
            dropped = job.cancel_requested and (job.status == "queued" or job.kind not in holds.CHANGES)
            if dropped and job.kind not in _STORED_AHEAD:
                _end(db, job, Cancelled().failure())
                return
            if job.kind in holds.CHANGES and not dropped and (obstacle := holds.acquire(db, job)):
                _wait(db, job, obstacle)
                return
            job.status = "running"
            if job.kind in holds.CHANGES:
                job.doing = None
        context = JobContext(lease, job)
        try:
            failure = _attempt(context)
        except NotYet as reason:
            with context.edit() as (db, job):
                _wait(db, job, str(reason))
        else:
            with context.edit() as (db, job):
                _end(db, job, failure)


def _attempt(context: JobContext) -> Failure | None:
    if context.job.crashes >= MAX_CRASHES:
        if context.job.kind not in _ALL_OR_NOTHING or context.job.crashes >= 2 * MAX_CRASHES:
            return crash_failure()
        if "failure" not in context.progress:  # with one stored, the job only undoes its work
            context.remember(failure=crash_failure().model_dump())
    try:
        KINDS[context.job.kind](context)
    except Exception as error:
        return failure_of(error)
    return None


def _wait(db: Session, job: Job, reason: str) -> None:
    job.doing = reason
    release(db, job, again_in_s=_WAIT_S)


def _end(db: Session, job: Job, failure: Failure | None) -> None:
    job.status, job.failure = ("failed", failure.model_dump()) if failure else ("succeeded", None)
    job.doing, job.finished_at = None, func.now()
    if job.kind in holds.CHANGES:
        holds.release(db, job)
    release(db, job, again_in_s=None)

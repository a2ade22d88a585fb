"""Carries out a job. Jobs only read from hosts, so one whose worker died is simply done again."""

import logging
import uuid
from collections.abc import Callable

from sqlalchemy import func
from sqlalchemy.exc import OperationalError

from pmemdash.core.database import transaction
from pmemdash.core.leases import MAX_CRASHES, Lease, release
from pmemdash.core.schemas import Failure
from pmemdash.hosts.models import Host
from pmemdash.jobs.models import Job
from pmemdash_workers.errors import HostError, crash_failure, internal_failure
from pmemdash_workers.host_jobs import Seen, check_host, fetch_host_key
from pmemdash_workers.leasing import leased

log = logging.getLogger(__name__)

_KINDS: dict[str, Callable[[Job], Seen]] = {"fetch_host_key": fetch_host_key, "check_host": check_host}


def execute(job_id: uuid.UUID, queue: str) -> None:
    with leased(Job, job_id, queue) as lease:
        if lease is None:
            return
        with transaction() as db:
            job = lease.lock(db)
            job.status = "running"
        _end(lease, *_attempt(job))


def _attempt(job: Job) -> tuple[Seen | None, Failure | None]:
    if job.crashes >= MAX_CRASHES:
        return None, crash_failure()
    try:
        seen = _KINDS[job.kind](job)
    except OperationalError:
        raise
    except HostError as error:
        return None, error.failure()
    except Exception as error:
        log.exception("Job %s failed", job.id)
        return None, internal_failure(error)
    return seen, seen.error.failure() if seen.error else None


def _end(lease: Lease[Job], seen: Seen | None, failure: Failure | None) -> None:
    with transaction() as db:
        job = lease.lock(db)
        if seen is not None:
            job.result = seen.store(db, db.get_one(Host, job.host_id))
        job.status, job.failure = ("failed", failure.model_dump()) if failure else ("succeeded", None)
        job.finished_at = func.now()
        release(db, job, again_in_s=None)

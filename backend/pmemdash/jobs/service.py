import uuid

from sqlalchemy.orm import Session

from pmemdash.core.errors import NotFound
from pmemdash.core.leases import schedule
from pmemdash.core.queue import site_queue
from pmemdash.jobs.models import Job
from pmemdash.jobs.schemas import JobKind


def start_job(db: Session, kind: JobKind, host_id: uuid.UUID, site: str) -> Job:
    job = Job(kind=kind, host_id=host_id, queue=site_queue(site))
    schedule(db, job)
    db.add(job)
    db.flush()
    return job


def get_job(db: Session, job_id: uuid.UUID) -> Job:
    job = db.get(Job, job_id)
    if job is None:
        raise NotFound(f"There is no job {job_id}.", code="no_such_job")
    return job

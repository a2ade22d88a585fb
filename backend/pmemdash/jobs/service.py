import uuid
from collections.abc import Collection, Sequence
from typing import get_args

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.dialects.postgresql import distinct_on
from sqlalchemy.orm import Session

from pmemdash.core.database import Json
from pmemdash.core.errors import Invalid, NotFound
from pmemdash.core.leases import schedule
from pmemdash.core.queue import LOCAL_SITE, site_queue
from pmemdash.hosts.models import Host, Target
from pmemdash.jobs.models import Job
from pmemdash.jobs.schemas import ChangeKind, JobKind
from pmemdash.vsphere.models import VsphereServer

_IS_CHANGE = Job.kind.in_(get_args(ChangeKind))


def start_job(db: Session, kind: JobKind, subject: Host | Target | VsphereServer, given: Json | None = None) -> Job:
    db.flush()
    job = Job(kind=kind, input=given or {})
    if isinstance(subject, Target):
        job.target_id, subject = subject.id, subject.host
    if isinstance(subject, Host):
        job.host_id = subject.id
    else:
        job.vsphere_id = subject.id
    job.queue = site_queue(subject.site)
    schedule(db, job)
    db.add(job)
    db.flush()
    return job


def get_job(db: Session, job_id: uuid.UUID) -> Job:
    job = db.get(Job, job_id)
    if job is None:
        raise NotFound(f"There is no job {job_id}.", code="no_such_job")
    return job


def cancel_job(db: Session, job_id: uuid.UUID) -> Job:
    """Only a flag, since it takes a worker to undo things. A job that has ended stays as it is."""
    db.execute(update(Job).where(Job.id == job_id, Job.due_at.is_not(None)).values(cancel_requested=True))
    return get_job(db, job_id)


def changes_under_way(db: Session, host_id: uuid.UUID) -> Sequence[Job]:
    """The unfinished jobs that change a host or its guests, oldest first."""
    unfinished = select(Job).where(Job.host_id == host_id, Job.due_at.is_not(None), _IS_CHANGE)
    return db.scalars(unfinished.order_by(Job.created_at)).all()


def notable_jobs(db: Session, target_ids: Collection[uuid.UUID]) -> dict[uuid.UUID | None, Job]:
    """For each target, the job that is at work (a change before a check), or else its last one if that failed."""
    at_work = Job.due_at.is_not(None)
    latest = (
        select(Job)
        .where(Job.target_id.in_(target_ids))
        .ext(distinct_on(Job.target_id))
        .order_by(Job.target_id, (at_work & _IS_CHANGE).desc(), at_work.desc(), Job.finished_at.desc())
    )
    return {job.target_id: job for job in db.scalars(latest) if job.status != "succeeded"}


def lock_jobs(db: Session, which: ColumnElement[bool]) -> None:
    """Before their subject is written. A worker locks its job first too, and the other order would deadlock with it."""
    db.execute(select(Job.id).where(which, Job.due_at.is_not(None)).order_by(Job.id).with_for_update(key_share=True))


def move_jobs(db: Session, which: ColumnElement[bool], site: str) -> None:
    queue = site_queue(site)
    for job in db.scalars(select(Job).where(which, Job.due_at.is_not(None), Job.queue != queue)).all():
        job.queue = queue
        schedule(db, job)


def refuse_local_site(site: str | None) -> None:
    if site == LOCAL_SITE:
        raise Invalid(
            f"The site {LOCAL_SITE} is kept for the machine that `pmemdash up` runs on.", code="reserved_name"
        )

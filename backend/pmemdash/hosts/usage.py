"""Whether runs or jobs are using a host or a target."""

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.orm import Session

from pmemdash.core.bulk import one_of
from pmemdash.core.errors import Conflict
from pmemdash.core.leases import schedule
from pmemdash.core.queue import site_queue
from pmemdash.hosts.models import Hold, Host, Target
from pmemdash.jobs.models import Job
from pmemdash.jobs.service import changes_under_way, lock_jobs
from pmemdash.runs.holds import CHANGES, migrates_between
from pmemdash.runs.models import Run, RunTarget
from pmemdash.runs.steps import Step


def _host(subject: Host | Target) -> Host:
    return subject if isinstance(subject, Host) else subject.host


def lock(db: Session, subject: Host | Target) -> None:
    """Requests that change one host take turns, and each sees what the one before it stored."""
    lock_jobs(db, Job.host_id == _host(subject).id)
    db.execute(select(Host.id).where(Host.id == _host(subject).id).with_for_update(key_share=True))
    db.expire_all()


def _runs_on(subject: Host | Target) -> ColumnElement[bool]:
    targets = subject.targets if isinstance(subject, Host) else [subject]
    on_targets = Run.targets.any(RunTarget.target_id.in_([target.id for target in targets]))
    return on_targets | migrates_between("host_ids", [subject.id]) if isinstance(subject, Host) else on_targets


def _busy(subject: Host | Target, message: str) -> Conflict:
    return Conflict(message, code="host_busy" if isinstance(subject, Host) else "target_busy")


def refuse_runs(db: Session, subject: Host | Target, unfinished: ColumnElement[bool]) -> None:
    if number := db.scalar(select(Run.number).where(_runs_on(subject), unfinished).order_by(Run.number).limit(1)):
        raise _busy(subject, f"Run {number} is still using {subject.name}. Wait for it, or cancel it.")


def take_runs_to_site(db: Session, host: Host, site: str) -> None:
    """Queued runs that need no other host go with it, as after a mistyped site. Any other run is in the way."""
    elsewhere = Run.targets.any(RunTarget.target_id.not_in([target.id for target in host.targets]))
    queued = select(Run).where(_runs_on(host), Run.step == Step.WAIT, Run.migration.is_(None), ~elsewhere)
    moving = db.scalars(queued.order_by(Run.number).with_for_update(of=Run, key_share=True)).all()
    refuse_runs(db, host, Run.due_at.is_not(None) & ~one_of(Run.id, (run.id for run in moving)))
    for run in moving:
        run.queue = site_queue(site)
        schedule(db, run)


def change_under_way(db: Session, subject: Host | Target) -> Job | None:
    jobs = changes_under_way(db, _host(subject).id)
    return next((job for job in jobs if subject.id in (job.host_id, job.target_id)), None)


def refuse_changes(db: Session, subject: Host | Target) -> None:
    if job := change_under_way(db, subject):
        raise _busy(subject, f"{subject.name} is busy: a job is {CHANGES[job.kind]}. Wait for it, or cancel it.")


def refuse_while_used(db: Session, subject: Host | Target) -> None:
    """Jobs that only look do not count: one that no worker takes would keep its host for ever."""
    refuse_runs(db, subject, Run.finished_at.is_(None))
    refuse_changes(db, subject)


def abandon_clean_ups(db: Session, subject: Host | Target) -> None:
    """Runs that ended while it was unreachable stop trying to clean up, and give up their machines."""
    stranded = db.scalars(
        update(Run)
        .where(_runs_on(subject), Run.due_at.is_not(None), Run.queue == site_queue(_host(subject).site))
        .values(step=None, due_at=None, lease_until=None, waiting_for=None)
        .returning(Run.id)
    ).all()
    db.execute(delete(Hold).where(Hold.owner_id.in_(stranded)))

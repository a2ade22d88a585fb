"""Ends what was under way when a backup was taken.

The original may have gone on with that work, and may be at it still. So a restored instance touches no host until
someone asks it to.
"""

from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import delete, exists, func, select, update
from sqlalchemy.orm import Session

from pmemdash.accounts.models import LOCAL_USERNAME, User
from pmemdash.core.leases import release
from pmemdash.core.queue import INGEST_QUEUE
from pmemdash.core.schemas import Failure
from pmemdash.history.models import ChangePoint
from pmemdash.hosts.models import Hold, Host, Target
from pmemdash.hosts.service import LOCAL
from pmemdash.jobs.models import Job
from pmemdash.notifications.models import Notification
from pmemdash.plans.agenda import Agenda
from pmemdash.plans.controls import interrupt
from pmemdash.plans.models import Execution, Schedule
from pmemdash.runs.log import write_log
from pmemdash.runs.models import DataSet, Run
from pmemdash.runs.steps import FINAL, UNFINISHED, Step
from pmemdash.sharing.models import Reservation
from pmemdash.studies.models import Study

_CAUSE = "It was unfinished in the backup from which this instance was restored."
_ON_HOSTS = Run.step.is_not(None) & (Run.step != Step.INGEST)
_COLLECTED = Run.step.in_((Step.TEAR_DOWN, Step.CLEAN_UP))


def settle(db: Session, taken_at: datetime, *, original_stopped: bool) -> list[str]:
    """Says what it did. The session must see the bin."""
    _stop_the_bins_clock(db, taken_at)
    return [
        *_close_hosts(db, original_stopped),
        *_pause_plans(db),
        *_end_runs(db),
        *_end_jobs(db),
        *_disable_schedules(db),
        *_forget_data_sets(db),
        *_drop_messages(db),
    ]


def _stop_the_bins_clock(db: Session, taken_at: datetime) -> None:
    """Or the scheduler would at once purge the very run for which someone restores an old backup."""
    for model in (Run, Study):
        later = model.purge_at + (func.now() - taken_at)
        db.execute(update(model).where(model.purge_at > taken_at).values(purge_at=later))


def _close_hosts(db: Session, original_stopped: bool) -> Iterator[str]:
    busy = set(db.scalars(delete(Hold).returning(Hold.machine_id)))
    remote = db.scalars(select(Host).where(Host.name != LOCAL).order_by(Host.name)).all()
    hosts = [host for host in remote if host.machine_id in busy or not original_stopped]
    if not hosts:
        return
    admin = db.scalar(select(User).order_by(User.role != "admin", User.username != LOCAL_USERNAME, User.created_at))
    if admin is None:  # maintenance needs a name on it
        admin = User(username=LOCAL_USERNAME, role="admin")
    for machine_id in {host.machine_id for host in hosts}:
        closed = Reservation.kind == "maintenance", Reservation.ends_at.is_(None), Reservation.starts_at <= func.now()
        if db.scalar(select(exists().where(Reservation.machine_id == machine_id, *closed))):
            continue
        note = "Restored from a backup. " + (
            "It was in use then, so look for processes and files that were left."
            if machine_id in busy
            else "End this once the original instance has stopped."
        )
        db.add(Reservation(machine_id=machine_id, kind="maintenance", user=admin, note=note, starts_at=func.now()))
    yield (
        f"In maintenance, so that no run starts there: {', '.join(host.name for host in hosts)}. Once the original "
        "has stopped using a host, open it with: pmemdash host maintenance HOST --end"
    )
    if in_use := [host.name for host in hosts if host.machine_id in busy]:
        yield f"In use at the time of the backup, and not cleaned up from here: {', '.join(in_use)}."


def _pause_plans(db: Session) -> Iterator[str]:
    """Resuming one runs again what it had in flight."""
    interrupt(db, _ON_HOSTS)
    for execution in db.scalars(select(Execution).where(Execution.finished_at.is_(None))).all():
        release(db, execution, again_in_s=0)
        if execution.status == "running":
            execution.status = "paused"
            Agenda(db, execution).note(f"Paused. {_CAUSE}")
            yield f"Paused the plan of the study {db.get_one(Study, execution.study_id).name}."
        for item in Agenda(db, execution).items:
            if item.status == "checking":
                item.status = "pending"


def _end_runs(db: Session) -> Iterator[str]:
    for run in db.scalars(select(Run).where(Run.step == Step.INGEST)).all():
        release(db, run, again_in_s=0)
    for run in db.scalars(select(Run).where(_COLLECTED, Run.status.in_(UNFINISHED))).all():
        write_log(db, run, f"{_CAUSE} Its files are here, but its hosts were not cleaned up.")
        run.step, run.queue, run.status = Step.INGEST, INGEST_QUEUE, "ingesting"
        release(db, run, again_in_s=0)
    cancelled = []
    for run in db.scalars(select(Run).where(_ON_HOSTS).order_by(Run.number)).all():
        if run.status not in FINAL:
            run.status = run.outcome = run.outcome or "cancelled"
            run.finished_at = func.now()
            write_log(db, run, f"{_CAUSE} The original may have finished it.")
            cancelled.append(str(run.number))
        run.step = run.waiting_for = None
        release(db, run, again_in_s=None)
    if cancelled:
        yield f"Cancelled these unfinished runs, here only: {', '.join(cancelled)}."


def _end_jobs(db: Session) -> Iterator[str]:
    failure = Failure(code="restored", message=_CAUSE, advice="Check the host, then ask again if need be.")
    jobs = db.scalars(select(Job).where(Job.due_at.is_not(None))).all()
    for job in jobs:
        job.status, job.failure, job.doing, job.finished_at = "failed", failure.model_dump(), None, func.now()
        release(db, job, again_in_s=None)
    if jobs:
        yield f"Gave up the unfinished checks and changes to VMs: {len(jobs)}."


def _disable_schedules(db: Session) -> Iterator[str]:
    for schedule in db.scalars(select(Schedule).where(Schedule.enabled)).all():
        schedule.enabled = False
        release(db, schedule, again_in_s=None)
        yield f"Disabled the schedule {schedule.cron} of the study {db.get_one(Study, schedule.study_id).name}."


def _forget_data_sets(db: Session) -> Iterator[str]:
    """Or the scheduler would delete them from under the original's runs."""
    for kept, target in db.execute(select(DataSet, Target.name).join(Target, Target.id == DataSet.target_id)).all():
        places = ", ".join(sorted(set(kept.directories.values())))
        yield f"Forgot a data set on {target}. Unless the original removes it, it stays in {places}."
    db.execute(delete(DataSet))


def _drop_messages(db: Session) -> Iterator[str]:
    for model in (Run, Execution, ChangePoint):
        db.execute(update(model).where(model.unannounced).values(unannounced=False))
    unsent = db.scalars(select(Notification).where(Notification.status.in_(("waiting", "retrying")))).all()
    for message in unsent:
        message.status, message.error = "dropped", _CAUSE
        release(db, message, again_in_s=None)
    if unsent:
        yield f"Dropped the notifications that were not yet sent: {len(unsent)}."

"""Into the bin and out again. Callers work inside `seeing_bin`."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, case, func, select, update
from sqlalchemy.orm import Session

from pmemdash.accounts.models import User
from pmemdash.audit.notes import note
from pmemdash.bin.obstacles import require_ended, require_no_twin
from pmemdash.bin.schemas import RunsChanged
from pmemdash.core.bulk import one_of
from pmemdash.core.database import second
from pmemdash.core.errors import Conflict, Invalid
from pmemdash.history.touches import touch_runs
from pmemdash.plans.controls import require_idle
from pmemdash.plans.models import Schedule
from pmemdash.results.models import Trial
from pmemdash.runs.models import Run
from pmemdash.runs.service import parse_again
from pmemdash.studies.models import Study
from pmemdash.studies.service import require_free, require_live, require_measured

KEPT = timedelta(days=30)


def _these(runs: Sequence[Run]) -> ColumnElement[bool]:
    return one_of(Run.id, [run.id for run in runs])


def _record(db: Session, verb: str, runs: Sequence[Run]) -> RunsChanged:
    what = f"run {runs[0].number}" if len(runs) == 1 else f"{len(runs):,} runs"
    note(db, f"{verb} {what}", subject=runs[0] if len(runs) == 1 else None, concerns=[run.id for run in runs])
    return RunsChanged(run_count=len(runs), purge_at=db.scalar(select(Run.purge_at).where(Run.id == runs[0].id)))


def _change(db: Session, runs: ColumnElement[bool], **values: object) -> None:
    db.execute(update(Run).where(runs).values(**values).execution_options(synchronize_session=False))


def _put_away(db: Session, runs: ColumnElement[bool], user: User, *, with_study: bool) -> None:
    """A run that was to be parsed again keeps its step, and waits until it is restored."""
    require_ended(db, runs)
    touch_runs(db, runs)
    stamp = {"deleted_at": func.now(), "deleted_by": user.username, "purge_at": func.now() + KEPT}
    _change(db, runs, **stamp, deleted_with_study=with_study, due_at=None, lease_until=None)


def _bring_back(db: Session, runs: ColumnElement[bool]) -> None:
    touch_runs(db, runs)
    due = case((Run.step.is_not(None), func.now()))
    _change(db, runs, deleted_at=None, deleted_by=None, purge_at=None, deleted_with_study=False, due_at=due)


def _review_repeats(db: Session, runs: Sequence[Run]) -> None:
    """A later run with the same result has a stored notice that names the first. Parsing it again puts that right."""
    moved, its = second(Run), second(Trial)
    same = (its.fingerprint == Trial.fingerprint) & (its.labels == Trial.labels)
    repeats = (
        select(Run)
        .join(Trial, Trial.run_id == Run.id)
        .join(its, same)
        .join(moved, (moved.id == its.run_id) & (moved.study_id == Run.study_id) & (moved.number < Run.number))
        .where(one_of(moved.id, [run.id for run in runs]), ~_these(runs), Run.deleted_at.is_(None))
    )
    for run in set(db.scalars(repeats.order_by(Run.number).with_for_update(of=Run, key_share=True))):
        parse_again(db, run)


def delete_runs(db: Session, runs: Sequence[Run], user: User) -> RunsChanged:
    _put_away(db, _these(runs), user, with_study=False)
    _review_repeats(db, runs)
    return _record(db, "deleted", runs)


def _require_live_studies(runs: Sequence[Run]) -> None:
    for run in runs:
        if run.study.deleted_at is not None:
            cause = f"The study of run {run.number}, {run.study.name}, is in the bin. Restore the study first."
            raise Conflict(cause, code="study_in_bin")


def restore_runs(db: Session, runs: Sequence[Run]) -> RunsChanged:
    _require_live_studies(runs)
    _bring_back(db, _these(runs))
    require_no_twin(db, _these(runs))  # afterwards, since both twins may be among them
    _review_repeats(db, runs)
    return _record(db, "restored", runs)


def delete_study(db: Session, study: Study, user: User) -> None:
    # Schedules first, as when one fires. The study's full lock waits for launches and uploads, and keeps out new ones.
    off = update(Schedule).where(Schedule.study_id == study.id, Schedule.enabled)
    db.execute(off.values(enabled=False, due_at=None, lease_until=None, last_result="Stopped: the study was deleted."))
    db.refresh(require_measured(study), with_for_update=True)
    require_idle(db, require_live(study))
    runs = (Run.study_id == study.id) & Run.deleted_at.is_(None)
    db.execute(select(Run.id).where(runs).order_by(Run.number).with_for_update(key_share=True))
    _put_away(db, runs, user, with_study=True)
    now = db.scalars(select(func.now())).one()
    study.deleted_at, study.deleted_by, study.purge_at = now, user.username, now + KEPT
    db.flush()


def restore_study(db: Session, study: Study, name: str | None) -> None:
    """Its schedules stay off, so that looking at an old study starts nothing on a host."""
    require_free(db, name or study.name)
    study.name = name or study.name
    study.deleted_at = study.deleted_by = study.purge_at = None
    db.flush()
    _bring_back(db, (Run.study_id == study.id) & Run.deleted_with_study)


def _require_confirmation(confirmed: bool) -> None:
    if not confirmed:
        cause = "Purging removes the raw files and cannot be undone. Send `confirm` as true."
        raise Invalid(cause, code="not_confirmed", fields={"confirm": cause})


def purge_runs(db: Session, runs: Sequence[Run], *, confirmed: bool) -> RunsChanged:
    _require_confirmation(confirmed)
    if part := next((run for run in runs if run.deleted_with_study), None):
        cause = f"Run {part.number} was deleted with {part.study.name}. Purge the study, or restore it first."
        raise Conflict(cause, code="study_in_bin")
    _change(db, _these(runs), purge_at=func.now())
    return _record(db, "purged", runs)


def purge_study(db: Session, study: Study, *, confirmed: bool) -> None:
    _require_confirmation(confirmed)
    _change(db, (Run.study_id == study.id) & Run.deleted_at.is_not(None), purge_at=func.now())
    study.purge_at = db.scalar(select(func.now()))
    db.flush()

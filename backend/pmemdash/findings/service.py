"""Acknowledging findings. A finding that is acknowledged stays in sight, with the reason."""

import uuid
from collections.abc import Sequence

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from pmemdash.accounts.models import User
from pmemdash.core.errors import Conflict, NotFound
from pmemdash.findings.models import Acknowledgement
from pmemdash.findings.schemas import AcknowledgementIn
from pmemdash.runs.models import Run
from pmemdash.runs.views import show_run
from pmemdash.studies.models import Study


def acknowledge_in_run(db: Session, run: Run, given: AcknowledgementIn, user: User) -> Acknowledgement:
    shown = show_run(db, run)
    findings = [*shown.findings, *(finding for trial in shown.trials for finding in trial.findings)]
    if not any((finding.code, finding.message) == (given.code, given.message) for finding in findings):
        cause = f"Run {run.number} has no finding {given.code} with this message. It may have changed: look again."
        raise Conflict(cause, code="no_such_finding")
    return _store(db, given, user, run_id=run.id)


def acknowledge_in_study(db: Session, study: Study, given: AcknowledgementIn, user: User) -> Acknowledgement:
    """Comparisons are not stored, so it holds for whichever of the study's has this very finding."""
    return _store(db, given, user, study_id=study.id)


def _store(db: Session, given: AcknowledgementIn, user: User, **subject: uuid.UUID) -> Acknowledgement:
    """A second reason for one finding replaces the first."""
    for earlier in db.scalars(select(Acknowledgement).filter_by(**subject, code=given.code, message=given.message)):
        db.delete(earlier)
    row = Acknowledgement(**subject, **given.model_dump(), by=user.username)
    db.add(row)
    db.flush()
    return row


def list_in_study(db: Session, study: Study) -> Sequence[Acknowledgement]:
    of_runs = Acknowledgement.run_id.in_(select(Run.id).where(Run.study_id == study.id))
    wanted = select(Acknowledgement).where(or_(Acknowledgement.study_id == study.id, of_runs))
    return db.scalars(wanted.order_by(Acknowledgement.at.desc())).all()


def withdraw(db: Session, acknowledgement_id: uuid.UUID) -> None:
    row = db.get(Acknowledgement, acknowledgement_id)
    if row is None:
        cause = f"There is no acknowledgement {acknowledgement_id}. It may be withdrawn already."
        raise NotFound(cause, code="no_such_acknowledgement")
    db.delete(row)
    db.flush()

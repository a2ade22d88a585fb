"""Why something cannot go into the bin, or come out of it."""

from sqlalchemy import ColumnElement, exists, select
from sqlalchemy.orm import Session

from pmemdash.core.database import second
from pmemdash.core.errors import Conflict
from pmemdash.hosts.models import Hold, Machine
from pmemdash.plans.models import Execution
from pmemdash.results.models import Artifact, Trial
from pmemdash.runs.models import Run
from pmemdash.runs.steps import UNFINISHED, Step


def require_ended(db: Session, doomed: ColumnElement[bool]) -> None:
    first = select(Run.number).where(doomed).order_by(Run.number).limit(1)
    if number := db.scalar(first.where(Run.status.in_(UNFINISHED))):
        raise Conflict(f"Run {number} has not finished. Wait for it, or cancel it.", code="run_unfinished")
    holding = first.add_columns(Machine.name).join(Hold, Hold.owner_id == Run.id).join(Machine)
    if held := db.execute(holding).first():
        cause = f"Run {held.number} still holds {held.name}. Wait until it has cleaned up there."
        raise Conflict(cause, code="run_holds_machine")
    if number := db.scalar(first.where(Run.step != Step.INGEST)):
        raise Conflict(f"Run {number} is still cleaning up on its host. Wait for it.", code="run_unfinished")
    if number := db.scalar(first.join(Execution, Execution.id == Run.batch).where(Execution.finished_at.is_(None))):
        cause = f"Run {number} is part of a plan that has not finished. Let it finish, or cancel it."
        raise Conflict(cause, code="plan_unfinished")


def require_no_twin(db: Session, restored: ColumnElement[bool]) -> None:
    """A study takes a file once, but an upload does not look in the bin. Runs may share a file that gave no trial."""
    other, copy = second(Run), second(Artifact)
    gave_trials = exists().where(Trial.run_id == Run.id, Trial.key.startswith(Artifact.sha256))
    twins = (
        select(Run.number, Artifact.name, other.number)
        .select_from(Run)
        .join(Artifact, Artifact.run_id == Run.id)
        .join(copy, (copy.sha256 == Artifact.sha256) & (copy.run_id != Run.id))
        .join(other, other.id == copy.run_id)
        .where(restored, other.study_id == Run.study_id, other.deleted_at.is_(None))
        .where(gave_trials, (Run.kind == "upload") | (other.kind == "upload"))
    )
    if twin := db.execute(twins.order_by(Run.number).limit(1)).first():
        number, name, again = twin
        raise Conflict(
            f"The file {name} of run {number} is also in run {again}, so it would count twice. "
            f"Nothing was restored. Leave run {number} in the bin, or delete run {again} first.",
            code="uploaded_again",
        )

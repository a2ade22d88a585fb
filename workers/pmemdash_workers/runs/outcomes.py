"""How a run ends."""

from sqlalchemy import func
from sqlalchemy.orm import Session

from pmemdash.core.schemas import Failure
from pmemdash.runs.log import write_log
from pmemdash.runs.models import Run


def set_outcome(db: Session, run: Run, outcome: str, failure: Failure | None = None) -> None:
    """The first outcome wins, so trouble while cleaning up never hides the true reason."""
    if run.outcome is not None:
        return
    run.outcome = outcome
    if failure is not None:
        run.failure = failure.model_dump()
        write_log(db, run, failure.message, "error")


def finish(db: Session, run: Run) -> None:
    """Show the outcome as the run's status."""
    assert run.outcome is not None
    if run.status != run.outcome:
        run.status = run.outcome
        write_log(db, run, f"{run.outcome.capitalize()}.")
    run.finished_at = run.finished_at or func.now()

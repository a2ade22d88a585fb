"""Which labels are in force. What people entered wins over what was parsed."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.results.models import Trial
from pmemdash.runs.models import Run


def trials_of(db: Session, run: Run) -> Sequence[Trial]:
    return db.scalars(select(Trial).where(Trial.run_id == run.id).order_by(Trial.position)).all()


def apply_labels(run: Run, trials: Sequence[Trial]) -> None:
    for trial in trials:
        trial.labels = trial.parsed_labels | run.launch_labels | run.user_labels | trial.user_labels
    sets = [trial.labels for trial in trials] or [run.launch_labels | run.user_labels]
    run.labels = {key: value for key, value in sets[0].items() if all(other.get(key) == value for other in sets)}
    run.label_index = sorted({f"{key}={value}" for labels in sets for key, value in labels.items()})

"""Which labels are in force. What people entered wins over what was parsed."""

from collections.abc import Sequence
from dataclasses import asdict

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.core.database import Json
from pmemdash.metrics.records import Finding
from pmemdash.results.models import Trial
from pmemdash.runs.models import Run

_OVERRIDDEN = "label_overridden"
_MOST_OVERRIDES = 10


def trials_of(db: Session, run: Run) -> Sequence[Trial]:
    return db.scalars(select(Trial).where(Trial.run_id == run.id).order_by(Trial.position)).all()


def apply_labels(run: Run, trials: Sequence[Trial]) -> None:
    for trial in trials:
        trial.labels = trial.parsed_labels | run.launch_labels | run.user_labels | trial.user_labels
        trial.findings = _with_overrides(trial.findings, run, [trial])
    run.findings = _with_overrides(run.findings or [], run, trials)
    sets = [trial.labels for trial in trials] or [run.launch_labels | run.user_labels]
    run.labels = {key: value for key, value in sets[0].items() if all(other.get(key) == value for other in sets)}
    run.label_index = sorted({f"{key}={value}" for labels in sets for key, value in labels.items()})


def _with_overrides(findings: list[Json], run: Run, trials: Sequence[Trial]) -> list[Json]:
    """People may correct what a file says was measured, but never in silence."""
    # A workload may be named apart from the tool that it drives, as precondition is from fio.
    its_own = {"workload": run.launch_labels.get("workload")}
    messages = dict.fromkeys(
        f"It is labelled {key}={trial.labels[key]}, and its file says {key}={trial.parsed_labels[key]}."
        for trial in trials
        for key in trial.case_keys
        if key in trial.parsed_labels and trial.labels[key] not in (trial.parsed_labels[key], its_own.get(key))
    )
    others = [finding for finding in findings if finding["code"] != _OVERRIDDEN]
    return others + [asdict(Finding(_OVERRIDDEN, "warning", message)) for message in list(messages)[:_MOST_OVERRIDES]]

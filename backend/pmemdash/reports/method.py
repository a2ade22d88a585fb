"""How a study was measured, from the trials that its figures may use."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.analysis import inputs
from pmemdash.analysis.documents import LeftOut
from pmemdash.analysis.naming import sorted_values
from pmemdash.comparisons.queries import load_trials
from pmemdash.metrics.labels import DURATIONS
from pmemdash.reports.schemas import Method, Omission, WorkloadUse
from pmemdash.results.models import Trial
from pmemdash.runs.models import Run
from pmemdash.studies.models import Study


def describe_method(db: Session, study: Study) -> Method:
    found = load_trials(db, Run.study_id == study.id)
    windows = _window_lengths(db, study)
    by_workload: defaultdict[str | None, list[inputs.Trial]] = defaultdict(list)
    for trial in found.trials:
        by_workload[trial.labels.get("workload")].append(trial)
    dates = [trial.measured_at for trial in found.trials if trial.measured_at]
    return Method(
        workloads=[_use(name, trials, found.case_labels, windows) for name, trials in by_workload.items()],
        left_out=_omissions(db, study, [entry for _, entry in found.barred]),
        first_measured_at=min(dates, default=None),
        last_measured_at=max(dates, default=None),
    )


def _window_lengths(db: Session, study: Study) -> dict[uuid.UUID, float]:
    rows = db.execute(select(Trial.id, Trial.window).join(Run).where(Run.study_id == study.id))
    return {trial_id: window["end"] - window["start"] for trial_id, window in rows if window}


def _use(
    name: str | None, trials: Sequence[inputs.Trial], case_labels: frozenset[str], windows: dict[uuid.UUID, float]
) -> WorkloadUse:
    keys = {key for trial in trials for key in trial.labels} - {"workload"}
    values = {key: {trial.labels[key] for trial in trials if key in trial.labels} for key in keys}
    case_keys = sorted(keys & case_labels)
    cases = Counter(tuple(trial.labels.get(key) for key in case_keys) for trial in trials)
    lengths = [windows[trial.id] for trial in trials if trial.id in windows]
    return WorkloadUse(
        name=name,
        run_count=len({trial.run_id for trial in trials}),
        trial_count=len(trials),
        trials_per_case=(min(cases.values()), max(cases.values())),
        window_s=(min(lengths), max(lengths)) if len(lengths) == len(trials) else None,
        parameters={key: sorted_values(key, values[key]) for key in sorted(keys & (case_labels | DURATIONS))},
    )


def _omissions(db: Session, study: Study, barred: Sequence[LeftOut]) -> list[Omission]:
    failed = select(Run.id, Run.failure["message"].astext).where(Run.study_id == study.id, Run.status == "failed")
    causes: dict[uuid.UUID, str | None] = dict(db.execute(failed).all())
    by_reason: defaultdict[str, list[LeftOut]] = defaultdict(list)
    for entry in barred:
        prefix = "Excluded: " if entry.code == "excluded" else ""
        by_reason[f"{prefix}{entry.reason} {causes.get(entry.run_id) or ''}".strip()].append(entry)
    return [
        Omission(
            reason=reason,
            run_numbers=sorted({entry.run_number for entry in entries}),
            trial_count=sum(entry.trial_id is not None for entry in entries),
        )
        for reason, entries in by_reason.items()
    ]

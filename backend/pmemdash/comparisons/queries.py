"""Loads what the engine needs, in a fixed number of statements."""

import json
import uuid
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, Text, and_, cast, distinct, func, select, true
from sqlalchemy.orm import Session

from pmemdash.analysis import inputs
from pmemdash.analysis.documents import LeftOut, LeftOutCode, MetricOption
from pmemdash.analysis.environments import in_force
from pmemdash.analysis.options import metric_order
from pmemdash.analysis.sources import rank_sources
from pmemdash.core.bulk import one_of
from pmemdash.metrics import records
from pmemdash.metrics.catalogue import FAULT_METRICS, describe
from pmemdash.metrics.labels import Labels, unsaid_among
from pmemdash.plans.models import Execution
from pmemdash.results.models import Measurement, Trial
from pmemdash.runs.models import Run

InScope = ColumnElement[bool]  # a condition on Run

_SUCCEEDED = Run.status == "succeeded"
_COMPARABLE = and_(_SUCCEEDED, Trial.excluded_reason.is_(None), Trial.invalid_reason.is_(None))
_ENDINGS = {"failed": "failed", "cancelled": "was cancelled"}


class _TrialRow(NamedTuple):
    """JSON comes as text: most rows repeat another's, so each text is decoded once."""

    run_id: uuid.UUID
    number: int
    status: str
    batch: uuid.UUID
    planned: bool
    study_id: uuid.UUID
    labels: str
    measured_at: datetime | None
    trial_id: uuid.UUID | None  # None, as is all that follows, for a run with no trial that may be compared
    case_keys: list[str]
    findings: str
    environment: str
    fingerprint: str | None
    file: str
    sample_count: int
    excluded_reason: str | None
    invalid_reason: str | None


_TRIAL_COLUMNS = (
    Run.id,
    Run.number,
    Run.status,
    Run.batch,
    Execution.id.is_not(None),
    Run.study_id,
    cast(func.coalesce(Trial.labels, Run.labels), Text),
    func.coalesce(Trial.measured_at, Run.user_measured_at, Run.started_at),
    Trial.id,
    Trial.case_keys,
    cast(Trial.findings, Text),
    cast(Trial.environment, Text),
    Trial.fingerprint,
    func.split_part(Trial.key, ":", 1),
    Trial.sample_count,
    Trial.excluded_reason,
    Trial.invalid_reason,
)


def _of_comparable_trials(query: Select[*tuple[Any, ...]], scope: InScope) -> Select[*tuple[Any, ...]]:
    return (
        query.join(Trial, Trial.id == Measurement.trial_id).join(Run, Run.id == Trial.run_id).where(scope, _COMPARABLE)
    )


def _label_reader() -> Callable[[str], Labels]:
    """Most rows repeat another's labels, so each text is decoded once and its dict is shared."""
    return cache(json.loads)


def _with_unsaid(texts: Iterable[str]) -> dict[str, Labels]:
    decoded: dict[str, Labels] = {text: json.loads(text) for text in texts}
    unsaid = unsaid_among(decoded.values())
    return {text: unsaid | labels for text, labels in decoded.items()}


def missing_runs(db: Session, ids: Sequence[uuid.UUID]) -> list[uuid.UUID]:
    found = set(db.scalars(select(Run.id).where(one_of(Run.id, ids))))
    return [run_id for run_id in ids if run_id not in found]


def batch_exists(db: Session, batch: uuid.UUID) -> bool:
    return db.scalar(select(Run.id).where(Run.batch == batch).limit(1)) is not None


def load_trials(db: Session, scope: InScope) -> inputs.Evidence:
    """The trials in a scope, with no measurements yet, and all that may not be compared."""
    query = (
        select(*_TRIAL_COLUMNS)
        .select_from(Run)
        .outerjoin(Execution, Execution.id == Run.batch)
        .outerjoin(Trial, and_(Trial.run_id == Run.id, _SUCCEEDED))
        .where(scope)
        .order_by(Run.number, Trial.position)
    )
    rows = list(map(_TrialRow._make, db.connection().execute(query).all()))
    read = _with_unsaid({row.labels for row in rows}).__getitem__
    environment_of = cache(lambda recorded, labels: in_force(json.loads(recorded), read(labels)))
    warnings_in = cache(_warnings_in)
    originals = _originals(rows)
    evidence = inputs.Evidence([])
    for row in rows:
        labels = read(row.labels)
        if bar := _bar(row, originals):
            evidence.barred.append((labels, LeftOut(row.run_id, row.number, row.trial_id, *bar)))
        elif row.trial_id:
            own = (row.trial_id, row.run_id, row.number, labels)
            warnings, environment = warnings_in(row.findings), environment_of(row.environment, row.labels)
            origin = (row.measured_at, row.batch, row.planned, row.study_id)
            evidence.trials.append(inputs.Trial(*own, [], row.case_keys, warnings, environment, *origin))
    return evidence


def _warnings_in(findings: str) -> list[records.Finding]:
    return [records.Finding(**one) for one in json.loads(findings) if one["severity"] == "warning"]


def _originals(rows: Iterable[_TrialRow]) -> dict[tuple[str | None, str], _TrialRow]:
    """Equal results within one file are repetitions. In another file, under the same labels, they are a copy.

    An exclusion covers the copies too; otherwise the fullest counts, and then the first.
    """
    originals: dict[tuple[str | None, str], _TrialRow] = {}
    marked = (row for row in rows if row.fingerprint)
    for row in sorted(marked, key=lambda row: (not row.excluded_reason, -row.sample_count)):
        originals.setdefault((row.fingerprint, row.labels), row)
    return originals


def _bar(row: _TrialRow, originals: dict[tuple[str | None, str], _TrialRow]) -> tuple[LeftOutCode, str] | None:
    if row.status != "succeeded":
        return "run_not_succeeded", f"The run {_ENDINGS.get(row.status, f'is still {row.status}')}."
    if row.trial_id is None:
        return "no_metric", "The run has no trials."
    if row.excluded_reason is not None:
        return "excluded", row.excluded_reason
    if row.invalid_reason is not None:
        return "invalid", row.invalid_reason
    original = originals.get((row.fingerprint, row.labels), row)
    if (original.number, original.file) != (row.number, row.file):
        return "repeated", f"The same result is in run {original.number}."
    return None


def load_measurements(
    db: Session,
    scope: InScope,
    trials: Sequence[inputs.Trial],
    metric: str,
    needs_histograms: Callable[[inputs.Trial], bool],
) -> None:
    """Give each trial its measurements of one metric."""
    query = select(
        Measurement.trial_id,
        cast(Measurement.artifact_id, Text),
        cast(Measurement.labels, Text),
        Measurement.value,
        Measurement.bound,
        Measurement.approximate,
        Measurement.weight,
        Measurement.layer,
        Measurement.unit,
    ).where(Measurement.metric == metric)
    rows = db.connection().execute(_of_comparable_trials(query, scope).order_by(Measurement.id))

    read = _label_reader()
    by_trial: dict[uuid.UUID, list[records.Measurement]] = {trial.id: [] for trial in trials}
    by_part: dict[tuple[uuid.UUID, str, str], list[records.Measurement]] = {}
    is_percentile = describe(metric).percentile is not None
    for trial_id, artifact_id, labels, value, bound, approximate, weight, layer, unit in rows.all():
        if (own := by_trial.get(trial_id)) is None:  # its run succeeded after the trials were read
            continue
        own.append(
            row := records.Measurement(metric, value, read(labels), bound, approximate, weight, None, layer, unit)
        )
        if is_percentile:
            by_part.setdefault((trial_id, artifact_id, labels), []).append(row)
    for trial in trials:
        trial.measurements = by_trial[trial.id]

    if trial_ids := [trial.id for trial in trials if is_percentile and needs_histograms(trial)]:
        for part, histograms in _load_histograms(db, trial_ids, metric).items():
            # Jobs of one name have the same labels, and their rows are stored in the same order for each percentile.
            if len(histograms) == len(by_part.get(part, ())):
                for row, histogram in zip(by_part[part], histograms, strict=True):
                    row.histogram = histogram


def _load_histograms(
    db: Session, trial_ids: Sequence[uuid.UUID], metric: str
) -> dict[tuple[uuid.UUID, str, str], list[records.Histogram]]:
    """The distributions behind a percentile, which are stored on one row of its family."""
    family = metric.rstrip("0123456789.")
    rows = db.connection().execute(
        select(
            Measurement.trial_id,
            cast(Measurement.artifact_id, Text),
            cast(Measurement.labels, Text),
            Measurement.histogram,
        )
        .where(one_of(Measurement.trial_id, trial_ids), Measurement.metric.startswith(family, autoescape=True))
        .where(Measurement.histogram.is_not(None))
        .order_by(Measurement.id)
    )
    histograms: dict[tuple[uuid.UUID, str, str], list[records.Histogram]] = {}
    for trial_id, artifact_id, labels, stored in rows:
        if stored:
            histogram = records.Histogram(tuple(stored["values"]), tuple(stored["counts"]))
            histograms.setdefault((trial_id, artifact_id, labels), []).append(histogram)
    return histograms


def load_metrics(db: Session, scope: InScope) -> list[MetricOption]:
    """The metrics that comparable trials have, the most telling first."""
    query = select(
        Measurement.metric,
        func.mode().within_group(Measurement.unit),
        func.array_agg(distinct(Measurement.labels["source"].astext)),
        func.count(distinct(Measurement.trial_id)),
    ).group_by(Measurement.metric)
    query = query.having(Measurement.metric.not_in(FAULT_METRICS) | (func.max(Measurement.value) > 0))
    options = [
        MetricOption(describe(name, unit), rank_sources(dict.fromkeys(filter(None, sources), 1)), trial_count)
        for name, unit, sources, trial_count in db.execute(_of_comparable_trials(query, scope))
    ]
    return sorted(options, key=lambda option: metric_order(option.metric))


def count_measurement_labels(db: Session, scope: InScope) -> dict[tuple[str, str], int]:
    """How many comparable trials have each label and value on a measurement."""
    parts = _of_comparable_trials(select(Measurement.trial_id, Measurement.labels).distinct(), scope).subquery()
    pairs = func.jsonb_each_text(parts.c.labels).table_valued("key", "value")
    rows = db.execute(
        select(pairs.c.key, pairs.c.value, func.count(distinct(parts.c.trial_id)))
        .select_from(parts.join(pairs, true()))
        .group_by(pairs.c.key, pairs.c.value)
    )
    return {(label, value): trial_count for label, value, trial_count in rows}

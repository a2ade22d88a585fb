"""Finds which stored series belong to which trial."""

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.analysis import inputs
from pmemdash.analysis.sources import OF_THE_CLIENT, rank_sources
from pmemdash.core.bulk import one_of
from pmemdash.formats.base import LOG_SET_FACT
from pmemdash.metrics.catalogue import FAULT_METRICS, describe
from pmemdash.metrics.labels import PART_LABELS, Labels
from pmemdash.metrics.memory import WEIGHTED_BY
from pmemdash.metrics.records import Window
from pmemdash.results.models import Artifact, Measurement, Series, TimeAxis, Trial


@dataclass
class Recording:
    """The series of one metric that one tool took in one trial."""

    trial: inputs.Trial
    window: Window | None
    labels: Labels
    ids: list[int] = field(default_factory=list)
    rate_ids: list[int] = field(default_factory=list)


def series_metrics(db: Session, evidence: inputs.Evidence) -> list[str]:
    run_ids = list({trial.run_id for trial in evidence.trials})
    telling = Series.metric.not_in(FAULT_METRICS) | (Series.max > 0)
    return list(db.scalars(select(Series.metric).where(one_of(Series.run_id, run_ids), telling).distinct()))


def find_recordings(db: Session, trials: Sequence[inputs.Trial], question: inputs.Question) -> list[Recording]:
    rate = WEIGHTED_BY.get(question.metric, "iops") if describe(question.metric).combine == "weighted" else ""
    rows = db.execute(
        select(Series.id, Series.metric, Series.labels, Artifact, TimeAxis)
        .join(Artifact, Artifact.id == Series.artifact_id)
        .join(TimeAxis, TimeAxis.id == Series.axis_id)
        .where(one_of(Series.run_id, list({trial.run_id for trial in trials})), Series.count > 0)
        .where(Series.metric.in_((question.metric, rate)))
        .order_by(Series.id)
    ).all()
    owners = _Owners(db, trials, {artifact.run_id for *_, artifact, _ in rows})
    found: dict[object, Recording] = {}
    for series_id, metric, labels, artifact, axis in rows:
        for trial, window in owners.of(artifact, axis, labels.get("result")):
            if all(labels.get(label, trial.labels.get(label)) in values for label, values in question.where.items()):
                own = {key: value for key, value in labels.items() if key not in PART_LABELS or key in question.across}
                key = (trial.id, frozenset(own.items()), artifact.facts.get(LOG_SET_FACT, artifact.id))
                recording = found.setdefault(key, Recording(trial, window, own))
                (recording.ids if metric == question.metric else recording.rate_ids).append(series_id)

    recordings = [recording for recording in found.values() if recording.ids]
    runs: dict[str, set[uuid.UUID]] = {}
    for recording in recordings:
        runs.setdefault(recording.labels.get("source", ""), set()).add(recording.trial.run_id)
    ranked = rank_sources({source: len(own) for source, own in runs.items()}, collector_first="role" in question.across)
    offered = [source for source in ranked if source not in OF_THE_CLIENT or "source" in question.where]
    source = question.source or max(offered, key=lambda source: len(runs[source]), default=None)
    return sorted(
        (one for one in recordings if one.labels.get("source") == source), key=lambda one: one.trial.run_number
    )


class _Owners:
    """Finds the trials that a file's series belong to. Only trials that may be compared are given out."""

    def __init__(self, db: Session, comparable: Iterable[inputs.Trial], run_ids: set[uuid.UUID]) -> None:
        self._comparable = {trial.id: trial for trial in comparable}
        self._by_run: dict[uuid.UUID, list[Trial]] = {}
        of_runs = one_of(Trial.run_id, list(run_ids))
        for trial in db.scalars(select(Trial).where(of_runs).order_by(Trial.position)):
            self._by_run.setdefault(trial.run_id, []).append(trial)
        links = select(Measurement.artifact_id, Measurement.trial_id).join(Trial).where(of_runs).distinct()
        self._links = {(artifact_id, trial_id) for artifact_id, trial_id in db.execute(links)}

    def of(self, artifact: Artifact, axis: TimeAxis, result: str | None) -> list[tuple[inputs.Trial, Window | None]]:
        trials = self._by_run.get(artifact.run_id, [])
        linked = [trial for trial in trials if (artifact.id, trial.id) in self._links]
        if result is not None:
            linked = [trial for trial in linked if trial.key == f"{artifact.sha256}:{result}"]
        elif not linked:  # a benchmark's own log adds no figures, so only its times say whose it is
            linked = trials if len(trials) == 1 else [trial for trial in trials if _meets(trial, axis)]
        return [
            (self._comparable[trial.id], Window(**trial.window) if trial.window else None)
            for trial in linked
            if trial.id in self._comparable
        ]


def _meets(trial: Trial, axis: TimeAxis) -> bool:
    window = trial.window
    if not window or window["clock"] != axis.clock or axis.start is None or axis.end is None:
        return False
    return bool(min(window["end"], axis.end) - max(window["start"], axis.start) > (axis.end - axis.start) / 2)

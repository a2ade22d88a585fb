"""Writes what was parsed, for any number of runs in a fixed number of statements."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from pmemdash.analysis.migration.reports import Told
from pmemdash.core.bulk import copy_rows, one_of
from pmemdash.core.database import Json
from pmemdash.formats.assembly import AssembledTrial, RunFile, target_label
from pmemdash.metrics.summary import series_stats
from pmemdash.results import samples
from pmemdash.results.models import Artifact, Event, Measurement, Series, TimeAxis, Trial
from pmemdash.results.reading import with_role
from pmemdash.runs.models import Run
from pmemdash.timelines.models import Timeline
from pmemdash.timelines.storage import add_timelines

_OF_A_MEASUREMENT = "trial_id artifact_id labels histogram metric unit value bound approximate weight layer"
_OF_AN_AXIS = "id artifact_id clock start end codec data"
_OF_A_SERIES = "run_id artifact_id axis_id metric unit layer labels resolution count mean min max codec data"
Row = tuple[Any, ...]


@dataclass(frozen=True)
class Source:
    artifact: Artifact
    file: RunFile


@dataclass(frozen=True)
class Derived:
    """What one run's files gave."""

    run: Run
    sources: list[Source]
    trials: list[Trial]  # one for each assembled trial, then any that remain only for what people entered
    assembled: Sequence[AssembledTrial]
    migrations: Sequence[Told]
    rules: list[Json]  # of devices' roles


def remove_derived(db: Session, runs: Sequence[Run]) -> None:
    ids = [run.id for run in runs]
    files = select(Artifact.id).where(one_of(Artifact.run_id, ids))
    connection = db.connection()
    for model in (Measurement, Series, TimeAxis, Event):
        connection.execute(delete(model).where(model.artifact_id.in_(files)))
    connection.execute(delete(Timeline).where(one_of(Timeline.run_id, ids)))


def write_derived(db: Session, all_derived: Sequence[Derived]) -> None:
    """The trials must have been flushed."""
    copy_rows(db, Measurement, _OF_A_MEASUREMENT.split(), (row for one in all_derived for row in _measurements(one)))
    axes: list[Row] = []
    series: list[Row] = []
    for one in all_derived:
        for source in one.sources:
            _add_series(one, source, axes, series)
            db.add_all(_events(one.run, source))
        artifact_ids = {source.artifact.name: source.artifact.id for source in one.sources}
        add_timelines(db, one.run.id, one.migrations, {trial.key: trial.id for trial in one.trials}, artifact_ids)
    if series:
        copy_rows(db, TimeAxis, _OF_AN_AXIS.split(), axes)
        copy_rows(db, Series, _OF_A_SERIES.split(), series)


def _measurements(derived: Derived) -> Iterator[Row]:
    artifact_ids = {source.artifact.sha256: source.artifact.id for source in derived.sources}
    for trial, assembled in zip(derived.trials, derived.assembled, strict=False):
        trial_id = trial.id
        stored: set[object] = set()
        for sha256, item in assembled.measurements:
            histogram = None
            if item.histogram and (part := (id(item.histogram), frozenset(item.labels.items()))) not in stored:
                stored.add(part)
                histogram = {"values": item.histogram.values, "counts": item.histogram.counts}
            figure = (item.metric, item.unit, item.value, item.bound, item.approximate, item.weight, item.layer)
            yield trial_id, artifact_ids[sha256], with_role(item.labels, derived.rules), histogram, *figure


def _add_series(derived: Derived, source: Source, axes: list[Row], rows: list[Row]) -> None:
    """Times are stored on our clock, so that the series of all targets share one axis."""
    artifact_id, file = source.artifact.id, source.file
    axis_ids = {axis: uuid.uuid4() for axis in dict.fromkeys(series.axis for series in file.parsed.series)}
    for axis, axis_id in axis_ids.items():
        seconds = axis.seconds - (file.clock_offset_s if axis.clock == "utc" else 0)
        span = (float(seconds[0]), float(seconds[-1])) if len(seconds) else (None, None)
        axes.append((axis_id, artifact_id, axis.clock, *span, samples.CODEC, samples.pack(seconds)))
    part = target_label(file, [other.file for other in derived.sources]) if file.target else {}
    for series in file.parsed.series:
        stats = series_stats(series)
        place = (derived.run.id, artifact_id, axis_ids[series.axis])
        what = (series.metric, series.unit, series.layer, with_role(part | series.labels, derived.rules))
        summary = (series.resolution, stats.count, stats.mean, stats.min, stats.max)
        rows.append((*place, *what, *summary, samples.CODEC, samples.pack(series.values)))


def _events(run: Run, source: Source) -> Iterator[Event]:
    for event in source.file.parsed.events:
        shift = source.file.clock_offset_s if event.clock == "utc" else 0
        moved = replace(event, start=event.start - shift, end=None if event.end is None else event.end - shift)
        yield Event(run_id=run.id, artifact_id=source.artifact.id, **asdict(moved))

"""A study's measurements as a tidy table."""

import uuid
from collections.abc import Iterator

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pmemdash.analysis.charts.tidy import Table, label_headings
from pmemdash.analysis.naming import in_order
from pmemdash.comparisons.queries import load_trials
from pmemdash.core.database import snapshot
from pmemdash.formats.csv_output import csv_blocks
from pmemdash.metrics.labels import unsaid_among
from pmemdash.results.models import Artifact, Measurement, Trial
from pmemdash.runs.models import Run

COLUMNS = {
    "run": "The run's number.",
    "trial": "The trial's place in its run, from 1. A trial is the unit of every statistic.",
    "time": "When the trial was measured, in UTC. Empty when neither a file nor a person said.",
    "metric": "What was measured.",
    "value": "In base units: seconds, bytes, events per second, percent.",
    "unit": "The unit of the value.",
    "bound": "Set when the value is only a limit.",
    "approximate": "Whether the value is an estimate.",
    "weight": "The operations behind the value. Use it to average a latency or a size over a trial's parts.",
    "source": "The tool that gave the value. Two tools may measure the same thing, so never add or mix them.",
    "layer": "Where in the system it was measured.",
    "left_out": "Empty when comparisons use the trial. Else excluded, invalid, repeated or run_not_succeeded.",
    "left_out_reason": "Why, in words.",
    "file": "The raw file that holds the value.",
}
_ROWS_AT_ONCE = 5000


def count_measurements(db: Session, study_id: uuid.UUID) -> int:
    return db.scalars(select(func.count(Measurement.id)).join(Trial).join(Run).where(Run.study_id == study_id)).one()


def measurement_table(db: Session, study_id: uuid.UUID) -> Table:
    """Its rows are read as they are asked for."""
    in_study = Run.study_id == study_id
    of_trials = db.scalars(select(Trial.labels).join(Run).where(in_study).distinct()).all()
    of_parts = select(func.jsonb_object_keys(Measurement.labels)).select_from(Measurement).join(Trial).join(Run)
    keys = {key for own in of_trials for key in own} | set(db.scalars(of_parts.where(in_study).distinct()))
    labels = in_order(keys - {"source"})
    rows = _rows(db, study_id, labels, unsaid_among(of_trials))
    return Table([*COLUMNS, *label_headings(labels, COLUMNS)], rows)


def _rows(db: Session, study_id: uuid.UUID, labels: list[str], unsaid: dict[str, str]) -> Iterator[list[object]]:
    in_study = Run.study_id == study_id
    barred = {one.trial_id or one.run_id: (one.code, one.reason) for _, one in load_trials(db, in_study).barred}
    time = func.coalesce(Trial.measured_at, Run.user_measured_at, Run.started_at)
    trials = {
        trial_id: (
            (number, position + 1, at and at.isoformat()),
            barred.get(trial_id) or barred.get(run_id) or (None, None),
            unsaid | own,
        )
        for trial_id, position, own, run_id, number, at in db.execute(
            select(Trial.id, Trial.position, Trial.labels, Run.id, Run.number, time).join(Run).where(in_study)
        )
    }
    amount = [getattr(Measurement, name) for name in ("metric", "value", "unit", "bound", "approximate", "weight")]
    query = (
        select(Measurement.trial_id, Measurement.labels, Measurement.layer, Artifact.name, *amount)
        .join(Trial, Trial.id == Measurement.trial_id)
        .join(Run, Run.id == Trial.run_id)
        .join(Artifact, Artifact.id == Measurement.artifact_id)
        .where(in_study)
        .order_by(Run.number, Trial.position, Measurement.id)
    )
    for trial_id, of_part, layer, file, *values in db.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)):
        place, left_out, of_trial = trials[trial_id]
        own = of_trial | of_part
        yield [*place, *values, own.get("source"), layer, *left_out, file, *map(own.get, labels)]


def stream_csv(study_id: uuid.UUID) -> Iterator[str]:
    """It has a snapshot of its own, since the request's ends before the response is sent."""
    with snapshot() as db:
        yield from csv_blocks(*measurement_table(db, study_id))

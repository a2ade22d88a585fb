"""Runs as the API shows them."""

import uuid
from collections.abc import Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session, object_session

from pmemdash.core.database import Json
from pmemdash.core.errors import NotFound
from pmemdash.findings.fellows import outliers_of
from pmemdash.findings.marks import Marks
from pmemdash.formats.fio.log import HAS_GAPS
from pmemdash.metrics.explanations import explain
from pmemdash.metrics.records import Finding
from pmemdash.results.labelling import trials_of
from pmemdash.results.models import Artifact, Event, Measurement, Series, TimeAxis, Trial
from pmemdash.results.reading import define_metrics
from pmemdash.results.schemas import TrialOut
from pmemdash.results.series import series_fields
from pmemdash.runs.models import Run
from pmemdash.runs.schemas import BatchOut, RunDetail, RunSummary, StudyRef
from pmemdash.runs.steps import FINAL, Step
from pmemdash.status.attendance import Attendance
from pmemdash.timelines.models import Timeline


def _findings(marks: Marks, run: Run, stored: Sequence[Json], more: Sequence[Finding] = ()) -> list[Finding]:
    return marks.on(run.id, [*(explain(Finding(**one)) for one in stored), *more])


def _summary_fields(run: Run, findings: list[Finding], attendance: Attendance) -> dict[str, Any]:
    running = run.progress if run.step == Step.RUN and not run.migration else {}  # migrations have no known end
    computed = {
        "findings": findings,
        "waiting_for": attendance.lack_for(run) or run.waiting_for,
        "created_by": run.created_by and run.created_by.username,
        "parsing_again": run.status in FINAL and run.step == Step.INGEST,
        "expected_end": running.get("expected_end"),
        "expected_s": running.get("expected_s"),
    }
    return {name: computed[name] if name in computed else getattr(run, name) for name in RunSummary.model_fields}


def summarise_runs(runs: Sequence[Run]) -> list[RunSummary]:
    if not runs:
        return []
    db = object_session(runs[0])
    assert db is not None
    marks, attendance = Marks(db, (run.id for run in runs), ()), Attendance(db)
    return [
        RunSummary.model_validate(_summary_fields(run, _findings(marks, run, run.findings), attendance)) for run in runs
    ]


def show_batch(db: Session, batch: uuid.UUID) -> BatchOut:
    query = select(Run).where(Run.batch == batch).order_by(Run.number).execution_options(populate_existing=True)
    runs = db.scalars(query).all()
    if not runs:
        raise NotFound(f"There is no batch {batch}.", code="no_such_batch")
    return BatchOut(batch=batch, study=StudyRef.model_validate(runs[0].study), runs=summarise_runs(runs))


def show_run(db: Session, run: Run) -> RunDetail:
    trials = {trial.id: trial for trial in trials_of(db, run)}
    files = db.scalars(
        select(Artifact).where(Artifact.run_id == run.id).order_by(Artifact.purpose.desc(), Artifact.name)
    ).all()
    rows = db.scalars(
        select(Measurement)
        .where(Measurement.trial_id.in_(select(Trial.id).where(Trial.run_id == run.id)))
        .order_by(Measurement.id)
    )
    measurements = [
        {
            name: getattr(row, name)
            for name in ("metric", "unit", "value", "bound", "approximate", "layer", "artifact_id")
        }
        | {"labels": trials[row.trial_id].labels | row.labels, "trial": trials[row.trial_id].key}
        for row in rows
    ]
    with_clock = select(Series, TimeAxis.clock).join(TimeAxis).where(Series.run_id == run.id).order_by(Series.id)
    series = [series_fields(row, clock) for row, clock in db.execute(with_clock)]
    # A trial's key starts with the hash of the file that holds its result.
    first_key = next((trial.key for trial in trials.values()), "")
    errors = [file.error for file in files if file.error and run.kind == "upload"]
    migrations = db.scalars(select(Timeline.summary).where(Timeline.run_id == run.id).order_by(Timeline.id)).all()
    warnings = [
        f"{file.name}: {warning}"
        for file in files
        for warning in file.warnings
        if not (migrations and warning.startswith(HAS_GAPS))  # they are the stalls that its timeline shows
    ]
    marks = Marks(db, [run.id], [run.study_id])
    outliers = outliers_of(db, run, (str(one["metric"]) for one in measurements))
    shown_trials = [
        TrialOut.model_validate(trial).model_copy(
            update={"findings": _findings(marks, run, trial.findings, outliers.get(trial.id, ()))}
        )
        for trial in trials.values()
    ]
    return RunDetail.model_validate(
        _summary_fields(
            run, _findings(marks, run, run.findings, [one for own in outliers.values() for one in own]), Attendance(db)
        )
        | {
            "format": next((file.format for file in files if first_key.startswith(file.sha256)), None),
            "warnings": warnings,
            "error": run.failure["message"] if run.failure else next(iter(errors), None),
            "measurements": measurements,
            "series": series,
            "events": [
                {"name": event.name, "start": event.start, "end": event.end, "clock": event.clock}
                for event in db.scalars(select(Event).where(Event.run_id == run.id).order_by(Event.start))
            ],
            "metrics": define_metrics(item["metric"] for item in measurements + series),
            "params": run.params,
            "user_labels": run.user_labels,
            "roles": run.roles,
            "window": run.user_window,
            "user_migration": run.user_migration,
            "migrations": migrations,
            "migration": run.migration,
            "targets": run.targets,
            "trials": shown_trials,
            "artifacts": files,
        }
    )

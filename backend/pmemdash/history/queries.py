"""Loads one case by the index on `Trial.case_id`, in a fixed number of statements."""

import uuid
from collections.abc import Sequence
from functools import cached_property, partial

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from pmemdash.analysis.compare import needs_histograms
from pmemdash.analysis.history.cases import Case, case_of
from pmemdash.analysis.history.points import Lines, Occasion, draw_lines, question_for
from pmemdash.comparisons import queries as comparisons
from pmemdash.history.waking import goes_on
from pmemdash.metrics.metric import Metric
from pmemdash.results.models import Trial
from pmemdash.runs.models import Run
from pmemdash.studies.models import Study


class CaseTrials:
    """The trials of one case, loaded once, for any number of metrics."""

    def __init__(self, db: Session, case_id: uuid.UUID) -> None:
        self._db, self._scope = db, Trial.case_id == case_id
        self._lines: dict[str, Lines] = {}
        self._evidence = comparisons.load_trials(db, self._scope)
        self._occasions, self.unfinished = _load_occasions(db, case_id)
        # A trial may have been given other labels between the two statements.
        self._evidence.trials = [trial for trial in self._evidence.trials if trial.id in self._occasions]

    @cached_property
    def metrics(self) -> list[Metric]:
        return [option.metric for option in comparisons.load_metrics(self._db, self._scope)]

    def lines(self, metric: str) -> Lines:
        if metric not in self._lines:
            needs = partial(needs_histograms, question_for(metric))
            comparisons.load_measurements(self._db, self._scope, self._evidence.trials, metric, needs)
            self._lines[metric] = draw_lines(self._evidence, self._occasions, metric)
        return self._lines[metric]


def _load_occasions(db: Session, case_id: uuid.UUID) -> tuple[dict[uuid.UUID, Occasion], set[uuid.UUID]]:
    """Each trial's occasion, and the batches among them that go on."""
    uploaded = Run.kind == "upload"
    # A launch is dated by our clock, since a target's may be wrong.
    at = case(
        (uploaded, Trial.measured_at),
        else_=func.coalesce(Run.started_at, Run.measured_at),
    )
    rows = db.execute(
        select(Trial.id, at.label("at"), Run.batch, Study.name, uploaded.label("uploaded"))
        .join(Run, Run.id == Trial.run_id)
        .join(Study, Study.id == Run.study_id)
        .where(Trial.case_id == case_id)
    ).all()
    batches = select(Run.batch).join(Trial).where(Trial.case_id == case_id).distinct().subquery()
    unfinished = set(db.scalars(select(batches.c.batch).where(goes_on(batches.c.batch))))
    occasions = {row.id: Occasion(row.at, row.batch, row.name, row.uploaded, row.batch in unfinished) for row in rows}
    return occasions, unfinished


def read_case(db: Session, case_id: uuid.UUID) -> Case | None:
    query = select(Trial.labels, Trial.case_keys, Trial.environment).join(Run).where(Trial.case_id == case_id)
    found = db.execute(query.limit(1)).first()
    return case_of(*found) if found else None


def measured_cases(db: Session, cases: Sequence[Case]) -> list[uuid.UUID]:
    query = select(Trial.case_id).join(Run).where(Trial.case_id.in_([one.id for one in cases])).distinct()
    return sorted(filter(None, db.scalars(query))) if cases else []

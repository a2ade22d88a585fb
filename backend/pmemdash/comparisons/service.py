"""Answers requests for comparisons: finds the runs, loads their figures and hands them to the engine."""

from functools import partial

from sqlalchemy import and_
from sqlalchemy.orm import Session

from pmemdash.analysis import compare as engine
from pmemdash.analysis.documents import Comparison, ComparisonOptions
from pmemdash.analysis.inputs import Evidence, Question
from pmemdash.analysis.options import label_options, suggest
from pmemdash.comparisons import queries
from pmemdash.comparisons.schemas import ComparisonRequest, Scope
from pmemdash.core.errors import NotFound
from pmemdash.metrics.labels import spell_value
from pmemdash.runs.models import Run
from pmemdash.studies.service import get_study


def compare(db: Session, request: ComparisonRequest) -> Comparison:
    scope, question = _resolve(db, request), _question(request)
    evidence = queries.load_trials(db, scope)
    queries.load_measurements(db, scope, evidence.trials, question.metric, partial(engine.needs_histograms, question))
    if not any(trial.measurements for trial in evidence.trials):
        evidence.other_metrics = [option.metric.name for option in queries.load_metrics(db, scope)]
    return engine.compare(evidence, question)


def get_options(db: Session, request: Scope) -> ComparisonOptions:
    scope = _resolve(db, request)
    evidence = queries.load_trials(db, scope)
    metrics = queries.load_metrics(db, scope)
    labels = label_options(evidence, queries.count_measurement_labels(db, scope))

    def evidence_of(metric: str) -> Evidence:
        queries.load_measurements(db, scope, evidence.trials, metric, needs_histograms=lambda _: False)
        return evidence

    return ComparisonOptions(len(evidence.trials), metrics, labels, suggest(metrics, labels, evidence_of))


def _resolve(db: Session, scope: Scope) -> queries.InScope:
    """A misspelt part of a scope is refused, since a comparison without it would look just as good."""
    conditions = []
    if scope.study:
        conditions.append(Run.study_id == get_study(db, scope.study).id)
    if scope.runs:
        if missing := queries.missing_runs(db, scope.runs):
            raise NotFound(f"There is no run {missing[0]}. Take it out of the comparison.", code="no_such_run")
        conditions.append(queries.one_of(Run.id, scope.runs))
    if scope.batch:
        if not queries.batch_exists(db, scope.batch):
            raise NotFound(
                f"There is no batch {scope.batch}. A launch or an upload gives its id.", code="no_such_batch"
            )
        conditions.append(Run.batch == scope.batch)
    return and_(*conditions)


def _question(request: ComparisonRequest) -> Question:
    return Question(
        metric=request.metric,
        by=request.by,
        baseline=spell_value(request.by, request.baseline),
        across=list(dict.fromkeys(request.across)),
        where={
            label: [spell_value(label, value) for value in ([values] if isinstance(values, str) else values)]
            for label, values in request.where.items()
        },
        ignore=request.ignore,
        source=request.source,
        overhead_under_percent=request.claim.overhead_under_percent if request.claim else None,
    )

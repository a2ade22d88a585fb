"""Answers requests for comparisons: finds the runs, loads their figures and hands them to the engine."""

from collections.abc import Callable, Iterable
from functools import cached_property

from sqlalchemy import and_
from sqlalchemy.orm import Session

from pmemdash.analysis import compare as engine
from pmemdash.analysis.documents import Comparison, ComparisonOptions, MetricOption
from pmemdash.analysis.inputs import Evidence, Question, Trial
from pmemdash.analysis.options import label_options, suggest
from pmemdash.comparisons import queries
from pmemdash.comparisons.schemas import Asked, ComparisonRequest, Scope
from pmemdash.core.binned import in_bin
from pmemdash.core.bulk import one_of
from pmemdash.core.errors import NotFound
from pmemdash.findings.marks import Marks
from pmemdash.metrics.labels import spell_value
from pmemdash.metrics.records import Finding
from pmemdash.runs.models import Run
from pmemdash.studies.service import get_study


class Trials:
    """The trials in a scope, loaded once, for any number of questions."""

    def __init__(self, db: Session, scope: Scope) -> None:
        self._db, self._scope = db, _resolve(db, scope)
        self.found = queries.load_trials(db, self._scope)
        studies = {trial.study_id for trial in self.found.trials if trial.study_id}
        self.study_id = next(iter(studies)) if len(studies) == 1 else None
        self._marks = Marks(db, {trial.run_id for trial in self.found.trials}, studies)
        for trial in self.found.trials:
            if trial.warnings:
                trial.warnings = self._marks.on(trial.run_id, trial.warnings)

    def marked(self, findings: Iterable[Finding]) -> list[Finding]:
        """With what was acknowledged in the study of these trials."""
        return self._marks.on(self.study_id, findings)

    @cached_property
    def metrics(self) -> list[MetricOption]:
        return queries.load_metrics(self._db, self._scope)

    def _load(self, metric: str, needs_histograms: Callable[[Trial], bool]) -> Evidence:
        queries.load_measurements(self._db, self._scope, self.found.trials, metric, needs_histograms)
        return self.found

    def evidence(self, question: Question, *, histograms: bool = False) -> Evidence:
        """With the measurements that the question needs. It is valid until the next call."""
        return self._load(question.metric, lambda trial: histograms or engine.needs_histograms(question, trial))

    def compare(self, question: Question) -> Comparison:
        evidence = self.evidence(question)
        if not any(trial.measurements for trial in evidence.trials):
            evidence.other_metrics = [option.metric.name for option in self.metrics]
        answer = engine.compare(evidence, question)
        answer.findings, answer.study_id = self.marked(answer.findings), self.study_id
        return answer

    def options(self) -> ComparisonOptions:
        labels = label_options(self.found, queries.count_measurement_labels(self._db, self._scope))
        suggested = suggest(self.metrics, labels, lambda metric: self._load(metric, lambda _: False))
        return ComparisonOptions(len(self.found.trials), self.metrics, labels, suggested)


def compare(db: Session, request: ComparisonRequest) -> Comparison:
    return Trials(db, request).compare(question_of(request))


def get_options(db: Session, request: Scope) -> ComparisonOptions:
    return Trials(db, request).options()


def _resolve(db: Session, scope: Scope) -> queries.InScope:
    """A misspelt part of a scope is refused, since a comparison without it would look just as good."""
    conditions = []
    if scope.study:
        conditions.append(Run.study_id == get_study(db, scope.study).id)
    if scope.runs:
        if missing := queries.missing_runs(db, scope.runs):
            if number := db.scalar(in_bin(Run, Run.number, Run.id == missing[0])):
                cause = f"Run {number} is in the bin. Restore it, or take it out of the comparison."
                raise NotFound(cause, code="run_in_bin")
            raise NotFound(f"There is no run {missing[0]}. Take it out of the comparison.", code="no_such_run")
        conditions.append(one_of(Run.id, scope.runs))
    if scope.batch:
        if not queries.batch_exists(db, scope.batch):
            raise NotFound(
                f"There is no batch {scope.batch}. A launch gives its id, and so does an upload that has a new file.",
                code="no_such_batch",
            )
        conditions.append(Run.batch == scope.batch)
    return and_(*conditions)


def question_of(request: Asked) -> Question:
    return Question(
        metric=request.metric or "",
        by=request.by or "",
        baseline=spell_value(request.by or "", request.baseline or ""),
        across=list(dict.fromkeys(request.across)),
        where={
            label: [spell_value(label, value) for value in ([values] if isinstance(values, str) else values)]
            for label, values in request.where.items()
        },
        ignore=request.ignore,
        source=request.source,
        best_of=request.best_of,
        measured_apart=request.measured_apart,
        overhead_under_percent=request.claim.overhead_under_percent if request.claim else None,
    )

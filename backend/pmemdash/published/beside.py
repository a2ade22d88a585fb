"""Sets a team's study beside a published figure. Every number of the team's comes from the comparison engine."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from sqlalchemy.orm import Session

from pmemdash.analysis import compare as engine
from pmemdash.analysis.documents import Cell, Comparison, Side
from pmemdash.analysis.inputs import Evidence, Trial
from pmemdash.analysis.naming import count, in_order
from pmemdash.comparisons.schemas import ComparisonRequest
from pmemdash.comparisons.service import Trials, compare, question_of
from pmemdash.metrics.labels import PART_LABELS
from pmemdash.metrics.records import Finding
from pmemdash.published.files import Matching
from pmemdash.published.matching import APPLICATION, differences, fits, meaning, required, same, spell
from pmemdash.published.models import PublishedFigure, PublishedValue
from pmemdash.published.schemas import FigureBeside, MeasuredMatch, ValueBeside
from pmemdash.published.service import show_value, values_of
from pmemdash.studies.models import Study


@dataclass
class _Asker:
    """Asks the engine each question once, since the values of a figure share most of theirs."""

    db: Session
    study: Study
    where: dict[str, list[str]]
    answers: dict[str, Comparison] = field(default_factory=dict)
    findings: dict[str, Finding] = field(default_factory=dict)

    def ask(self, request: ComparisonRequest, baseline_metric: str | None) -> Comparison:
        key = f"{request.model_dump_json()} {baseline_metric}"
        if key not in self.answers:
            self.answers[key] = (
                self._against(request, baseline_metric) if baseline_metric else compare(self.db, request)
            )
        return self.answers[key]

    def _against(self, request: ComparisonRequest, baseline_metric: str) -> Comparison:
        """The baseline's trials give another metric than the other sides do."""
        lab, question = Trials(self.db, request), question_of(request)

        def is_baseline(trial: Trial) -> bool:
            return trial.labels.get(question.by) == question.baseline

        trials = [
            replace(trial, measurements=[replace(row, metric=question.metric) for row in trial.measurements])
            for metric, baseline in ((question.metric, False), (baseline_metric, True))
            for trial in lab.evidence(replace(question, metric=metric)).trials
            if is_baseline(trial) == baseline
        ]
        return engine.compare(Evidence(trials, lab.found.barred), question)


def put_beside(db: Session, figure: PublishedFigure, study: Study, where: dict[str, list[str]]) -> FigureBeside:
    asker = _Asker(db, study, where)
    values = [_beside(asker, value) for value in values_of(db, [figure])]
    findings = list(asker.findings.values())
    return FigureBeside(figure_id=figure.id, study_id=study.id, study_name=study.name, values=values, findings=findings)


def _beside(asker: _Asker, value: PublishedValue) -> ValueBeside:
    matching, published = Matching.model_validate(value.matching), show_value(value)
    for request in _requests(asker, value, matching):
        request = _with_own_baseline(request, asker.ask(request, matching.baseline_metric))
        answer = asker.ask(request, matching.baseline_metric)
        if yours := _matches(value, matching, request, answer):
            asker.findings |= {finding.message: finding for finding in answer.findings}
            basis = matching.best_of and f"Your baseline is taken at its own best value of {matching.best_of}."
            if matching.baseline_metric:
                basis = f"Your baseline is its {matching.baseline_metric}. The link compares {value.metric} alone."
            if value.best_case:
                yours, basis = _best(yours, answer)
            return ValueBeside(published=published, yours=yours, basis=basis)
    return ValueBeside(published=published, reason=_why_none(value, matching, answer))


def _requests(asker: _Asker, value: PublishedValue, matching: Matching) -> Iterator[ComparisonRequest]:
    """First the runs of the published application alone, so that another tool's are not taken as the source."""
    wanted = required(value.labels, matching)
    apart = {
        label: [wanted[label], other]
        for label, other in required(value.baseline_labels, matching).items()
        if label != matching.by and wanted[label] != other
    }
    application = {label: [value.labels[label]] for label in APPLICATION if label in value.labels}
    for where in (application, {}):
        yield ComparisonRequest.model_validate(
            {
                "study": str(asker.study.id),
                "metric": value.metric,
                "by": matching.by,
                "baseline": matching.baseline,
                "across": in_order({*wanted, *matching.parts} - {matching.by, *apart}),
                "ignore": list(apart),
                "best_of": matching.best_of,
                "where": where | apart | asker.where,
            }
        )


def _sides(answer: Comparison) -> list[tuple[str, Side]]:
    """Each side once, with the name of its case."""
    named = [(cell.name, side) for cell in answer.cells for side in (cell.baseline_side, cell.side)]
    named += [(one.name, one.side) for one in answer.unpaired]
    return list({id(side): (name, side) for name, side in named}.values())


def _with_own_baseline(request: ComparisonRequest, answer: Comparison) -> ComparisonRequest:
    """The request, with the baseline as the team spells it."""
    by = request.by
    own = {side.labels[by] for _, side in _sides(answer) if same(meaning(side.labels)[0][by], request.baseline)}
    return request.model_copy(update={"baseline": own.pop()}) if len(own) == 1 else request


def _matches(
    value: PublishedValue, matching: Matching, request: ComparisonRequest, answer: Comparison
) -> list[MeasuredMatch]:
    def match(name: str, side: Side, cell: Cell | None) -> MeasuredMatch:
        # What both sides of the case share narrows the comparison down to it.
        other = cell.baseline_side.labels if cell else side.labels
        shared = {label: [own] for label, own in side.labels.items() if other.get(label) == own}
        narrowing = {label: shared[label] for label in answer.split_by if label in shared.keys() - PART_LABELS}
        link = request.model_copy(update={"where": request.where | narrowing, "source": answer.source})
        found = differences(side.labels, matching)
        return MeasuredMatch(name=name, side=side, cell=cell, differences=found, comparison=link)

    if value.ratio is None:
        return [match(name, side, None) for name, side in _sides(answer) if fits(side.labels, value.labels, matching)]
    return [
        match(cell.name, cell.side, cell)
        for cell in (answer.totals if matching.parts and not value.best_case else answer.cells)
        if fits(cell.side.labels, value.labels, matching)
        and fits(cell.baseline_side.labels, value.baseline_labels, matching)
    ]


def _best(matches: list[MeasuredMatch], answer: Comparison) -> tuple[list[MeasuredMatch], str]:
    rated = [(one.cell.ratio, one) for one in matches if one.cell and one.cell.ratio is not None]
    if not rated:
        return matches, "“Up to” is a best case, and none of your cases has a ratio."
    _, best = (min if answer.metric.better == "lower" else max)(rated, key=lambda pair: pair[0])
    yours = f"the best of your {count(len(rated), 'case')}" if len(rated) > 1 else "your only case"
    unrated = f" Left out for want of a ratio: {count(n, 'case')}." if (n := len(matches) - len(rated)) else ""
    return [best], f"“Up to” is a best case, so {yours} is set against it.{unrated}"


def _why_none(value: PublishedValue, matching: Matching, answer: Comparison) -> str:
    sides = [side for _, side in _sides(answer)]
    if not sides:
        return answer.sentence
    for labels in filter(None, (value.labels, value.baseline_labels)):
        if not any(fits(side.labels, labels, matching) for side in sides):
            application = {label: labels[label] for label in APPLICATION if label in labels}
            return f"You have no {value.metric} result with {spell(application | required(labels, matching))}."
    alone = (one.sentence for one in answer.unpaired if fits(one.side.labels, value.labels, matching))
    return next(alone, "You have both sides, but they do not form a pair with these labels.")

"""Puts a plan's claim to the comparison engine, and its answer to the judge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pmemdash.analysis.charts.cases import Lab, measure, some_of
from pmemdash.analysis.claims import Judged, Limit, judge_cases, judge_overhead, judge_ratio, judge_value
from pmemdash.analysis.documents import Cell, Verdict
from pmemdash.analysis.inputs import Question
from pmemdash.analysis.naming import count, listing, show_quantity
from pmemdash.analysis.ratios import ratio_of
from pmemdash.comparisons.service import question_of
from pmemdash.metrics.labels import spell_value
from pmemdash.metrics.metric import Metric
from pmemdash.metrics.records import Finding
from pmemdash.planning.document import PlanClaim


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    sentence: str  # the verdict, then what was measured
    more_trials: int | None
    findings: list[Finding]
    cases: int = 0  # that were judged
    unpaired: int = 0  # that had no baseline


def question_for(claim: PlanClaim) -> Question:
    """Narrowed to the claim's side, and to the baseline if it has a use for one."""
    question = question_of(claim)
    if claim.side is None:
        return question
    sides = [spell_value(question.by, claim.side), *([] if is_about_value(claim) else [question.baseline])]
    return replace(question, where={**question.where, question.by: sides})


def is_about_value(claim: PlanClaim) -> bool:
    return claim.value_above is not None or claim.value_below is not None


def judge_claim(claim: PlanClaim, lab: Lab) -> Outcome:
    question, some = question_for(claim), claim.cases == "some"
    if is_about_value(claim):
        found = measure(lab, question, claim.metric)
        limit, unit = _limit(claim.value_above, claim.value_below), found.metric.unit
        sides = [case.side for case in found.cases]
        if not sides:
            return _unmeasured(question, found.findings)
        told = [
            f"{one.name}: {show_quantity(one.value, unit, one.bound)}, from {count(one.n, 'trial')}." for one in sides
        ]
        return _outcome([judge_value(limit, side) for side in sides], told, 0, some, found.findings)
    answer = lab.compare(question)
    results = [_judge_cell(claim, answer.metric, cell) for cell in answer.cells]
    unpaired = sum(not case.is_baseline for case in answer.unpaired)
    if not results and answer.unpaired:
        return Outcome("undecided", f"Undecided. {answer.sentence}", None, answer.findings)
    if not results:
        return _unmeasured(question, answer.findings)
    return _outcome(results, [cell.sentence for cell in answer.cells], unpaired, some, answer.findings)


def _limit(above: float | None, below: float | None) -> Limit:
    return Limit(above, above=True) if above is not None else Limit(below or 0, above=False)


def _judge_cell(claim: PlanClaim, metric: Metric, cell: Cell) -> Judged:
    measured = ratio_of(cell.side, cell.baseline_side), cell.side, cell.baseline_side
    if claim.overhead_under_percent is not None:
        return judge_overhead(metric, claim.overhead_under_percent, *measured)
    return judge_ratio(_limit(claim.ratio_above, claim.ratio_below), *measured)


def _unmeasured(question: Question, findings: list[Finding]) -> Outcome:
    wanted = [f"{label} {' or '.join(values)}" for label, values in question.where.items()]
    needs = f"{question.metric} with {listing(wanted)}" if wanted else question.metric
    return Outcome("undecided", f"Undecided: nothing has been measured for it. It needs {needs}.", None, findings)


def _outcome(results: Sequence[Judged], told: list[str], unpaired: int, some: bool, findings: list[Finding]) -> Outcome:
    judged = judge_cases(results, unpaired, some=some)
    deciding = [text for text, result in zip(told, results, strict=True) if result.verdict == judged.verdict]
    sentence = f"{judged.sentence} {some_of(deciding, 'case')}"
    return Outcome(judged.verdict, sentence, judged.more_trials, findings, len(results), unpaired)

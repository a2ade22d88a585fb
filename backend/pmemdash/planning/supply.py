"""Which figures and claims a set of cases cannot supply. The comparison engine itself says what will pair."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal
from uuid import UUID

from pmemdash.analysis.compare import compare
from pmemdash.analysis.inputs import Evidence, Question, Trial
from pmemdash.analysis.naming import count
from pmemdash.comparisons.service import question_of
from pmemdash.metrics.labels import PART_LABELS, Labels
from pmemdash.metrics.records import Measurement
from pmemdash.planning.cases import Case, Expansion, LeftOut
from pmemdash.planning.claims import is_about_value, question_for
from pmemdash.planning.document import Figure, Plan

_FROM_FILES = PART_LABELS | {"source"}
_NEED_A_BASELINE = (None, "ratio", "values", "breakdown")
_REASONS_TOLD = 3


@dataclass(frozen=True)
class Gap:
    kind: Literal["figure", "claim"]
    title: str
    reason: str
    partly: bool  # it can be had, without some of its cases


def unsupplied(plan: Plan, expansion: Expansion) -> list[Gap]:
    gaps = []
    for figure in plan.figures:
        question = question_of(figure)
        pairs = bool(question.by) and figure.chart in _NEED_A_BASELINE
        if found := _gap(question, expansion, pairs=pairs, figure=figure):
            gaps.append(Gap("figure", figure.title, *found))
    for claim in plan.claims:
        if found := _gap(question_for(claim), expansion, pairs=not is_about_value(claim)):
            gaps.append(Gap("claim", claim.text, *found))
    return gaps


def _gap(question: Question, found: Expansion, *, pairs: bool, figure: Figure | None = None) -> tuple[str, bool] | None:
    where = {label: values for label, values in question.where.items() if label not in _FROM_FILES}
    cases = [case for case in found.cases if all(case.labels.get(label) in where[label] for label in where)]
    missed = [one for one in found.left_out if all(one.labels.get(label) in (None, *where[label]) for label in where)]
    why = _reasons(missed)
    if not cases:
        asked = ", ".join(f"{label}={' or '.join(values)}" for label, values in where.items())
        return why or f"No case at this scale has {asked or 'anything to run'}.", False
    if figure and figure.chart == "timeline" and not any(case.spec.migration for case in cases):
        return why or "None of its cases migrates.", False
    metric = "iops" if figure and figure.chart == "breakdown" else question.metric
    if all(metric in case.lacks for case in cases):
        return cases[0].lacks[metric], False
    if pairs and question.by not in _FROM_FILES and (lack := _no_pair(replace(question, where={}), cases)):
        return f"{lack} {why}".strip(), False
    for axis in filter(None, (figure.x, figure.y) if figure else ()):
        if not any(axis in case.labels for case in cases):
            return f"None of its cases has the label {axis}. {why}".strip(), False
    if figure and figure.second_metric and all(figure.second_metric in case.lacks for case in cases):
        return cases[0].lacks[figure.second_metric], True
    return (f"It lacks {count(len(missed), 'case')}. {why}", True) if missed else None


def _reasons(missed: Sequence[LeftOut]) -> str:
    return " ".join(list(dict.fromkeys(one.reason for one in missed))[:_REASONS_TOLD])


def _no_pair(question: Question, cases: Sequence[Case]) -> str | None:
    sides = {case.labels.get(question.by) for case in cases}
    if not question.baseline:
        return f"Its cases do not differ in {question.by}." if len(sides - {None}) < 2 else None
    if question.baseline not in sides:
        return f"No case has its baseline, {question.by}={question.baseline}."
    if not sides - {question.baseline, None}:
        return f"Only its baseline, {question.by}={question.baseline}, will be measured."
    across = [label for label in question.across if label not in _FROM_FILES]
    question = replace(question, metric="throughput", across=across, source=None, overhead_under_percent=None)
    answer = compare(Evidence([_as_trial(number, case) for number, case in enumerate(cases)]), question)
    if answer.cells:
        return None
    barring = [one.label for case in answer.unpaired for one in case.differences if one.kind == "case"]
    return f"Its sides will not pair: they differ in {', '.join(dict.fromkeys(barring))}. List that under `ignore`."


def _as_trial(number: int, case: Case) -> Trial:
    """Only its labels matter: the value is never shown."""
    labels: Labels = {"source": "plan"}
    measurement = Measurement(metric="throughput", value=1.0, unit="1/s", labels=labels)
    return Trial(UUID(int=number), UUID(int=number), number, case.labels, [measurement], case.splitting)

"""Gives every type of chart the findings that a comparison of its trials has."""

from collections.abc import Iterable
from dataclasses import replace

from pmemdash.analysis.cautions.trials import warnings_of
from pmemdash.analysis.charts.documents import Drawing
from pmemdash.analysis.documents import Comparison, SidesDiff
from pmemdash.analysis.inputs import Question
from pmemdash.analysis.naming import sorted_values
from pmemdash.analysis.options import usual_baselines
from pmemdash.comparisons.service import Trials
from pmemdash.figures.schemas import FigureSpec
from pmemdash.metrics.explanations import explain

# They hold for any two sides that are drawn together, with or without a ratio.
_BETWEEN_SIDES = ("environment_differs", "mixed_machines", "mixed_builds", "native_is_virtual", "far_apart")
_OF_A_METRIC = ("too_few_trials",)


def add_cautions(drawing: Drawing, lab: Trials, question: Question, spec: FigureSpec) -> None:
    answers = drawing.comparisons or [lab.compare(one) for one in _implied(drawing, question, spec)]
    wanted = {*_BETWEEN_SIDES, *(("virtual_ahead", *_OF_A_METRIC) if drawing.curves else ())}
    wanted -= {one.code for one in drawing.findings}
    findings = drawing.findings + [one for answer in answers for one in answer.findings if one.code in wanted]
    if spec.chart == "series":
        sources = {(run_id, line.labels.get("source")) for line in drawing.lines for run_id in line.run_ids}
        findings += warnings_of(
            (trial, source) for trial in lab.found.trials for run_id, source in sources if run_id == trial.run_id
        )
    # Said once, though each of a figure's metrics may say it.
    distinct = {(one.code, "" if one.code in _OF_A_METRIC else one.message): one for one in reversed(findings)}
    kept = [one for one in dict.fromkeys(findings) if one in distinct.values()]
    drawing.findings = lab.marked(map(explain, kept))
    drawing.environments = _environments(answers)
    drawing.study_id = lab.study_id


def _implied(drawing: Drawing, question: Question, spec: FigureSpec) -> list[Question]:
    """The comparisons that a reader makes by eye: of the sides, and along the curves."""
    if drawing.timeline:
        question = replace(question, metric="migration_duration", baseline=spec.baseline or "")
    elif not (drawing.curves or drawing.lines):
        return []
    question = replace(question, metric=question.metric or drawing.metrics[0].name, overhead_under_percent=None)
    drawn = [curve.labels for curve in drawing.curves] + [line.labels for line in drawing.lines]
    drawn += [point.labels for curve in drawing.curves for point in curve.points]
    questions = [question] if question.by and question.baseline else []
    for label in dict.fromkeys(filter(None, (question.by or "platform", spec.x))):
        values = sorted_values(label, {labels[label] for labels in drawn if label in labels})
        if len(values) > 1 and all(label != one.by for one in questions):
            across = [*question.across, *filter(None, [question.by])]
            questions.append(replace(question, by=label, baseline=usual_baselines(values)[0], across=across))
    return questions


def _environments(answers: Iterable[Comparison]) -> list[SidesDiff]:
    """Of the first comparison on each label: the others are of the same trials."""
    first: dict[str, list[SidesDiff]] = {}
    for answer in answers:
        if answer.environments:
            first.setdefault(answer.by, answer.environments)
    return [one for own in first.values() for one in own]

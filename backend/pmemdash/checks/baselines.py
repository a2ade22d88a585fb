"""Holds a batch against a baseline. They become the two sides of one comparison for each metric."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from uuid import UUID

from pmemdash.analysis.compare import compare
from pmemdash.analysis.documents import Cell, Comparison, EnvironmentDifference, LeftOut, Side, Unpaired
from pmemdash.analysis.inputs import Evidence, Question
from pmemdash.analysis.naming import case_name, count, is_virtual, listing
from pmemdash.checks.schemas import CheckedCase, CheckRequest
from pmemdash.checks.unjudged import unjudged_trials
from pmemdash.checks.verdicts import OF_A_CLAIM, Hearing
from pmemdash.comparisons.schemas import Asked
from pmemdash.comparisons.service import question_of
from pmemdash.metrics.labels import CASE_LABELS, Labels, unsaid_among
from pmemdash.metrics.records import Finding

_SIDE = "side of the check"  # no label of a trial has a space in its name
_BATCH, _BASELINE = "the batch", "the baseline"


def questions_of(request: CheckRequest) -> list[Question]:
    asked = Asked(**request.model_dump(include={"where", "across", "ignore", "source"}), measured_apart=True)
    question = replace(
        question_of(asked), by=_SIDE, baseline=_BASELINE, overhead_under_percent=request.tolerance_percent
    )
    return [replace(question, metric=metric) for metric in dict.fromkeys(request.metrics)]


def compare_sides(
    batch: Evidence, study: Evidence, question: Question, baseline_where: Mapping[str, Sequence[str]]
) -> Comparison:
    """`study` may hold the batch too."""
    own = _runs_of(batch)
    unsaid = unsaid_among([trial.labels for trial in (*batch.trials, *study.trials)])
    baseline = [
        trial
        for trial in study.trials
        if trial.run_id not in own
        and all((unsaid | trial.labels).get(label) in values for label, values in baseline_where.items())
    ]
    trials = [
        replace(trial, labels=unsaid | trial.labels | {_SIDE: side})
        for side, trials in ((_BATCH, batch.trials), (_BASELINE, baseline))
        for trial in trials
    ]
    return compare(Evidence(trials, batch.barred, batch.other_metrics), question)


def hear_baseline(request: CheckRequest, name: str, batch: Evidence, comparisons: list[Comparison]) -> Hearing:
    hearing = Hearing("case", f"to be within {request.tolerance_percent:g}% of {name}", comparisons=comparisons)
    sides: list[Side] = []
    for comparison in comparisons:
        own = [one for one in comparison.unpaired if not one.is_baseline]
        lacking = [one for one in comparison.unpaired if one.is_baseline]
        sides += [*(cell.side for cell in comparison.cells), *(one.side for one in own)]
        hearing.cases += (_judged(comparison, cell) for cell in comparison.cells)
        hearing.cases += (_alone(comparison, one) for one in own + (lacking if request.all_cases else []))
        hearing.not_in_batch += (_name(comparison, one) for one in lacking)
        hearing.findings += _findings(comparison)
        if not comparison.cells:
            hearing.dead_ends.append(_dead_end(comparison, name, own, lacking))
    hearing.cases += unjudged_trials(batch, _left_out_of(batch, comparisons), sides, request.ignore)
    hearing.not_in_batch = list(dict.fromkeys(hearing.not_in_batch))
    return hearing


def environment_of(comparisons: Iterable[Comparison]) -> list[EnvironmentDifference]:
    diffs = (diff for comparison in comparisons for diff in comparison.environments)
    return list({(one.key, one.value, one.other_value): one for diff in diffs for one in diff.differences}.values())


def _runs_of(batch: Evidence) -> set[UUID]:
    return {trial.run_id for trial in batch.trials} | {entry.run_id for _, entry in batch.barred}


def _left_out_of(batch: Evidence, comparisons: Iterable[Comparison]) -> Iterator[LeftOut]:
    own = _runs_of(batch)
    return (entry for comparison in comparisons for entry in comparison.left_out if entry.run_id in own)


def _case_labels(comparison: Comparison, case: Cell | Unpaired) -> Labels:
    """Not only those that vary, so that a case keeps its name from night to night."""
    named = CASE_LABELS | {*comparison.split_by, "experiment", "scale"}
    return {label: value for label, value in case.side.labels.items() if label in named}


def _name(comparison: Comparison, case: Cell | Unpaired) -> str:
    labels = _case_labels(comparison, case)
    return case_name(labels, labels, virtual=is_virtual(labels)) or "all trials"


def _checked(comparison: Comparison, case: Cell | Unpaired, **verdict: object) -> CheckedCase:
    known = {"metric": comparison.metric.name, "name": _name(comparison, case)}
    return CheckedCase.model_validate(known | {"labels": _case_labels(comparison, case)} | verdict)


def _told(case: Cell | Unpaired) -> str:
    """The engine's sentence, without the name of the case."""
    sentence = case.sentence.removeprefix(f"{case.name}: ")
    return f"T{sentence[1:]}" if sentence.startswith("the ") else sentence


def _judged(comparison: Comparison, cell: Cell) -> CheckedCase:
    claim = cell.claim
    assert claim is not None
    return _checked(
        comparison,
        cell,
        verdict=OF_A_CLAIM[claim.verdict],
        sentence=f"{_told(cell)} {claim.sentence}" if claim.verdict == "undecided" else _told(cell),
        more_trials=claim.more_trials,
        ratio=cell.ratio,
        low=cell.low,
        high=cell.high,
    )


def _alone(comparison: Comparison, case: Unpaired) -> CheckedCase:
    return _checked(comparison, case, verdict="undecided", sentence=_told(case))


def _dead_end(comparison: Comparison, study: str, own: list[Unpaired], lacking: list[Unpaired]) -> str:
    metric = comparison.metric.name
    if own and not lacking:
        return f"Nothing to compare: apart from the batch, {study} has no usable trial with {metric} that is asked for."
    if lacking and not own:
        return f"Nothing to compare: the batch has no usable trial with {metric} that is asked for."
    return comparison.sentence


def _findings(comparison: Comparison) -> Iterator[Finding]:
    cells = comparison.cells
    # A new build against an old one is what a gate is for. Several within one side are not.
    mixes_builds = any("build" in side.varying for cell in cells for side in (cell.side, cell.baseline_side))
    yield from (one for one in comparison.findings if one.code != "mixed_builds" or mixes_builds)
    if copies := [_name(comparison, cell) for cell in cells if _is_a_copy(cell)]:
        yield Finding(
            "same_results",
            "warning",
            f"The batch repeats the baseline's very values in {count(len(copies), 'case')}: {listing(copies, 3)}.",
            why="A result that is held against a copy of itself cannot show a regression.",
            advice="Check that the job uploaded new files.",
        )


def _is_a_copy(cell: Cell) -> bool:
    values, others = ({point.value for point in side.trials} for side in (cell.side, cell.baseline_side))
    return len(values) > 1 and values <= others

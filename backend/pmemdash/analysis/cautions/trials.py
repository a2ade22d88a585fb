"""What is said of a trial is said of every figure that it is in."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from statistics import median

from pmemdash.analysis.cautions.working import Working, name_runs
from pmemdash.analysis.documents import Side, TrialPoint
from pmemdash.analysis.inputs import Trial
from pmemdash.analysis.naming import count, show_number, show_quantity
from pmemdash.analysis.sentences import noun_of
from pmemdash.metrics.explanations import explain
from pmemdash.metrics.metric import Metric
from pmemdash.metrics.records import Finding

OUTLIER = "outlier"
_MOST_OUTLIERS = 5


def trial_warnings(work: Working) -> Iterator[Finding]:
    samples = (one.sample for group in work.grouping.groups for one in group.readings)
    return warnings_of((sample.trial, sample.labels.get("source")) for sample in samples)


def warnings_of(used: Iterable[tuple[Trial, str | None]]) -> Iterator[Finding]:
    """Each trial comes with the source of its figures. One that is acknowledged never covers for one that is not."""
    warned: dict[tuple[str, str | None], dict[Trial, Finding]] = {}
    for trial, source in used:
        for warning in trial.warnings:
            if warning.source in (None, source):
                reason = warning.acknowledged.reason if warning.acknowledged else None
                warned.setdefault((warning.code, reason), {}).setdefault(trial, warning)
    for own in warned.values():
        first, runs = next(iter(own.values())), name_runs({trial.run_number for trial in own})
        such_as = ", such as" if len({one.message for one in own.values()}) > 1 else ""
        message = f"In {count(len(own), 'trial')} of {runs}{such_as}: "
        yield replace(first, message=message + first.message, source=None)


def outliers(work: Working) -> Iterator[Finding]:
    far = [(side, point) for side in work.table.sides.values() for point in side.trials if point.outlier]
    yield from (outlier(work.metric, side, point) for side, point in far[:_MOST_OUTLIERS])
    if rest := far[_MOST_OUTLIERS:]:
        runs = name_runs({point.run_number for _, point in rest})
        yield Finding(OUTLIER, "warning", f"The figures include {count(len(rest), 'more outlying trial')}, in {runs}.")


def outlier(metric: Metric, side: Side, point: TrialPoint) -> Finding:
    """What precedes the colon is its substance: it stays true as fellows are added."""
    usual = median(one.value for one in side.trials)
    gap = f"{show_number(abs(point.value / usual - 1) * 100, digits=2)}% {'above' if point.value > usual else 'below'}"
    message = (
        f"A trial of run {point.run_number} has {noun_of(metric)} of {show_quantity(point.value, metric.unit)}: "
        f"{gap} the median of its case's {side.n} trials, which is {show_quantity(usual, metric.unit)}."
    )
    return explain(Finding(OUTLIER, "warning", message))

"""Every case's value of a metric, with no baseline: what curves are made of. It is the engine that works them out."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Protocol

from pmemdash.analysis.charts.documents import Drawing
from pmemdash.analysis.compare import compare
from pmemdash.analysis.documents import Comparison, LeftOut, Side
from pmemdash.analysis.inputs import Evidence, Question
from pmemdash.analysis.naming import ValueOrder, case_name, count, in_order, is_virtual, listing, value_order
from pmemdash.analysis.reduce import shared_labels
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.metric import Metric
from pmemdash.metrics.records import Finding

_HEADLINE_LENGTH = 400
_EVERYTHING = " all"  # no label can have this name


class Lab(Protocol):
    """The trials in a scope."""

    def evidence(self, question: Question, *, histograms: bool = False) -> Evidence:
        """With the measurements that the question needs. It is valid until the next call."""

    def compare(self, question: Question) -> Comparison: ...


@dataclass(frozen=True)
class Case:
    labels: Labels  # those that tell it from the others
    side: Side


@dataclass(frozen=True)
class Cases:
    metric: Metric
    cases: list[Case]
    findings: list[Finding]
    left_out: list[LeftOut]


def measure(lab: Lab, question: Question, metric: str, also_split: Iterable[str] = ()) -> Cases:
    across = [label for label in dict.fromkeys((question.by, *question.across, *also_split)) if label]
    flat = Question(metric, _EVERYTHING, "", across, question.where, question.ignore, question.source)
    evidence = lab.evidence(flat)
    trials = [replace(trial, labels=trial.labels | {_EVERYTHING: ""}) for trial in evidence.trials]
    answer = compare(Evidence(trials, evidence.barred), flat)

    def plain(labels: Labels) -> Labels:
        return {label: value for label, value in labels.items() if label != _EVERYTHING}

    cases = [
        Case(plain(one.labels), replace(one.side, name=one.name or answer.metric.title, labels=plain(one.side.labels)))
        for one in answer.unpaired
    ]
    return Cases(answer.metric, cases, answer.findings, answer.left_out)


def same_trials(case: Case, others: Sequence[Case]) -> Side | None:
    """Another metric's value of the same case. None unless just one fits."""
    trial_ids = {point.trial_id for point in case.side.trials}
    fitting = [
        other.side
        for other in others
        if not trial_ids.isdisjoint(point.trial_id for point in other.side.trials)
        and all(
            case.side.labels.get(label, value) == value for label, value in other.labels.items() if label != "source"
        )
    ]
    own = {label for label in case.side.labels if label != "source"}
    exact = [side for side in fitting if side.labels.keys() - {"source"} == own]
    return exact[0] if len(exact) == 1 else fitting[0] if len(fitting) == 1 else None


def gather(cases: Iterable[Case], along: Collection[str]) -> dict[str, list[Case]]:
    """The cases that differ only in the labels `along`, by the name of what they share."""
    groups: dict[frozenset[tuple[str, str]], list[Case]] = {}
    for case in cases:
        groups.setdefault(frozenset(item for item in case.labels.items() if item[0] not in along), []).append(case)
    varying = {label for label, _ in frozenset().union(*groups) - frozenset.intersection(*groups)} if groups else set()

    def place(labels: Labels) -> list[ValueOrder]:
        return [value_order(label, labels.get(label)) for label in in_order(varying)]

    named: dict[str, list[Case]] = {}
    for key, own in sorted(groups.items(), key=lambda item: place(dict(item[0]))):
        name = case_name(dict(key), varying, virtual=is_virtual(common(own)))
        while name in named:  # two labels can have values that read alike
            name += "*"
        named[name] = own
    return named


def common(cases: Iterable[Case]) -> Labels:
    return shared_labels(case.side.labels for case in cases)


def with_number(found: Cases, label: str, number: Callable[[str, str], float | None]) -> Cases:
    """Only the cases whose `label` is a number. The others are left out, and it says so."""
    kept, left_out = [], []
    for case in found.cases:
        if label in case.labels and number(label, case.labels[label]) is not None:
            kept.append(case)
        else:
            reason = f"It has no number in the label {label}."
            left_out += [
                LeftOut(one.run_id, one.run_number, one.trial_id, "no_label", reason) for one in case.side.trials
            ]
    message = f"The figure leaves out {count(len(left_out), 'trial')} with no number in the label {label}."
    findings = [Finding("trials_left_out", "warning", message)] if left_out and kept else []
    return Cases(found.metric, kept, found.findings + findings, found.left_out + left_out)


def with_caveats(drawing: Drawing, main: Cases | Comparison, *others: Cases | Comparison) -> Drawing:
    """A trial is left out of the figure when it lacks the main metric. All findings count."""
    drawing.findings = list(
        dict.fromkeys(drawing.findings + [one for part in (main, *others) for one in part.findings])
    )
    drawing.left_out = main.left_out
    return drawing


def nothing_has(*needs: str) -> str:
    return f"No trial here has {listing(needs)}. Try another figure or other choices, or take a filter away."


def some_of(sentences: Sequence[str], noun: str) -> str:
    """As many as make a headline, and at least one."""
    shown = max(sum(length <= _HEADLINE_LENGTH for length in accumulate(map(len, sentences))), 1)
    more = f" The table has {count(len(sentences) - shown, f'more {noun}')}." if len(sentences) > shown else ""
    return " ".join(sentences[:shown]) + more

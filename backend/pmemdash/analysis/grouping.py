"""Sorts samples into the groups whose trials may be averaged."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from pmemdash.analysis.documents import LeftOut
from pmemdash.analysis.inputs import Question
from pmemdash.analysis.reduce import Key, combine, split_parts
from pmemdash.analysis.selection import Sample, Selection
from pmemdash.metrics.labels import FOLLOWS_STORAGE
from pmemdash.metrics.metric import Metric
from pmemdash.metrics.records import Measurement

_FOLLOWERS = {"storage": FOLLOWS_STORAGE, "config": FOLLOWS_STORAGE | {"storage"}}
_STAY_SPLIT_ORDER = ("direction", "role", "target", "job", "device", "cpu")


@dataclass(slots=True, eq=False)
class Reading:
    """One trial's number."""

    sample: Sample
    figure: Measurement


@dataclass(slots=True, eq=False)
class Group:
    """The trials of one case, on one side, at one setting."""

    case: Key  # must be equal on both sides of a pair
    side: str
    setting: Key  # the labels that may follow from the side
    readings: list[Reading] = field(default_factory=list)
    stayed_split: bool = False  # on part labels that nobody asked to split on


@dataclass(slots=True)
class Grouping:
    groups: list[Group] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    ignored: frozenset[str] = frozenset()
    not_ignored: frozenset[str] = frozenset()  # asked for, but they tell the figures of one trial apart
    stayed_split: set[str] = field(default_factory=set)


def group_samples(selection: Selection, question: Question, metric: Metric, case_labels: frozenset[str]) -> Grouping:
    ignored = frozenset(question.ignore) - question.splits
    not_ignored = frozenset(label for label in ignored & selection.subject_labels if _splits_a_trial(selection, label))
    grouping = Grouping(ignored=ignored - not_ignored, not_ignored=not_ignored)
    # With `source` among them, sides that share no source cannot pair.
    splitting = (case_labels | selection.subject_labels | question.splits | {"source"}) - {question.by}
    splitting -= grouping.ignored
    # Emulated trials are never averaged with real ones. They may be set against them, since each carries a warning.
    followers = ((_FOLLOWERS.get(question.by, frozenset()) | {"emulated"}) & splitting) - question.splits
    must_match = splitting - followers

    cases: dict[Key, list[Sample]] = {}
    for sample in selection.samples:
        cases.setdefault(_key(sample, must_match), []).append(sample)

    groups: dict[tuple[Key, str, Key], Group] = {}
    for case, samples in cases.items():
        for parts, reading in _read(samples, metric, grouping):
            key = (case | parts, reading.sample.labels[question.by], _key(reading.sample, followers))
            if key not in groups:
                groups[key] = Group(*key, stayed_split=bool(parts))
            groups[key].readings.append(reading)

    for group in groups.values():
        if {reading.figure.bound for reading in group.readings} >= {"upper", "lower"}:
            reason = "Its case has both upper and lower bounds, whose mean says nothing."
            grouping.left_out += [one.sample.trial.left_out("cannot_combine", reason) for one in group.readings]
        else:
            grouping.groups.append(group)
    return grouping


def _key(sample: Sample, labels: frozenset[str]) -> Key:
    return frozenset([item for item in sample.labels.items() if item[0] in labels])


def _splits_a_trial(selection: Selection, label: str) -> bool:
    values = {(sample.trial, sample.labels.get(label)) for sample in selection.samples}
    return max(Counter(trial for trial, _ in values).values(), default=0) > 1


def _read(samples: list[Sample], metric: Metric, grouping: Grouping) -> list[tuple[Key, Reading]]:
    """One number from each sample. If one cannot combine its parts, they stay split in the whole case."""
    stay_split: list[str] = []
    while True:
        pieces = [
            (sample, key, parts, combine(metric, parts))
            for sample in samples
            for key, parts in split_parts(sample.parts, stay_split).items()
        ]
        label = _next_split(parts for _, _, parts, figure in pieces if figure is None)
        if label is None:
            break
        stay_split.append(label)

    grouping.stayed_split.update(stay_split)
    readings = []
    for sample, key, parts, figure in pieces:
        if figure is None:
            reason = f"Its parts of {metric.name} cannot be combined, and no label tells them apart."
            grouping.left_out.append(sample.trial.left_out("cannot_combine", reason))
        else:
            piece = Sample(sample.trial, sample.labels | dict(key), parts, sample.doubts) if key else sample
            readings.append((key, Reading(piece, figure)))
    return readings


def _next_split(failures: Iterable[list[Measurement]]) -> str | None:
    varying = {
        label for parts in failures for label in _STAY_SPLIT_ORDER if len({row.labels.get(label) for row in parts}) > 1
    }
    return next((label for label in _STAY_SPLIT_ORDER if label in varying), None)

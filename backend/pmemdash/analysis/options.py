"""Describes what a scope holds, and suggests a comparison of it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

from pmemdash.analysis.compare import compare
from pmemdash.analysis.documents import LabelKind, LabelOption, MetricOption, Suggestion, ValueOption
from pmemdash.analysis.inputs import Evidence, Question
from pmemdash.analysis.naming import in_order, is_virtual, sorted_values
from pmemdash.metrics.catalogue import CATALOGUE
from pmemdash.metrics.labels import PART_LABELS, show_value
from pmemdash.metrics.metric import Metric

_HEADLINES = ("throughput", "iops", "bandwidth", "latency_mean", "latency_p99", "latency_p95")
_SIDES = ("platform", "storage", "config", "bios_profile", "vm_count")
_BASELINES = ("native", "nvme", "disk", "ssd", "san", "baseline", "default")
_KINDS: tuple[LabelKind, ...] = ("case", "part", "describing")
# Each try is a whole comparison.
_METRICS_TRIED, _LABELS_TRIED, _BASELINES_TRIED = 3, 6, 2


def metric_order(metric: Metric) -> tuple[int, float, str]:
    known = [*_HEADLINES, *CATALOGUE]
    place = known.index(metric.name) if metric.name in known else len(known) + (metric.percentile is None)
    return place, metric.percentile or 0, metric.name


def label_options(evidence: Evidence, on_measurements: Mapping[tuple[str, str], int]) -> list[LabelOption]:
    """`on_measurements` counts the trials whose measurements have each label and value."""
    on_trials = Counter(item for trial in evidence.trials for item in trial.labels.items())
    counts: dict[str, dict[str, int]] = {}
    for (label, value), trial_count in (on_trials | Counter(on_measurements)).items():
        counts.setdefault(label, {})[value] = trial_count
    not_virtual = {trial.labels.get("storage") for trial in evidence.trials if not is_virtual(trial.labels)}
    subjects = {label for label, _ in on_measurements} - PART_LABELS
    case_labels = evidence.case_labels | subjects - {"source"}

    def option(label: str) -> LabelOption:
        values = [
            ValueOption(value, show_value(label, value, virtual=value not in not_virtual), counts[label][value])
            for value in sorted_values(label, counts[label])
        ]
        return LabelOption(
            label, "case" if label in case_labels else "part" if label in PART_LABELS else "describing", values
        )

    return sorted(map(option, in_order(counts)), key=lambda one: _KINDS.index(one.kind))


def suggest(
    metrics: Sequence[MetricOption], labels: Sequence[LabelOption], evidence_of: Callable[[str], Evidence]
) -> Suggestion | None:
    """The first likely comparison that has cells. Failing that the likeliest, whose answer says what is missing."""
    sides = list(_likely_sides(labels))
    if not sides or not metrics:
        return None
    has_roles = any(option.label == "role" and len(option.values) > 1 for option in labels)
    for option in metrics[:_METRICS_TRIED]:
        name, evidence = option.metric.name, evidence_of(option.metric.name)
        for by, baseline in sides:
            for across in (["role", "direction"], []) if has_roles and name == "iops" else ([],):
                if compare(evidence, Question(name, by, baseline, across)).cells:
                    return Suggestion(name, by, baseline, list(across))
    return Suggestion(metrics[0].metric.name, *sides[0], [])


def _likely_sides(labels: Sequence[LabelOption]) -> Iterator[tuple[str, str]]:
    varying = {option.label: option for option in labels if len(option.values) > 1}
    cases = [label for label, option in varying.items() if option.kind == "case"]
    likely = dict.fromkeys(label for label in (*_SIDES, "build", "machine", *cases) if label in varying)
    for label in islice(likely, _LABELS_TRIED):
        for baseline in usual_baselines([option.value for option in varying[label].values])[:_BASELINES_TRIED]:
            yield label, baseline


def usual_baselines(values: Sequence[str]) -> list[str]:
    """A label's values, the likeliest baseline first."""
    usual = [value for name in _BASELINES for value in values if value.lower() == name]
    return list(dict.fromkeys((*usual, *values)))

"""Reduces the parts of one trial to one number."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from pmemdash.analysis.layers import count_once
from pmemdash.analysis.sources import COLLECTORS, OF_THE_CLIENT, rank_sources
from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.histograms import percentile_of
from pmemdash.metrics.labels import PART_LABELS, Labels
from pmemdash.metrics.metric import Metric
from pmemdash.metrics.records import Bound, Histogram, Measurement

Key = frozenset[tuple[str, str]]


def combine_parts(metric_name: str, measurements: Sequence[Measurement]) -> Measurement | None:
    """One trial's figure for a metric: from the best source, with no I/O counted twice and all parts combined.

    None when the trial lacks the metric, when its parts cannot be combined, or when they may overlap.
    """
    rows = [row for row in measurements if row.metric == metric_name and source_of(row) not in OF_THE_CLIENT]
    if not rows:
        return None
    source = rank_sources({source_of(row): 1 for row in rows})[0]
    subjects = group_subjects(row for row in rows if source_of(row) == source)
    # Beside `operation=set` and `operation=get`, only a row with no such label, or a total, speaks for the trial.
    wanted = [key for key in subjects if len(subjects) == 1 or all(label == "source" for label, _ in key)]
    wanted = wanted or [key for key, own in subjects.items() if is_total(own)]
    if len(wanted) != 1:
        return None
    kept, doubts = count_once(subjects[wanted[0]])
    return None if doubts or repeated_part(kept) else combine(describe(metric_name, rows[0].unit), kept)


def source_of(row: Measurement) -> str:
    return row.labels.get("source", "")


def is_total(rows: Iterable[Measurement]) -> bool:
    return all(row.layer == "total" for row in rows)


def group_subjects(rows: Iterable[Measurement]) -> dict[Key, list[Measurement]]:
    """Group rows by their labels other than part labels. Only the rows of one group are parts of one thing."""
    groups: dict[Key, list[Measurement]] = {}
    for row in rows:
        key = frozenset([item for item in row.labels.items() if item[0] not in PART_LABELS])
        groups.setdefault(key, []).append(row)
    return groups


def repeated_part(rows: Sequence[Measurement]) -> Measurement | None:
    """A part that a collector reports twice, as when two files watched one device. Its sum would be double."""
    if len(rows) < 2 or source_of(rows[0]) not in COLLECTORS:
        return None
    seen: set[Key] = set()
    for row in rows:
        if (key := frozenset(row.labels.items())) in seen:
            return row
        seen.add(key)
    return None


def split_parts(rows: Sequence[Measurement], labels: Collection[str]) -> dict[Key, list[Measurement]]:
    """Group rows by their values of some part labels."""
    if not labels:
        return {frozenset(): list(rows)}
    groups: dict[Key, list[Measurement]] = {}
    for row in one_kind_of_direction(rows, directed=True) if "direction" in labels else rows:
        key = frozenset([(label, row.labels[label]) for label in labels if label in row.labels])
        groups.setdefault(key, []).append(row)
    return groups


def one_kind_of_direction(rows: Sequence[Measurement], *, directed: bool) -> Sequence[Measurement]:
    """Where a part has both a figure per direction and the tool's own figure for all, keep one of the two."""
    preferred = [row for row in rows if ("direction" in row.labels) == directed]
    if len(preferred) in (0, len(rows)):
        return rows

    def part(row: Measurement) -> Key:
        return frozenset([item for item in row.labels.items() if item[0] != "direction"])

    covered = {part(row) for row in preferred}
    return preferred + [row for row in rows if part(row) not in covered]


def combine(metric: Metric, rows: Sequence[Measurement]) -> Measurement | None:
    """Combine parts that do not overlap, by the metric's rule. None when there is no sound way."""
    rows = one_kind_of_direction(rows, directed=False)
    if metric.combine in ("weighted", "percentile") and len(rows) > 1:
        rows = [row for row in rows if row.weight != 0]  # an idle part has no say
    if len(rows) < 2:
        return rows[0] if rows else None
    if metric.combine == "max":
        return _largest(rows)

    bounds = {row.bound for row in rows if row.bound}
    weights = [row.weight for row in rows if row.weight is not None]
    weight = sum(weights) if len(weights) == len(rows) else None
    histogram = None
    if len(bounds) > 1:
        return None
    if metric.combine in ("sum", "mean"):
        value = sum(row.value for row in rows) / (len(rows) if metric.combine == "mean" else 1)
    elif metric.combine == "weighted" and weight:
        value = sum(row.value * (share / weight) for row, share in zip(rows, weights, strict=True))
    elif metric.percentile is not None and not bounds and (histogram := merge_histograms(rows)):
        value = percentile_of(histogram, metric.percentile)
    elif metric.percentile is not None and "lower" not in bounds and one_for_each_target(rows):
        return replace(_largest(rows), bound="upper", histogram=None)  # that of all operations is at most the worst
    else:
        return None
    if not math.isfinite(value):
        return None
    return Measurement(
        metric.name,
        value,
        shared_labels(row.labels for row in rows),
        bound=next(iter(bounds), None),
        approximate=any(row.approximate for row in rows),
        weight=weight,
        histogram=histogram,
        unit=metric.unit,
    )


def one_for_each_target(rows: Sequence[Measurement]) -> bool:
    return len({row.labels["target"] for row in rows if "target" in row.labels}) == len(rows) > 1


def _largest(rows: Sequence[Measurement]) -> Measurement:
    bound: Bound | None = None
    candidates = rows
    if any(row.bound == "lower" for row in rows):
        bound, candidates = "lower", [row for row in rows if row.bound != "upper"]
    top = max(candidates, key=lambda row: (row.value, row.bound is None))
    return replace(top, labels=shared_labels(row.labels for row in rows), bound=bound or top.bound, weight=None)


def merge_histograms(rows: Sequence[Measurement]) -> Histogram | None:
    counts: Counter[float] = Counter()
    for row in rows:
        if row.histogram is None or not any(row.histogram.counts):
            return None
        for value, count in zip(row.histogram.values, row.histogram.counts, strict=True):
            counts[value] += count
    values = tuple(sorted(+counts))
    return Histogram(values, tuple(counts[value] for value in values))


def shared_labels(label_sets: Iterable[Labels]) -> Labels:
    """The labels that have one value in all the sets."""
    sets = iter(label_sets)
    shared = dict(next(sets, {}))
    for labels in sets:
        if not shared.items() <= labels.items():
            shared = {key: value for key, value in shared.items() if labels.get(key) == value}
    return shared

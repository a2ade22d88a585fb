"""A trial's rate of work over time, with all its jobs, directions and devices added up."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pmemdash.analysis.sources import COLLECTORS
from pmemdash.analysis.validity.subject import Subject
from pmemdash.metrics.records import Floats, Series

_OWN_RATES = ("throughput", "database_transactions", "iops", "bandwidth")
_DEVICE_SOURCES = ("iostat", "perfmon", "esxtop")
_MOST_FILLED = 10  # even steps for each sample, however long its gaps


@dataclass(frozen=True, slots=True)
class Rate:
    metric: str
    source: str
    values: Floats  # at even steps
    length_s: float | None  # None where the samples have no times


def own_rate(subject: Subject) -> Rate | None:
    """As the benchmark itself logged it."""
    own = [one for one in subject.series if one.labels["source"] not in COLLECTORS]
    if len({one.labels.get("result") for one in own}) > 1:  # a file of several results, with no telling whose is whose
        return None
    totals = (_total([one for one in own if one.metric == metric]) for metric in _OWN_RATES)
    return next(filter(None, totals), None)


def device_rate(subject: Subject) -> Rate | None:
    """The IOPS of the devices that have a role, or of all if none has."""
    for source in _DEVICE_SOURCES:
        seen = [one for one in subject.series if one.metric == "iops" and one.labels["source"] == source]
        seen = [one for one in seen if "role" in one.labels] or [one for one in seen if one.layer == "whole"]
        if total := _total([one for one in seen if "direction" in one.labels] or seen):
            return total
    return None


def _total(parts: Sequence[Series]) -> Rate | None:
    parts = [one for one in parts if np.isfinite(one.values).sum() > 1]
    if len({(one.labels["source"], one.axis.clock) for one in parts}) != 1:
        return None
    longest = max(parts, key=lambda one: len(one.values))
    first, last = float(longest.axis.seconds[0]), float(longest.axis.seconds[-1])
    steps = np.diff(longest.axis.seconds)
    if steps.min() < 0 or (step := float(np.median(steps))) <= 0:
        return None
    seconds = np.linspace(first, last, min(round((last - first) / step) + 1, _MOST_FILLED * len(longest.values)))
    total = np.zeros(len(seconds))
    for one in parts:
        known = np.isfinite(one.values)
        times = one.axis.seconds[known]
        running = (seconds >= times[0] - 1.5 * step) & (seconds <= times[-1] + 1.5 * step)
        # A sample holds for all the time since the one before, which after a stall is long.
        covering = np.minimum(np.searchsorted(times, seconds - step / 2), len(times) - 1)
        total += one.values[known][covering] * running
    length_s = None if longest.axis.clock == "sample" else last - first + step
    return Rate(longest.metric, longest.labels["source"], total, length_s)

"""Reading figures from a histogram of latencies."""

import math
from fractions import Fraction

from pmemdash.metrics.records import Histogram


def percentile_of(histogram: Histogram, percent: float) -> float:
    """The first value at which the running count reaches `percent` of all operations, as fio takes it."""
    remaining = math.ceil(Fraction(str(percent)) * sum(histogram.counts) / 100)
    for value, count in zip(histogram.values, histogram.counts, strict=True):
        remaining -= count
        if remaining <= 0:
            return value
    return histogram.values[-1]

"""The noise of a history: its outliers, and the band in which its points usually lie."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pmemdash.analysis.ratios import Spread, reach_of, spread_of
from pmemdash.metrics.records import Floats

MEDIAN_DEVIATION = 0.6745  # of normal noise, in standard deviations
OUTLIER_DEVIATIONS = 4.0
MIN_BAND_POINTS = 3


@dataclass(frozen=True, slots=True)
class Band:
    """The points from `start` to just before `end`. The limits are None while there are too few to tell."""

    start: int
    end: int
    level: float
    low: float | None
    high: float | None


def bands(values: Sequence[float], starts: Collection[int] = ()) -> list[Band]:
    """Where 95% of points are expected, for each stretch between the indexes in `starts`."""
    points = finite(values)
    found = []
    for start, end in pairwise(edges_of(len(points), starts)):
        spread = usual_spread(points[start:end])
        low = high = None
        if spread.n >= MIN_BAND_POINTS:
            reach = reach_of(spread) * math.sqrt(spread.n + 1)
            if math.isfinite(abs(spread.mean) + reach):
                low, high = spread.mean - reach, spread.mean + reach
                if points[start:end].min() >= 0:
                    low = max(low, 0.0)
        found.append(Band(start, end, spread.mean, low, high))
    return found


def finite(values: Sequence[float] | Floats) -> Floats:
    points = np.asarray(values, dtype=np.float64)
    if not np.isfinite(points).all():
        raise ValueError("A history has a value that is not a finite number. Leave that point out.")
    return points


def edges_of(length: int, starts: Collection[int]) -> list[int]:
    return sorted({0, length, *(start for start in starts if 0 < start < length)})


def usual_spread(points: Floats) -> Spread:
    """The mean and standard deviation of points at one level, without their outliers."""
    scaled = points / (np.abs(points).max() or 1.0)
    distances = np.abs(scaled - np.median(scaled))
    # Few points often give a median distance that is far too small, so the limit starts wide.
    limit = OUTLIER_DEVIATIONS * (1 + 8 / len(points)) * deviation_of(distances)
    usual = points[distances <= limit]
    return spread_of((usual if len(usual) >= MIN_BAND_POINTS else points).tolist())


def deviation_of(distances: Floats) -> Floats:
    """A standard deviation along the last axis that a few large distances do not move."""
    typical = np.median(distances, axis=-1) / MEDIAN_DEVIATION
    # Where a tool rounds, most distances are zero though there is noise.
    return np.where(typical > 0, typical, np.sqrt(np.mean(distances * distances, axis=-1)))


def without_spikes(rows: Floats, min_segment: int) -> Floats:
    """Each row with its neighbours' median in place of any excursion that is shorter than `min_segment`."""
    reach = min_segment - 1
    medians = np.sort(sliding_window_view(rows, 2 * reach + 1, axis=1), axis=2)[:, :, reach]
    medians = np.pad(medians, ((0, 0), (reach, reach)), mode="edge")
    deviation = deviation_of(np.abs(np.diff(rows))) / math.sqrt(2)
    return np.where(np.abs(rows - medians) > OUTLIER_DEVIATIONS * deviation[:, None], medians, rows)

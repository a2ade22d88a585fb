"""The points at which a history moved to another level, each with its size and 95% interval."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pmemdash.analysis.history import splits
from pmemdash.analysis.history.noise import edges_of, finite, usual_spread, without_spikes
from pmemdash.analysis.ratios import fieller
from pmemdash.metrics.records import Floats

MIN_SEGMENT = 3
MIN_EFFECT = 0.03
# A change of this strength is not moved or doubted again when a neighbour is dropped. Otherwise one change that was
# missed would pass for noise, and take its neighbours with it one after another.
CERTAIN = 4.0

Kind = Literal["new", "fixed", "dismissed"]


@dataclass(frozen=True, slots=True)
class Change:
    """`index` is the first point at the new level. The levels reach to the changes on either side.

    `ratio` is after / before, and None from a level of zero. It has no interval when a side has one point or only
    equal ones, or when `before` cannot be told from zero.
    """

    index: int
    before: float
    after: float
    ratio: float | None
    low: float | None
    high: float | None
    kind: Kind


def detect(
    values: Sequence[float],
    *,
    fixed: Collection[int] = (),
    dismissed: Collection[int] = (),
    min_segment: int = MIN_SEGMENT,
    min_effect: float = MIN_EFFECT,
) -> list[Change]:
    """The changes in values that are in order of time. Those of the kind "new" are the alarms.

    Detection starts afresh at each index in `fixed`, which always comes back with its size. A change that may well
    lie at an index in `dismissed` comes back at that index, so the decision holds when new points shift the estimate.
    """
    rows = finite(values)[None, :]
    return detect_each(rows, fixed=fixed, dismissed=dismissed, min_segment=min_segment, min_effect=min_effect)[0]


def detect_each(
    histories: Floats,
    *,
    fixed: Collection[int] = (),
    dismissed: Collection[int] = (),
    min_segment: int = MIN_SEGMENT,
    min_effect: float = MIN_EFFECT,
) -> list[list[Change]]:
    """`detect` for each row of a matrix. Rows do not affect each other."""
    if min_segment < 2 or not min_effect >= 0:
        raise ValueError("A change needs a min_segment of at least 2 and a min_effect of at least 0.")
    edges = edges_of(histories.shape[1], fixed)
    kinds: list[dict[int, Kind]] = [dict.fromkeys(edges[1:-1], "fixed") for _ in histories]
    for start, end in pairwise(edges):
        if end - start < 2 * min_segment:
            continue
        rows = histories[:, start:end]
        logarithmic = rows.min(axis=1) > 0
        cleaned = without_spikes(rescaled(rows, logarithmic), min_segment)
        unwanted = [index - start for index in dismissed if start < index < end]
        for row, indexes in enumerate(splits.candidates(cleaned, min_segment)):
            if indexes:
                kept = pruned(cleaned[row], indexes, logarithmic[row], min_segment, min_effect)
                for index, kind in with_dismissals(cleaned[row], kept, unwanted, min_segment).items():
                    kinds[row][start + index] = kind
    return [sized(points, found) if found else [] for points, found in zip(histories, kinds, strict=True)]


def rescaled(rows: Floats, logarithmic: NDArray[np.bool_]) -> Floats:
    """Logarithms where there are any, since noise grows with the level. Other rows are scaled to at most 1."""
    largest = np.abs(rows).max(axis=1, keepdims=True)
    scaled: Floats = rows / np.where(largest > 0, largest, 1.0)
    return np.log(rows, out=scaled, where=logarithmic[:, None])


def pruned(points: Floats, indexes: list[int], logarithmic: bool, min_segment: int, min_effect: float) -> list[int]:
    """Place each candidate between its neighbours, and drop the weakest until all are clear and large enough."""
    edges = [0, *indexes, len(points)]

    def settle(at: int, so_far: float = 0.0) -> float:
        start, end = edges[at - 1], edges[at + 1]
        if so_far < CERTAIN:
            edges[at] = start + splits.best_index(points[start:end], min_segment)
        before, after = points[start : edges[at]], points[edges[at] : end]
        old, new = float(before.mean()), float(after.mean())
        effect = abs(math.expm1(min(new - old, 700))) if logarithmic else abs(new / old - 1) if old else math.inf
        strength = so_far if so_far >= CERTAIN else splits.strength_of(before, after, len(points))
        return strength if effect >= min_effect else min(strength, effect / min_effect)

    strengths = [math.inf, *(settle(at) for at in range(1, len(edges) - 1)), math.inf]
    while min(strengths) < 1:
        weakest = strengths.index(min(strengths))
        del edges[weakest], strengths[weakest]
        for at in (weakest - 1, weakest):
            if 0 < at < len(edges) - 1:
                strengths[at] = settle(at, strengths[at])
    return edges[1:-1]


def with_dismissals(points: Floats, indexes: list[int], dismissed: list[int], min_segment: int) -> dict[int, Kind]:
    kinds: dict[int, Kind] = {}
    edges = [0, *indexes, len(points)]
    for start, index, end in zip(edges, indexes, edges[2:], strict=False):
        plausible = splits.plausible_indexes(points[start:end], min_segment) if dismissed else range(0)
        matches = [
            (abs(one - index), one)
            for one in dismissed
            if (one - start in plausible or abs(one - index) < min_segment)
            and min((abs(one - other), other) for other in indexes)[1] == index
        ]
        if matches:
            kinds[min(matches)[1]] = "dismissed"
        else:
            kinds[index] = "new"
    return kinds


def sized(points: Floats, kinds: dict[int, Kind]) -> list[Change]:
    edges = edges_of(len(points), kinds)
    levels = [usual_spread(points[start:end]) for start, end in pairwise(edges)]
    never_negative = points.min() >= 0
    changes = []
    for index, (before, after) in zip(edges[1:-1], pairwise(levels), strict=True):
        ratio = low = high = None
        if before.mean and math.isfinite(after.mean / before.mean):
            ratio = after.mean / before.mean
            if before.standard_deviation and after.standard_deviation and (limits := fieller(after, before)):
                low, high = max(limits[0], 0.0) if never_negative else limits[0], limits[1]
        changes.append(Change(index, before.mean, after.mean, ratio, low, high, kinds[index]))
    return changes

"""Where a stretch of points divides into two levels, and whether chance could have done it."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pmemdash.metrics.records import Floats

# A split of n points counts when its two-sided p-value is under CHANCE / n. This is far below the usual 5%, because
# every position is tried, and tried again after each new point. The replay in the tests measures the outcome.
CHANCE = 0.0015
FEWEST_TRIES = 100  # a short history is held to the standard of this length, which it will grow to
# How much worse than the best, in variances of the noise, the fit of a plausible position may be.
PLAUSIBLE = 10.0
# Variance under this is the rounding of floats. Rows are logarithms, or scaled to at most 1.
LEAST_VARIANCE = 1e-20


def squared_t(rows: Floats, min_segment: int) -> Floats:
    """Student's t, squared, for every split along the last axis. The first is the split at `min_segment`."""
    n = rows.shape[-1]
    centred = rows - rows.mean(axis=-1, keepdims=True)
    left = np.arange(min_segment, n - min_segment + 1)
    explained = np.cumsum(centred, axis=-1)[..., min_segment - 1 : n - min_segment] ** 2 * (n / (left * (n - left)))
    total = np.einsum("...i,...i", centred, centred)[..., None]
    scores: Floats = explained / np.maximum((total - explained) / (n - 2), LEAST_VARIANCE)
    return scores


def threshold(points: int, among: int) -> float:
    """The squared t that a split of so many `points` needs, when they were picked from `among` points."""
    from scipy.special import stdtrit

    return float(stdtrit(points - 2, CHANCE / max(among, FEWEST_TRIES) / 2)) ** 2


def strongest(rows: Floats, min_segment: int) -> NDArray[np.intp]:
    """For each row, the index of its clearest split, or 0 where chance explains them all.

    Overlapping windows of half, a quarter, ... of the length are tried too: over the whole row, a change and its
    undoing cancel out.
    """
    count, n = rows.shape
    best, indexes = np.ones(count), np.zeros(count, dtype=np.intp)
    for width in widths_of(n, min_segment):
        starts = np.linspace(0, n - width, math.ceil(2 * (n - width) / width) + 1).astype(np.intp)
        scores = squared_t(sliding_window_view(rows, width, axis=1)[:, starts], min_segment)
        window, offset = np.divmod(scores.reshape(count, -1).argmax(axis=1), scores.shape[2])
        strength = scores[np.arange(count), window, offset] / threshold(width, n)
        indexes = np.where(strength > best, starts[window] + offset + min_segment, indexes)
        best = np.maximum(best, strength)
    return indexes


def widths_of(n: int, min_segment: int) -> Iterator[int]:
    shortest = 4 * min_segment
    while n > shortest:
        yield n
        n = max(n // 2, shortest)
    if n >= 2 * min_segment:
        yield n


def candidates(rows: Floats, min_segment: int) -> list[list[int]]:
    """For each row, the splits found by dividing it again and again."""
    found: list[list[int]] = [[] for _ in rows]
    pending = {(0, rows.shape[1]): list(range(len(rows)))}
    while pending:
        (start, end), members = pending.popitem()
        for row, index in zip(members, strongest(rows[members, start:end], min_segment).tolist(), strict=True):
            if index:
                found[row].append(start + index)
                for part in pairwise((start, start + index, end)):
                    pending.setdefault(part, []).append(row)
    return [sorted(indexes) for indexes in found]


def best_index(points: Floats, min_segment: int) -> int:
    return int(squared_t(points, min_segment).argmax()) + min_segment


def plausible_indexes(points: Floats, min_segment: int) -> range:
    """The positions that fit nearly as well as the best."""
    freedom = len(points) - 2
    scores = squared_t(points, min_segment)
    loss = freedom * ((freedom + scores.max()) / (freedom + scores) - 1)
    near = np.flatnonzero(loss <= PLAUSIBLE) + min_segment
    return range(int(near[0]), int(near[-1]) + 1)


def strength_of(before: Floats, after: Floats, among: int) -> float:
    """Above 1 when chance does not explain the difference between two stretches."""
    residuals = np.concatenate([before - before.mean(), after - after.mean()])
    n = len(residuals)
    variance = max(float(residuals @ residuals) / (n - 2), LEAST_VARIANCE)
    # Noise that wanders makes means less certain. One standard error of the correlation is put down to chance.
    correlation = max(float(residuals[1:] @ residuals[:-1]) / (variance * (n - 2)) - 1 / math.sqrt(n), 0.0)
    variance *= (1 + correlation) / (1 - correlation)
    score = float(after.mean() - before.mean()) ** 2 / (variance * (1 / len(before) + 1 / len(after)))
    return score / threshold(n, among)

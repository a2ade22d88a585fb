"""Seeded histories, and their replay point by point as alerts see them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pmemdash.analysis.history.changes import Change, detect_each
from pmemdash.analysis.history.noise import bands
from pmemdash.metrics.records import Floats

HISTORIES = 2000
WITHIN_POINTS = 10
NEAR_POINTS = 5


@dataclass(frozen=True)
class Histories:
    values: Floats
    steps: NDArray[np.int64]  # the index of the first point at the new level
    ratios: Floats


@dataclass(frozen=True)
class Alarm:
    seen: int  # how many points the detector had
    change: Change


def simulate(
    seed: int,
    *,
    count: int = HISTORIES,
    length: int = 100,
    noise: float = 0.02,
    step: float = 0.0,
    outliers: float = 0.0,
    correlation: float = 0.0,
    drift: float = 0.0,
) -> Histories:
    """Normal noise around 1,000. Steps and outliers go up or down at random."""
    random = np.random.default_rng(seed)
    errors = random.standard_normal((count, length))
    for at in range(1, length):
        errors[:, at] = correlation * errors[:, at - 1] + np.sqrt(1 - correlation**2) * errors[:, at]
    steps = random.integers(20, 81, count)
    ratios = 1 + step * random.choice([-1, 1], count)
    levels = np.where(np.arange(length) >= steps[:, None], ratios[:, None], 1) * np.linspace(1, 1 + drift, length)
    spikes = random.uniform(0.1, 0.3, errors.shape) * random.choice([-1, 1], errors.shape)
    spikes *= random.random(errors.shape) < outliers
    return Histories(1000 * levels * (1 + noise * errors) * (1 + spikes), steps, ratios)


def first_alarms(values: Floats) -> dict[int, Alarm]:
    """By row. The detector is given the points so far, and nothing else."""
    alarms: dict[int, Alarm] = {}
    for seen in range(1, values.shape[1] + 1):
        quiet = [row for row in range(len(values)) if row not in alarms]
        if not quiet:
            break
        for row, changes in zip(quiet, detect_each(values[quiet, :seen]), strict=True):
            if changes:
                alarms[row] = Alarm(seen, changes[0])
    return alarms


def alarmed_share(histories: Histories) -> float:
    return len(first_alarms(histories.values)) / len(histories.values)


def hits(histories: Histories) -> dict[int, Alarm]:
    """The first alarms that came after the step, in time, near it and in its direction."""
    return {
        row: alarm
        for row, alarm in first_alarms(histories.values).items()
        if 0 < alarm.seen - histories.steps[row] <= WITHIN_POINTS
        and abs(alarm.change.index - histories.steps[row]) <= NEAR_POINTS
        and (alarm.change.after > alarm.change.before) == (histories.ratios[row] > 1)
    }


def band_coverage(values: Floats, points: int) -> float:
    """The share of later points that lie in the band of the first so many."""
    shares = []
    for row in values:
        [band] = bands(row[:points].tolist())
        assert band.low is not None
        assert band.high is not None
        shares.append(np.mean((band.low <= row[points:]) & (row[points:] <= band.high)))
    return float(np.mean(shares))

"""Whether a rate held steady, in the style of SNIA's performance test specification.

The samples are cut into ten windows. A limit counts as passed only by more than the samples' own noise explains.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pmemdash.metrics.records import Floats

WINDOWS = 10
_JUDGED = 5
MAX_RANGE = 0.20
MAX_DRIFT = 0.10
MAX_BIAS = 0.10
_STANDARD_ERRORS = 4
_MEDIAN_STEP = 0.954  # of the size of the difference between two normal samples, in standard deviations


@dataclass(frozen=True, slots=True)
class Unsteadiness:
    """`share` is of the last five windows' mean; for a stop, which leaves them none, it is -1."""

    kind: Literal["range", "drift", "bias", "stop"]
    share: float


def unsteadiness(values: Floats) -> Unsteadiness | None:
    """`values` are at least as many as the windows, and evenly spaced."""
    if not values.any():
        return None
    means = np.array([window.mean() for window in np.array_split(values, WINDOWS)])
    last = means[-_JUDGED:]
    level = float(last.mean())
    if level <= 0:
        return Unsteadiness("stop", -1.0)
    # Steps between neighbours show the noise, and their median is blind to a cliff or a slow drift.
    noise = float(np.median(np.abs(np.diff(values)))) / _MEDIAN_STEP / np.sqrt(len(values) // WINDOWS)

    def beyond(size: float, limit: float, standard_error: float) -> bool:
        return abs(size) > max(limit * level, _STANDARD_ERRORS * standard_error * noise)

    drift = float(np.polyfit(np.arange(_JUDGED), last, 1)[0]) * (_JUDGED - 1)
    if beyond(spread := float(np.ptp(last)), MAX_RANGE, np.sqrt(2)):
        return Unsteadiness("range", spread / level)
    if beyond(drift, MAX_DRIFT, 4 / np.sqrt(10)):
        return Unsteadiness("drift", drift / level)
    if beyond(bias := float(values.mean()) - level, MAX_BIAS, 1 / np.sqrt(10)):
        return Unsteadiness("bias", bias / level)
    return None

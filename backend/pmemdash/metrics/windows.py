"""Which samples of a time axis belong to a measurement window."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pmemdash.metrics.records import TimeAxis, Window

_JITTER = 0.02  # the share of its interval by which a sample may stick out of a window


@dataclass(frozen=True, slots=True)
class Selection:
    samples: NDArray[np.bool_]
    approximate: bool = False  # the samples may reach outside the window


def span(axis: TimeAxis) -> Window:
    """From the start of the first interval to the end of the last. The axis must have a sample."""
    first = float(axis.seconds.min())
    if axis.start is not None:
        start = min(axis.start, first)
    elif len(axis.seconds) > 1:
        start = first - max(float(np.median(np.diff(axis.seconds))), 0.0)
    else:
        start = first
    return Window(start, float(axis.seconds.max()), axis.clock)


def overlap_s(one: Window, other: Window) -> float:
    """The seconds that two windows on one clock share. Negative when there is a gap between them."""
    return min(one.end, other.end) - max(one.start, other.start)


def select(axis: TimeAxis, window: Window | None) -> Selection:
    """The samples whose interval lies inside the window, or failing that, those that lie mostly inside.

    An `elapsed` window counts from the start of the axis. Any other must be on the axis's clock, or it holds nothing.
    """
    ends = axis.seconds
    if window is None or not len(ends):
        return Selection(np.ones(len(ends), dtype=np.bool_))
    origin = span(axis).start
    start, end = float(window.start), float(window.end)
    if window.clock == "elapsed" and axis.clock in ("utc", "local"):
        start, end = start + origin, end + origin
    elif window.clock != axis.clock:
        return Selection(np.zeros(len(ends), dtype=np.bool_))
    starts = np.minimum(np.concatenate(([origin], ends[:-1])), ends)
    jitter = (ends - starts) * _JITTER

    # Stamps in whole seconds were truncated, so each interval really lies up to a second later. A window in whole
    # seconds was read off such stamps, and shares their delay.
    truncated = window.clock in ("utc", "local") and bool((ends % 1 == 0).all())
    delay = 1.0 if truncated and not (start.is_integer() and end.is_integer()) else 0.0
    certain = (starts >= start - jitter) & (ends + delay <= end + jitter)
    if certain.any():
        return Selection(certain)
    starts, ends = starts + delay / 2, ends + delay / 2
    likely = (starts >= start - jitter) & (ends <= end + jitter)
    if likely.any():
        return Selection(likely, approximate=True)
    return Selection(np.minimum(ends, end) - np.maximum(starts, start) > (ends - starts) / 2, approximate=True)

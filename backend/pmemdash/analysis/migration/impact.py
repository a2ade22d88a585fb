"""What a migration cost an application, from its throughput.

`times` are the ascending ends of the samples' intervals, and NaN is a missing sample. An idle interval that a tool
leaves out, and a pause that a guest's clock hid, must be there as samples of zero.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from pmemdash.metrics.records import Bound, Floats

WINDOW = 5  # samples in each mean that is judged
_RECOVERED = 0.95  # of the throughput before
_STALLED = 0.02
_LOSS_ERRORS = 3
_DIP_ERRORS = 4  # the lowest of many means is judged, so chance has more tries
_MOST_CORRELATION = 0.9
_NEGLIGIBLE = 0.1  # of the throughput; where noise could hide more, finding nothing is not finding none


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    bound: Bound | None = None


@dataclass(frozen=True, slots=True)
class Impact:
    figures: dict[str, Estimate]  # by metric; what the samples cannot tell is left out
    recovered_at: float | None = None
    missing_s: float = 0  # from the start to recovery, with no sample
    is_loss_hidden: bool = False  # by noise, so that the work lost is only a bound


@dataclass(frozen=True, slots=True)
class _Samples:
    starts: Floats
    ends: Floats
    values: Floats

    @classmethod
    def of(cls, times: ArrayLike, values: ArrayLike) -> "_Samples":
        ends, rates = np.asarray(times, dtype=np.float64), np.asarray(values, dtype=np.float64)
        first = np.median(np.diff(ends)) if len(ends) > 1 else 0.0
        starts = np.concatenate((ends[:1] - first, ends[:-1]))
        known = np.isfinite(rates) & (ends > starts)
        return cls(starts[known], ends[known], rates[known])

    def __len__(self) -> int:
        return len(self.values)

    @property
    def lengths(self) -> Floats:
        return self.ends - self.starts

    def _part(self, first: int, stop: int) -> "_Samples":
        return _Samples(self.starts[first:stop], self.ends[first:stop], self.values[first:stop])

    def inside(self, start: float, end: float) -> "_Samples":
        return self._part(int(np.searchsorted(self.starts, start)), int(np.searchsorted(self.ends, end, "right")))

    def touching(self, start: float, end: float) -> "_Samples":
        return self._part(int(np.searchsorted(self.ends, start, "right")), int(np.searchsorted(self.starts, end)))

    def mean(self) -> float:
        return float(np.average(self.values, weights=self.lengths))

    def running_means(self) -> Floats:
        width = min(WINDOW, len(self))
        work, time = (sliding_window_view(one, width).sum(axis=1) for one in (self.values * self.lengths, self.lengths))
        return np.asarray(work / time, dtype=np.float64)


def has_recovered(times: ArrayLike, values: ArrayLike, steady_since: float | None, start: float, end: float) -> bool:
    return measure_impact(times, values, steady_since, start, end).recovered_at is not None


def measure_impact(
    times: ArrayLike, values: ArrayLike, steady_since: float | None, start: float, end: float, *, paused_s: float = 0
) -> Impact:
    """Give only the samples up to the next migration. `paused_s` is a pause that is known to be among them."""
    samples = _Samples.of(times, values)
    before = samples.inside(-math.inf if steady_since is None else steady_since, start)
    during = samples.touching(start, end)
    figures = {}
    if len(during):
        shares = np.minimum(during.ends, end) - np.maximum(during.starts, start)
        figures["throughput_during"] = Estimate(
            float(np.average(during.values, weights=shares if end > start else None))
        )
    if len(before) < 2 or not (level := before.mean()) > 0:
        return Impact(figures)
    figures["throughput_before"] = Estimate(level)

    later = samples.inside(end, math.inf)
    recovered_at = _recovery(later, level)
    if len(later):
        figures["throughput_after"] = Estimate(samples.inside(recovered_at or end, math.inf).mean())
    last = float(samples.ends[-1])
    until = max(last, end) if recovered_at is None else recovered_at
    affected = samples.touching(start, until)
    if not len(affected):
        return Impact(figures, recovered_at)

    missing_s = max(until - start - float(affected.lengths.sum()), 0.0)
    if recovered_at is not None:
        # It may have been back at any time within the sample that the migration ended in.
        figures["migration_recovery_time"] = Estimate(0.0 if recovered_at == later.starts[0] else recovered_at - end)
    elif len(later) > WINDOW:
        figures["migration_recovery_time"] = Estimate(float(later.starts[-WINDOW]) - end, "lower")
    noise = _noise(before) / level
    stall = figures["migration_stall"] = _longest_stall(affected, level)
    stalled_s = paused_s if stall.bound else max(stall.value, paused_s)
    if dip := _dip_percent(affected, level, noise, has_stalled=stalled_s > 0):
        figures["migration_dip"] = dip
    lost = _work_lost_s(affected, before, level, noise, stalled_s)
    if recovered_at is not None and missing_s <= float(np.median(affected.lengths)):
        figures["migration_work_lost"] = lost
    elif lost.bound != "upper":
        figures["migration_work_lost"] = Estimate(lost.value, "lower")
    return Impact(figures, recovered_at, missing_s, is_loss_hidden=lost.bound is not None)


def _recovery(later: _Samples, level: float) -> float | None:
    if len(later) < WINDOW:
        return None
    [good] = np.nonzero(later.running_means() >= _RECOVERED * level)
    return float(later.starts[good[0]]) if len(good) else None


def _noise(before: _Samples) -> float:
    """One sample's standard deviation, widened where neighbours move together and so cancel less in a sum."""
    deviations = before.values - before.values.mean()
    squares = float(deviations @ deviations)
    if not squares:
        return 0.0
    correlation = min(max(float(deviations[1:] @ deviations[:-1]) / squares, 0.0), _MOST_CORRELATION)
    return math.sqrt(squares / (len(before) - 1) * (1 + correlation) / (1 - correlation))


def _work_lost_s(affected: _Samples, before: _Samples, level: float, noise: float, stalled_s: float) -> Estimate:
    """The sum is signed, since adding up only the low samples would turn noise into loss."""
    lengths = affected.lengths
    span_s = float(lengths.sum())
    lost_s = float((1 - affected.values / level) @ lengths)
    hidden_s = _LOSS_ERRORS * noise * math.sqrt(float(lengths @ lengths) + span_s**2 / len(before))
    if lost_s > max(hidden_s, 1e-9):
        return Estimate(lost_s)
    if stalled_s:
        return Estimate(stalled_s, "lower")
    if hidden_s > _NEGLIGIBLE * span_s:
        return Estimate(min(max(lost_s, 0) + hidden_s, span_s), "upper")
    return Estimate(0.0)


def _dip_percent(affected: _Samples, level: float, noise: float, *, has_stalled: bool) -> Estimate | None:
    """None where noise could hide a dip of any depth."""
    depth = max(1 - float(affected.running_means().min()) / level, 0.0)
    hidden = _DIP_ERRORS * noise / math.sqrt(min(WINDOW, len(affected)))
    if has_stalled or depth > max(hidden, 1e-9):
        return Estimate(100 * depth)
    if depth + hidden >= 1:
        return None
    return Estimate(100 * (depth + hidden), "upper") if hidden > _NEGLIGIBLE else Estimate(0.0)


def _longest_stall(affected: _Samples, level: float) -> Estimate:
    values, lengths = affected.values, affected.lengths
    [edges] = np.nonzero(np.diff(np.concatenate(([False], values <= _STALLED * level, [False]))))
    if not len(edges):  # a stall of up to two intervals can leave some work in each
        return Estimate(2 * float(np.median(lengths)), "upper")

    def idle_part(index: int, beyond: int) -> float:
        """Of the sample next to a stall, going by the rate of the one beyond it."""
        if not (0 <= beyond < len(values) and values[beyond] > values[index]):
            return 0.0
        return float((1 - values[index] / values[beyond]) * lengths[index])

    return Estimate(
        max(
            float(lengths[first:stop].sum()) + idle_part(first - 1, first - 2) + idle_part(stop, stop + 1)
            for first, stop in edges.reshape(-1, 2)
        )
    )

"""One line for a recording: its devices, jobs and directions combined sample by sample, by the engine's rules."""

from collections.abc import Sequence

import numpy as np

from pmemdash.analysis.layers import count_once
from pmemdash.analysis.reduce import one_kind_of_direction
from pmemdash.metrics.metric import Metric
from pmemdash.metrics.records import Floats, Measurement, Series


def combine_series(metric: Metric, parts: Sequence[Series], rates: Sequence[Series]) -> tuple[Floats, Floats] | None:
    """Times and values. `rates` weight a mean. None when the parts cannot be combined."""
    by_labels = {frozenset(part.labels.items()): part for part in parts}
    stand_ins = [
        Measurement(part.metric, float(np.nansum(part.values)), part.labels, layer=part.layer) for part in parts
    ]
    counted = one_kind_of_direction(count_once(stand_ins)[0], directed=False)
    kept = [by_labels[key] for row in counted if (key := frozenset(row.labels.items())) in by_labels]
    if not kept or len(by_labels) < len(parts):
        return None
    times = max((part.axis.seconds for part in kept), key=len)
    values = np.array([_at(times, part) for part in kept])
    if metric.combine == "weighted":
        return _weighted(times, values, kept, rates)
    if len(kept) == 1:
        return times, values[0]
    if metric.combine == "sum":
        return times, values.sum(axis=0)  # a sum that lacks a part is a gap, not a dip
    if metric.combine in ("mean", "max"):
        return times, values.mean(axis=0) if metric.combine == "mean" else values.max(axis=0)
    return None


def _weighted(
    times: Floats, values: Floats, kept: list[Series], rates: Sequence[Series]
) -> tuple[Floats, Floats] | None:
    by_labels = {frozenset(rate.labels.items()): rate for rate in rates}
    behind = [by_labels.get(frozenset(part.labels.items())) for part in kept]
    if None in behind:
        return (times, values[0]) if len(kept) == 1 else None
    weights = np.array([_at(times, rate) for rate in behind if rate is not None])
    weights = np.where(np.isfinite(values) & (weights > 0), weights, 0.0)
    total = weights.sum(axis=0)
    work = (np.nan_to_num(values) * weights).sum(axis=0)
    return times, np.divide(work, total, out=np.full_like(total, np.nan), where=total > 0)


def _at(times: Floats, series: Series) -> Floats:
    """The nearest sample. Jobs log a few milliseconds apart, and interpolating would blur a dip."""
    own = series.axis.seconds
    if own is times or np.array_equal(own, times):
        return series.values
    step = float(np.median(np.diff(times))) if len(times) > 1 else 1.0
    nearest = np.searchsorted((own[1:] + own[:-1]) / 2, times)
    return np.where(np.abs(own[nearest] - times) <= step * 0.75, series.values[nearest], np.nan)

"""Reduce series to single figures."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.memory import WEIGHTED_BY
from pmemdash.metrics.records import Floats, Measurement, Series, TimeAxis, Window
from pmemdash.metrics.windows import Selection, select


@dataclass(frozen=True, slots=True)
class Stats:
    """Plain figures over the samples that are not missing. With none, `count` is 0 and the rest are None."""

    count: int
    mean: float | None
    min: float | None
    max: float | None


def series_stats(series: Series) -> Stats:
    values = series.values[np.isfinite(series.values)]
    if not len(values):
        return Stats(0, None, None, None)
    return Stats(len(values), float(values.mean()), float(values.min()), float(values.max()))


def summarise(series: Sequence[Series], window: Window | None) -> list[Measurement]:
    """The means of one file's series over a window, or over the whole file. What has no sample there gives nothing."""
    rates = _Rates(series)
    selections: dict[TimeAxis, Selection] = {}
    measurements = []
    for one in series:
        if one.axis not in selections:
            selections[one.axis] = select(one.axis, window)
        selection = selections[one.axis]
        weighted = describe(one.metric).combine == "weighted"
        operations = rates.behind(one) if weighted or one.metric == "bandwidth" else None
        values = one.values[selection.samples]
        operations = None if operations is None else operations[selection.samples]
        measurement = (_weighted_mean if weighted else _plain_mean)(one, values, operations)
        if measurement is not None:
            measurement.approximate |= selection.approximate
            measurements.append(measurement)
    return measurements


class _Rates:
    """Finds the operations per second behind each sample of a series."""

    def __init__(self, series: Sequence[Series]) -> None:
        self._by_part: dict[tuple[str, frozenset[tuple[str, str]]], dict[str | None, Series]] = defaultdict(dict)
        for one in series:
            if one.metric == "iops" or one.metric in WEIGHTED_BY.values():
                self._by_part[one.metric, self._part(one.labels)][one.labels.get("direction")] = one

    @staticmethod
    def _part(labels: Labels) -> frozenset[tuple[str, str]]:
        return frozenset(item for item in labels.items() if item[0] != "direction")

    def behind(self, series: Series) -> Floats | None:
        directions = self._by_part.get((WEIGHTED_BY.get(series.metric, "iops"), self._part(series.labels)), {})
        direction = series.labels.get("direction")
        if direction in directions:
            return self._on_axis(directions[direction], series.axis)
        if direction is None and "read" in directions and "write" in directions:
            total: Floats = np.sum([self._on_axis(one, series.axis) for one in directions.values()], axis=0)
            return total
        return None

    @staticmethod
    def _on_axis(series: Series, axis: TimeAxis) -> Floats:
        if series.axis is axis:
            return series.values
        return np.asarray(np.interp(axis.seconds, series.axis.seconds, series.values), dtype=np.float64)


def _measure(series: Series, value: float) -> Measurement:
    near_zero = series.resolution is not None and 0 < value <= 2 * series.resolution * (1 + 1e-9)
    return Measurement(
        series.metric, value, dict(series.labels), approximate=near_zero, layer=series.layer, unit=series.unit
    )


def _plain_mean(series: Series, values: Floats, operations: Floats | None) -> Measurement | None:
    values = values[np.isfinite(values)]
    if not len(values):
        return None
    measurement = _measure(series, float(values.mean()))
    if measurement.value == 0 and series.resolution and operations is not None and (operations > 0).any():
        measurement.approximate = True  # a busy device whose bandwidth was rounded to nothing
    return measurement


def _weighted_mean(series: Series, values: Floats, operations: Floats | None) -> Measurement | None:
    if operations is None:
        # With no rate to weight by, a zero can only be read as an idle interval.
        busy = values[values > 0]
        if not len(busy):
            return None
        measurement = _measure(series, float(busy.mean()))
        measurement.approximate |= len(busy) > 1
        return measurement

    counted = np.isfinite(values) & (operations > 0)
    if not counted.any():
        return None
    mean = float(np.average(values[counted], weights=operations[counted]))
    if series.resolution and mean < series.resolution / 2:
        # Rounding hides at most half a step, so the truth is under one step, and no more can be said.
        measurement = _measure(series, series.resolution)
        measurement.bound, measurement.approximate = "upper", False
    elif mean > 0:
        measurement = _measure(series, mean)
    else:
        return None
    measurement.weight = float(np.nanmean(operations))
    return measurement

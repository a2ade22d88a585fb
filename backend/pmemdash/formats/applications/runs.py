"""What the readers of application benchmarks build alike: figures, series, times and findings."""

from array import array
from collections.abc import Mapping, Sequence

import numpy as np

from pmemdash.formats.base import Parsed
from pmemdash.formats.clocks import readable, split_stamps, to_clock, wall_seconds
from pmemdash.formats.source import Source
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Clock, Finding, Floats, Histogram, Measurement, Series, TimeAxis

MS = 1e-3
_MAX_METRICS = 32


class Timeline:
    """The samples of one run, gathered a moment at a time."""

    def __init__(self) -> None:
        self.seconds = array("d")
        self._columns: dict[str, array[float]] = {}

    def add(self, second: float, values: Mapping[str, float | None]) -> None:
        for metric, value in values.items():
            if value is not None and metric not in self._columns and len(self._columns) < _MAX_METRICS:
                self._columns[metric] = array("d", [np.nan]) * len(self.seconds)
        for metric, column in self._columns.items():
            value = values.get(metric)
            column.append(np.nan if value is None else value)
        self.seconds.append(second)

    def is_past(self, second: float) -> bool:
        return bool(self.seconds) and second <= self.seconds[-1]

    def series(self, labels: Labels, axis: TimeAxis | None = None) -> list[Series]:
        """With no `axis`, its seconds count from the start of the run."""
        axis = axis or TimeAxis(np.array(self.seconds), "elapsed", 0.0)
        return [Series(metric, axis, np.array(column), dict(labels)) for metric, column in self._columns.items()]


def series_labels(tool: str, place: int, count: int) -> Labels:
    """In a file of several results, a series names the place of its own."""
    return {"source": tool} | ({"result": str(place)} if count > 1 else {})


def latency(
    metric: str, seconds: float, step: float, labels: Labels, rate: float | None, histogram: Histogram | None = None
) -> Measurement:
    """A latency that the tool printed in steps of `step` seconds. A zero says only that it is under one step."""
    if seconds <= 0:
        return Measurement(metric, step, dict(labels), bound="upper", weight=rate)
    return Measurement(
        metric, seconds, dict(labels), approximate=seconds < 2.5 * step, weight=rate, histogram=histogram
    )


def read_times(texts: Sequence[str], source: Source, parsed: Parsed) -> tuple[Floats, Clock] | None:
    """Stamps as seconds on one clock. None if there are none, or if any cannot be read."""
    stamps = split_stamps(texts)
    if not texts or not readable(stamps).all():
        return None
    return to_clock(wall_seconds(stamps, source), stamps, source, parsed)


def failed(tool: str, cause: str) -> Finding:
    return Finding("run_failed", "error", f"{tool} reported a failure: {cause[:300]}")


def unfinished(tool: str, source: Source) -> Finding:
    source.warn(f"A run of {tool} has no result. It was stopped, or the file is cut off.")
    return Finding("no_result", "error", f"{tool} printed no result for this run. It was stopped, or the file is cut.")


def idle(tool: str) -> Finding:
    return Finding("no_work", "error", f"{tool} completed no operations.")

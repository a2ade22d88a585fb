"""The records that every parser produces and every analysis reads."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.labels import Labels

Floats = NDArray[np.float64]
Bound = Literal["upper", "lower"]  # upper: the truth is below the value
Severity = Literal["info", "warning", "error"]

# How a row relates to the other rows of its file, so that no I/O is counted twice.
#   whole:   stands for itself (a disk, a fio job, all CPUs together)
#   slice:   a piece of a whole (a partition, one CPU)
#   stacked: built on wholes, and repeats their work (dm, md, loop, a LogicalDisk)
#   total:   the tool's own sum of the wholes (_Total, an iostat group, fio's "All clients")
Layer = Literal["whole", "slice", "stacked", "total"]

# What the seconds of a time axis count from.
#   utc: the Unix epoch. local: the epoch too, reading a wall clock of unknown zone as if it were UTC.
#   elapsed: the start of the tool. sample: nothing; the file has no interval, so they number the samples.
Clock = Literal["utc", "local", "elapsed", "sample"]
LATEST_S = 1e10  # the year 2286; no time on any clock is beyond it


@dataclass(frozen=True, slots=True)
class Window:
    """The span that a trial measured, without its warm-up."""

    start: float
    end: float
    clock: Clock = "utc"


@dataclass(frozen=True, slots=True)
class Acknowledged:
    """Who accepted a finding, when, and for what reason."""

    id: UUID
    reason: str
    by: str
    at: datetime


@dataclass(frozen=True, slots=True)
class Finding:
    """What a check says about a run or a comparison. `message` is the evidence."""

    code: str
    severity: Severity
    message: str
    source: str | None = None  # set when it concerns the figures of one tool alone
    why: str | None = None  # why it matters
    advice: str | None = None  # what to do
    acknowledged: Acknowledged | None = None  # set as it is shown, and never stored with it


@dataclass(frozen=True, slots=True)
class Histogram:
    """Counts of operations by latency. `values` are in seconds and ascend."""

    values: tuple[float, ...]
    counts: tuple[int, ...]


@dataclass(slots=True)
class Measurement:
    """One finite number in its metric's base unit. What was not measured has no measurement."""

    metric: str
    value: float
    labels: Labels = field(default_factory=dict)  # always `source`; then part labels and the like
    bound: Bound | None = None
    approximate: bool = False  # close to the resolution of the tool
    weight: float | None = None  # operations per second behind a mean or a percentile
    histogram: Histogram | None = None  # on a percentile: the distribution that it was taken from
    layer: Layer = "whole"
    unit: str = ""  # needed only for a counter that the catalogue lacks

    def __post_init__(self) -> None:
        self.unit = describe(self.metric, self.unit).unit


@dataclass(frozen=True, slots=True, eq=False)
class TimeAxis:
    """The moment at which each sample's interval ended. The series of a file share one object."""

    seconds: Floats
    clock: Clock
    start: float | None = None  # when the first interval began, where the file says so


@dataclass(slots=True, eq=False)
class Series:
    """Values over time, in base units. NaN marks a missing sample."""

    metric: str
    axis: TimeAxis
    values: Floats
    labels: Labels = field(default_factory=dict)
    resolution: float | None = None  # the tool's print step, where it is coarse enough to matter
    layer: Layer = "whole"
    unit: str = ""

    def __post_init__(self) -> None:
        self.unit = describe(self.metric, self.unit).unit


@dataclass(frozen=True, slots=True)
class Event:
    """A moment, or a span when it has an end."""

    name: str
    start: float
    end: float | None = None
    clock: Clock = "utc"

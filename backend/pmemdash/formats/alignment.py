"""Line the files of a run up on one clock."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from pmemdash.formats.base import Parsed
from pmemdash.formats.clocks import UTC_OFFSET_FACT
from pmemdash.metrics.records import Window
from pmemdash.metrics.windows import overlap_s, span


@dataclass(frozen=True, eq=False)
class RunFile:
    sha256: str
    name: str
    parsed: Parsed
    target: str | None = None
    clock_offset_s: float = 0.0  # the target's clock minus ours
    together: bool = False  # its target is one of several that are known to have run at the same time
    home: str | None = None  # the folder that it counts as being in, if not its own

    @property
    def folder(self) -> str:
        return self.home or self.name.rpartition("/")[0]

    @cached_property
    def own_span(self) -> Window | None:
        """What its series cover, on its own clock."""
        return span(self.parsed.series[0].axis) if self.parsed.series else None

    @property
    def measured_at(self) -> datetime | None:
        moment = self.parsed.measured_at
        return moment and moment - timedelta(seconds=self.clock_offset_s)

    def on_our_clock(self, window: Window | None) -> Window | None:
        return window and shift(window, -self.clock_offset_s)


@dataclass(frozen=True, slots=True)
class Alignment:
    """A trial's window as a file's own clock shows it."""

    window: Window
    shared_s: float  # how much of it the file covers; negative when they do not meet
    zone_from: RunFile | None = None  # the file whose zone was borrowed


def shift(window: Window, seconds: float) -> Window:
    if window.clock in ("utc", "local"):
        return replace(window, start=window.start + seconds, end=window.end + seconds)
    return window


def align(file: RunFile, window: Window, run: Sequence[RunFile]) -> Alignment | None:
    """Put a window on a file's clock. None when nothing relates the two clocks.

    A file in local time borrows the zone of another file from the same target, if the two then overlap.
    """
    covered = file.own_span
    if covered is None:
        return None
    if window.clock == "elapsed" and covered.clock != "sample":
        origin = 0.0 if covered.clock == "elapsed" else covered.start
        return Alignment(window, overlap_s(window, Window(covered.start - origin, covered.end - origin)))
    window = shift(window, file.clock_offset_s)
    if window.clock == covered.clock:
        return Alignment(window, overlap_s(window, covered))
    if {window.clock, covered.clock} != {"utc", "local"}:
        return None
    for other in sorted(run, key=lambda other: other is not file):
        if other.target == file.target and (offset := other.parsed.facts.get(UTC_OFFSET_FACT)):
            moved = shift(window, float(offset) if covered.clock == "local" else -float(offset))
            if (shared := overlap_s(moved, covered)) > 0:
                return Alignment(replace(moved, clock=covered.clock), shared, None if other is file else other)
    return None


def overlaps(file: RunFile, window: Window | None, run: Sequence[RunFile]) -> bool | None:
    """Whether a file was recorded during a window on our clock. None when that cannot be told."""
    if window is None or window.clock not in ("utc", "local"):
        return None
    alignment = align(file, window, run)
    return None if alignment is None else alignment.shared_s > 0

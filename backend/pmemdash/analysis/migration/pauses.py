"""A guest's clock stops at switch-over, so its own logs show no gap. This puts the pause back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import numpy as np

from pmemdash.analysis.migration.joining import Joined, figure
from pmemdash.analysis.naming import show_quantity
from pmemdash.formats.alignment import RunFile
from pmemdash.formats.clocks import UTC_OFFSET_FACT
from pmemdash.metrics.migrations import Migration
from pmemdash.metrics.records import Clock, Finding, Floats, TimeAxis

Reading = Mapping[str, Any]  # one of RunTarget.clock_offsets


@dataclass(frozen=True, slots=True)
class Pause:
    at: float  # on the clock that kept running
    length_s: float


@dataclass(frozen=True, slots=True)
class Guest:
    """The target that a launch moved."""

    name: str
    readings: Sequence[Reading]

    def offset_s(self, first_stepped: int) -> float:
        """Its clock's offset before the migration with this number."""
        earlier = []
        for reading in self.readings:
            number = reading.get("migration") or 0
            if (number, reading.get("side") == "after") > (first_stepped, False):
                break
            earlier.append(reading["offset_s"])
            if number == first_stepped:
                break
        return fmean(earlier) if earlier else 0.0


def _pause(joined: Joined, length_s: float, why: str) -> Pause | None:
    migration = joined.migration
    at = next((phase.start for phase in migration.phases if phase.name == "switch_over"), None)
    if at is None and migration.end is not None:
        at = migration.end - length_s
        why += " No file says when the switch-over began, so it is put at the end."
    if at is None:
        return None
    message = f"A pause of {show_quantity(length_s, 's')} at the switch-over counts as no throughput. {why}"
    joined.findings.append(Finding("pause_added", "info", message))
    return Pause(at, length_s)


def assumed_pause(joined: Joined, why: str) -> Pause | None:
    """As long as the downtime, where nothing measured the guest's clock."""
    if downtime := figure(joined.migration, "migration_downtime"):
        return _pause(joined, downtime, why)
    if downtime is None and joined.migration.outcome in ("completed", "unknown"):
        message = f"No file gives the downtime, so any pause that the guest's clock hid is missing. {why}"
        joined.findings.append(Finding("pause_unknown", "warning", message))
    return None


def measured_pause(joined: Joined, guest: Guest) -> Pause | None:
    if (change := _change(joined.migration, guest)) is None:
        return assumed_pause(joined, "The guest's clock was not read on both sides of the migration.")
    lost_s, error_s = change
    downtime = figure(joined.migration, "migration_downtime")
    measured = f"{show_quantity(abs(lost_s), 's')} ± {show_quantity(error_s, 's')}"
    if downtime and abs(lost_s - downtime) <= error_s:
        direction = "lost" if lost_s >= 0 else "gained"
        return _pause(joined, downtime, f"That is the downtime, and the guest's clock {direction} {measured}.")
    if lost_s > error_s:
        return _pause(joined, lost_s, f"The guest's clock lost {measured}.")
    if lost_s < -error_s:
        message = f"The guest's clock gained {measured}, so something set it. Later samples may be off by as much."
        joined.findings.append(Finding("clock_set", "warning", message))
    else:
        message = f"The guest's clock kept time, to within {show_quantity(error_s, 's')}, so no pause was added."
        joined.findings.append(Finding("clock_kept_time", "info", message))
    return None


def _change(migration: Migration, guest: Guest) -> tuple[float, float] | None:
    """How much the guest's clock lost, and the error of that."""
    own = {one.get("side"): one for one in guest.readings if one.get("migration", 0) == migration.number}
    if not {"before", "after"} <= own.keys():
        return None
    before, after = (own[side].get("measured_s", own[side]["offset_s"]) for side in ("before", "after"))
    return before - after, own["before"]["error_s"] + own["after"]["error_s"]


def stepped(times: Floats, pauses: Sequence[Pause], ahead_s: float = 0) -> Floats:
    """`ahead_s` is how far the clock of `times` was ahead before the first pause. It stays as far ahead."""
    for pause in pauses:
        times = np.where(times > pause.at + ahead_s, times + pause.length_s, times)
    return times


def with_pauses(times: Floats, values: Floats, pauses: Sequence[Pause], idle: float) -> tuple[Floats, Floats]:
    """Each pause cuts the sample that it fell in, and stands between the halves as a sample of `idle`."""
    for pause in pauses:
        cut = int(np.searchsorted(times, pause.at, side="right"))
        is_inside = 0 < cut < len(times)
        is_on_edge = is_inside and times[cut - 1] == pause.at
        times = stepped(times, [pause])
        if is_inside:
            added = slice(int(is_on_edge), None)
            times = np.insert(times, cut, [pause.at, pause.at + pause.length_s][added])
            values = np.insert(values, cut, [values[cut], idle][added])
    return times, values


def step_file(file: RunFile, pauses: Sequence[Pause]) -> RunFile:
    """The file as a clock that never stopped would have stamped it."""
    parsed = file.parsed
    zones = {"utc": 0.0} | ({"local": float(parsed.facts[UTC_OFFSET_FACT])} if UTC_OFFSET_FACT in parsed.facts else {})

    def all_of(times: Floats, clock: Clock) -> Floats:
        return stepped(times, pauses, file.clock_offset_s + zones[clock]) if clock in zones else times

    def one(moment: float, clock: Clock) -> float:
        return float(all_of(np.array([moment]), clock)[0])

    axes = {
        axis: TimeAxis(all_of(axis.seconds, axis.clock), axis.clock, axis.start and one(axis.start, axis.clock))
        for axis in {series.axis for series in parsed.series}
    }
    results = [
        replace(result, window=replace(span, start=one(span.start, span.clock), end=one(span.end, span.clock)))
        if (span := result.window)
        else result
        for result in parsed.results
    ]
    events = [
        replace(event, start=one(event.start, event.clock), end=event.end and one(event.end, event.clock))
        for event in parsed.events
    ]
    series = [replace(own, axis=axes[own.axis]) for own in parsed.series]
    return replace(file, parsed=replace(parsed, series=series, results=results, events=events))

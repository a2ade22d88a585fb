"""One vMotion, from the log lines that concern it."""

import re
from dataclasses import dataclass, field

import numpy as np

from pmemdash.formats.migrations.answers import plain
from pmemdash.formats.migrations.stamps import Stamp
from pmemdash.metrics.migrations import Migration, Sourced
from pmemdash.metrics.records import Clock, Event, Series, TimeAxis

_MEGABYTE = 1e6  # the logs do not say whether they mean 2**20
_PAGE_BYTES = 4096
_RATES = {
    "pre_copy_rate": "pre-copy bandwidth",
    "pre_copy_receive_rate": "pre-copy bandwidth",
    "final_send_rate": "bandwidth of the last pages",
    "page_in_rate": "page-in bandwidth",
}
_DETAILS = {
    "pages_left": ("pages_left", 1),
    "goal": ("switch_over_goal_s", 1),
    "stun": ("stun_s", 1e-6),
    "pre_copy_stun": ("pre_copy_stun_s", 1e-6),
    "pre_copy_receive_rate": ("pre_copy_bytes_per_s", _MEGABYTE),
    "pre_copy_rate": ("pre_copy_bytes_per_s", _MEGABYTE),
    "final_send_rate": ("final_send_bytes_per_s", _MEGABYTE),
    "page_in_rate": ("page_in_bytes_per_s", _MEGABYTE),
}
_CLOCKS: tuple[Clock, ...] = ("utc", "local", "elapsed")


@dataclass(frozen=True, slots=True)
class Mark:
    kind: str
    value: str
    line: int
    stamp: Stamp | None


@dataclass(slots=True)
class Trail:
    id: str
    marks: list[Mark] = field(default_factory=list)
    sides: set[str] = field(default_factory=set)
    source: str | None = None
    destination: str | None = None

    def last(self, kind: str) -> Mark | None:
        return next((mark for mark in reversed(self.marks) if mark.kind == kind), None)

    @property
    def stays_on_host(self) -> bool:
        """As Storage vMotion and hot-add do."""
        return self.last("storage") is not None or (self.source is not None and self.source == self.destination)


def to_migration(trail: Trail, file: str) -> Migration:
    migration = Migration(trail.id, "vsphere", joins_by_id=True, source=trail.source, destination=trail.destination)
    _add_outcome(migration, trail)
    _add_figures(migration, trail, file)
    _add_details(migration, trail)
    stamped = [(mark.stamp, mark) for mark in trail.marks if mark.stamp]
    migration.clock = min((stamp.clock for stamp, _ in stamped), key=_CLOCKS.index, default="elapsed")
    timed = [(stamp.seconds, mark) for stamp, mark in stamped if stamp.clock == migration.clock]
    timed.sort(key=lambda pair: pair[0])
    if timed:
        zero = timed[0][0] if migration.clock == "elapsed" else 0
        timed = [(at - zero, mark) for at, mark in timed]
        _add_times(migration, timed, file)
        _add_progress(migration, timed)
    return migration


def _add_outcome(migration: Migration, trail: Trail) -> None:
    failures = [mark.value for kind in ("failure", "failed") for mark in trail.marks if mark.kind == kind]
    if failures:
        migration.failure = failures[0].rstrip(". ") or None
        migration.outcome = "aborted" if re.search(r"(?i)cancel", failures[0]) else "failed"
    elif any(map(trail.last, ("done", "resumed", "downtime"))) or (trail.last("restoring") and trail.last("stun")):
        migration.outcome = "completed"


def _add_figures(migration: Migration, trail: Trail, file: str) -> None:
    # A result that was never filled in has the value 0.
    if (mark := trail.last("downtime")) and int(mark.value) and migration.outcome == "completed":
        origin = f"vpxa's downtime in {file}, line {mark.line}"
        migration.figures["migration_downtime"] = Sourced(int(mark.value) / 1e6, origin)
    if mark := next(filter(None, map(trail.last, _RATES)), None):
        origin = f"vmkernel's {_RATES[mark.kind]} in {file}, line {mark.line}"
        migration.figures["migration_bandwidth"] = Sourced(float(mark.value) * _MEGABYTE, origin, approximate=True)


def _add_details(migration: Migration, trail: Trail) -> None:
    if trail.sides:
        migration.details["side"] = "both" if len(trail.sides) > 1 else next(iter(trail.sides))
    for kind, (key, scale) in _DETAILS.items():
        if mark := trail.last(kind):
            migration.details[key] = plain(float(mark.value) * scale)
    if steps := [" to ".join(re.findall(r"\d+", mark.value)) for mark in trail.marks if mark.kind == "transition"]:
        migration.details["state_transitions"] = ", ".join(steps)


def _add_times(migration: Migration, timed: list[tuple[float, Mark]], file: str) -> None:
    def of(*kinds: str) -> list[tuple[float, Mark]]:
        return [(at, mark) for at, mark in timed if mark.kind in kinds]

    def first(*kinds: str) -> float | None:
        return next((at for kind in kinds for at, _ in of(kind)), None)

    if migration.outcome in ("failed", "aborted"):
        ends = of("failure", "failed")[:1]
    else:  # vpxa writes the downtime a little after the end
        ends = of("done", "resumed", "finished", "stun") or of("downtime")
    migration.first_seen, migration.start = timed[0][0], first("start")
    migration.end = ends[-1][0] if ends else None
    start, end = migration.start, migration.end
    if start is not None and end is not None and end > start and migration.outcome == "completed":
        origin = f"the times in {file}, lines {of('start')[0][1].line} and {ends[-1][1].line}"
        migration.figures["migration_duration"] = Sourced(round(end - start, 6), origin, approximate=True)

    paused, resumed = first("stun_begins", "pre_copy_ends"), first("stun", "resumed", "done", "failure", "finished")
    if downtime := migration.figures.get("migration_downtime"):
        if paused is not None:
            resumed = paused + downtime.value
        elif (resumed := first("stun", "resumed")) is not None:
            paused = resumed - downtime.value
    elif paused is None and (stuns := of("stun")):
        paused = stuns[0][0] - int(stuns[0][1].value) / 1e6
    copying = first("pre_copy_begins")
    copied = paused if paused is not None else first("pre_copy_receive_rate", "failure")
    spans = (
        ("set_up", start, copying),
        ("pre_copy", start if copying is None else copying, copied),
        ("switch_over", paused, resumed),
    )
    migration.phases = [
        Event(name, at, to, migration.clock) for name, at, to in spans if at is not None and to is not None and to > at
    ]


def _add_progress(migration: Migration, timed: list[tuple[float, Mark]]) -> None:
    for metric, kinds, scale in (
        ("migration_remaining", ("pages_left",), _PAGE_BYTES),
        ("migration_transfer_rate", tuple(_RATES), _MEGABYTE),
    ):
        if points := {at: float(mark.value) * scale for at, mark in timed if mark.kind in kinds}:
            axis = TimeAxis(np.array([*points]), migration.clock)
            migration.progress.append(Series(metric, axis, np.array([*points.values()]), {"source": "migration"}))

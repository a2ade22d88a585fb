"""A live migration, in the same words for vMotion and QEMU, and its metrics. What has no source is left out."""

from dataclasses import dataclass, field
from typing import Literal

from pmemdash.metrics.records import Clock, Event, Series

Outcome = Literal["running", "completed", "failed", "aborted", "unknown"]


@dataclass(frozen=True, slots=True)
class Sourced:
    """A figure in its metric's base unit, and where it came from."""

    value: float
    origin: str  # for people: "libvirt's downtime", "vpxa.log, line 12"
    approximate: bool = False


@dataclass(slots=True)
class Migration:
    """All that one file says about one migration. Times are seconds on `clock`."""

    id: str  # the hypervisor's own where it has one, else its place in the file
    hypervisor: Literal["vsphere", "qemu"] | None = None
    joins_by_id: bool = False  # other files that give this id mean the same migration
    outcome: Outcome = "unknown"
    failure: str | None = None
    vm: str | None = None
    source: str | None = None
    destination: str | None = None
    clock: Clock = "utc"
    start: float | None = None
    end: float | None = None
    first_seen: float | None = None  # its earliest line, to tell it from others when its start is unknown
    figures: dict[str, Sourced] = field(default_factory=dict)  # by metric
    # Named set_up, disk_copy, pre_copy (one for each pass), switch_over and post_copy.
    phases: list[Event] = field(default_factory=list)
    progress: list[Series] = field(default_factory=list)
    details: dict[str, str] = field(default_factory=dict)  # facts that are no figure, such as the switch-over goal
    steady_since: float | None = None  # from a journal: since when the load had been undisturbed
    number: int | None = None  # from a journal: its place among the run's migrations, from 1

"""What is told of migrations. The API sends these records as they are, so their names are public."""

from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID

from pmemdash.analysis.described import Document
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.migrations import Outcome
from pmemdash.metrics.records import Bound, Clock, Finding

PanelKind = Literal["throughput", "latency", "remaining", "rates", "throttle", "progress", "cpu"]


@dataclass
class MigrationFigure(Document):
    metric: str
    title: str
    unit: str
    value: float | None = None
    """Null when it is unknown."""
    bound: Bound | None = None
    """upper: the truth is below the value."""
    approximate: bool = False
    origin: str | None = None
    """Where the value came from, for people."""
    artifact: str | None = None
    """The name of the file that it came from."""
    artifact_id: UUID | None = None


@dataclass
class Phase(Document):
    name: str
    """set_up, disk_copy, pre_copy (one for each pass), switch_over, post_copy or recovery; migration when no file
    tells its phases apart."""
    title: str
    start: float
    """Seconds since the migration's start."""
    end: float | None
    """Null for a moment."""


@dataclass
class MigrationReport(Document):
    """One migration, from all the files that tell of it."""

    id: str
    """Unique within its run. `typed` is the one whose start and end were typed in with no log."""
    outcome: Outcome
    counts: bool = False
    """Whether its figures are measurements."""
    why_not: str | None = None
    trial: str | None = None
    """The key of the trial that has them."""
    hypervisor: Literal["vsphere", "qemu"] | None = None
    failure: str | None = None
    vm: str | None = None
    source: str | None = None
    destination: str | None = None
    clock: Clock = "utc"
    start: float | None = None
    """Seconds on `clock`, with the offset that was entered."""
    end: float | None = None
    first_seen: float | None = None
    """Its earliest line, where its start is unknown."""
    files: list[str] = field(default_factory=list)
    figures: list[MigrationFigure] = field(default_factory=list)
    """Always the same metrics in the same order. The first five: RAM, PMEM and disk moved, downtime, duration."""
    phases: list[Phase] = field(default_factory=list)
    details: dict[str, str] = field(default_factory=dict)
    throughput: str | None = None
    """The series that it was lined up with, for people. Null when there is none."""
    guest_clock: bool | None = None
    """Whether that series was taken to be logged in the guest, whose clock stops at switch-over."""
    findings: list[Finding] = field(default_factory=list)
    """How its clocks were lined up, and what is in doubt."""

    def value_of(self, metric: str) -> float | None:
        return next((figure.value for figure in self.figures if figure.metric == metric), None)


@dataclass
class MigrationChoice(Document):
    key: str
    """For the figure's `picks`."""
    run_id: UUID
    run_number: int
    id: str
    outcome: Outcome
    duration_s: float | None


@dataclass
class TimelineSide(Document):
    """One real migration, standing for those of its side and case."""

    name: str
    labels: Labels
    is_baseline: bool
    key: str
    run_id: UUID
    run_number: int
    migration: MigrationReport
    choices: list[MigrationChoice]
    """All that it could be, itself among them."""


@dataclass
class Trace(Document):
    side: int
    """Its place in `sides`."""
    name: str
    """What it is, without its side: "IOPS", "Dirty rate", "CPU busy, esx-1"."""
    metric: str
    x: list[float]
    """Seconds since the migration's start. Each value holds for the interval that ends there."""
    y: list[float | None]
    downsampled: bool = False


@dataclass
class Panel(Document):
    kind: PanelKind
    title: str
    unit: str
    """Empty for normalised throughput."""
    traces: list[Trace]


@dataclass
class TimelineData(Document):
    sides: list[TimelineSide]
    panels: list[Panel]
    """Only those with a source, from top to bottom."""
    start: float
    """The whole axis, whatever the zoom."""
    end: float
    rest: float | None = None
    """The baseline's throughput before its migration. Set when throughput is drawn over it."""
    live: bool = False
    """A run is still going: ask again. Before its first migration, x counts back from its latest sample."""

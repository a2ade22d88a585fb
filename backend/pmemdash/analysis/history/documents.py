"""What a history shows. The API sends these records as they are, so their names are public."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from pmemdash.analysis.described import Document
from pmemdash.analysis.documents import Side
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Bound, Finding


@dataclass
class NativeRatio(Document):
    """A virtual point against the native one, of the same case and machine, that is nearest in time."""

    ratio: float | None
    low: float | None
    """The lower limit of the ratio's 95% interval."""
    high: float | None
    bound: Bound | None
    reason: str | None
    """Why the ratio or its interval is null."""
    native_case_id: UUID
    native_value: float
    native_at: datetime
    age_s: float
    """How long before this point the native one was measured. Negative when it came later."""


@dataclass
class NoiseBand(Document):
    """The level around a point, and where noise alone puts nearly all values."""

    level: float
    low: float
    high: float


@dataclass
class HistoryPoint(Document):
    """The trials of one batch that were measured together."""

    at: datetime
    batch: UUID
    study: str
    value: float
    """The mean of its trials, in the metric's base unit."""
    bound: Bound | None
    """A bound is shown, and takes no part in the band or in finding changes."""
    in_progress: bool
    """Its batch goes on, so it takes no part in them yet."""
    side: Side
    warnings: list[Finding]
    environment: dict[str, str]
    """What its trials ran on."""
    band: NoiseBand | None = None
    native: NativeRatio | None = None


@dataclass
class EnvironmentMark(Document):
    """The first point with another hypervisor build, kernel or BIOS."""

    at: datetime
    key: str
    before: str
    after: str
    sentence: str


@dataclass
class HistoryLine(Document):
    """Within one case and metric, figures of different tools or subjects are never joined."""

    source: str
    part: Labels
    """Such as `operation=set`, or a direction whose figures cannot be combined. Mostly empty."""
    name: str
    point_count: int

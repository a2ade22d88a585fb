import re
import uuid
from datetime import UTC, datetime
from typing import Annotated, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from pmemdash.analysis.migration.documents import MigrationReport
from pmemdash.core.schemas import Input, LabelsIn, Line, Output, examples
from pmemdash.formats.base import Hints, LabelValue
from pmemdash.metrics.metric import Better
from pmemdash.metrics.records import Bound, Clock, Event, Finding, Layer, Window

_DURATION = r"(\d{1,9}(?:\.\d+)?)([smh]?)"


class WindowIn(Input):
    """The span to average collector files over."""

    start: float = Field(ge=0, le=1e11)
    end: float = Field(ge=0, le=1e11)
    clock: Clock = Field("elapsed", description="elapsed: seconds from the start of each file. utc: Unix time.")

    @model_validator(mode="after")
    def _forwards(self) -> Self:
        if self.end <= self.start:
            raise ValueError("a window must end after it starts")
        return self

    @classmethod
    def from_text(cls, text: str) -> Self:
        """`300..2100`, `5m..35m`, or two ISO times. Raises ValueError."""
        if match := re.fullmatch(rf"{_DURATION}\s*(?:\.\.|-|:)\s*{_DURATION}", text.strip()):
            scale = {"": 1, "s": 1, "m": 60, "h": 3600}
            return cls(start=float(match[1]) * scale[match[2]], end=float(match[3]) * scale[match[4]])
        try:
            start, end = (datetime.fromisoformat(part.strip()) for part in text.split(".."))
        except ValueError:
            raise ValueError(
                f"{text!r} is not a window: write START..END, as in 300..2100, 5m..35m or two ISO times"
            ) from None
        if (start.tzinfo is None) != (end.tzinfo is None):
            raise ValueError("give a zone for both ends of the window, or for neither")
        first, last = (moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() for moment in (start, end))
        return cls(start=first, end=last, clock="utc" if start.tzinfo else "local")


class RoleRule(Input):
    device: Line = Field(description="A glob, such as nvme0* or `1 D:`.")
    role: Annotated[Line, AfterValidator(str.lower)] = Field(description="data, log, log-buffer, or any other word.")

    @classmethod
    def from_texts(cls, pairs: list[str]) -> list[Self]:
        """Raises ValueError."""
        if bad := [pair for pair in pairs if "=" not in pair]:
            raise ValueError(f"{bad[0]!r} is not of the form DEVICE_GLOB=ROLE")
        return [cls(device=device, role=role) for device, _, role in (pair.rpartition("=") for pair in pairs)]


class MetricOut(Output):
    name: str
    title: str
    unit: str
    better: Better


class MeasurementOut(Output):
    metric: str
    unit: str
    value: float
    bound: Bound | None = Field(description="upper: the truth is below the value.")
    approximate: bool
    layer: Layer = Field(description="Only `whole` rows add up: the others repeat them.")
    labels: dict[str, str] = Field(description="Its trial's labels, then its own.")
    trial: str = Field(description="The trial's key.")
    artifact_id: uuid.UUID | None = None


class SeriesOut(Output):
    id: int | None = Field(None, description="For GET /series. Parsing again gives new ids.")
    metric: str
    unit: str
    layer: Layer
    labels: dict[str, str]
    clock: Clock
    count: int
    mean: float | None = Field(description="Of all samples, warm-up included.")
    min: float | None
    max: float | None
    artifact_id: uuid.UUID | None = None


class SeriesData(SeriesOut):
    start: float | None = Field(description="The time of the whole series' first sample.")
    end: float | None
    times: list[float] = Field(description="Seconds on the series' clock, at the end of each interval.")
    values: list[float | None]
    downsampled: bool = Field(description="Samples were left out. The highest and the lowest are always kept.")


class Headline(Output):
    metric: str
    title: str
    unit: str
    value: float
    bound: Bound | None


class _Trial(Output):
    key: str
    labels: dict[str, str]
    window: Window | None
    measured_at: datetime | None
    findings: list[Finding]
    invalid_reason: str | None = Field(description="Set when the tool failed. Such a trial is in no comparison.")


class TrialReport(_Trial):
    headline: Headline | None = Field(description="Its main figure, with all parts combined.")


class TrialOut(_Trial):
    id: uuid.UUID
    user_labels: dict[str, str]
    user_window: Window | None
    excluded_reason: str | None


class TrialPatch(Input):
    """Only the fields that are sent change. Null clears one."""

    labels: LabelsIn | None = Field(None, description="Replaces the labels that people gave this trial.")
    window: WindowIn | None = None
    excluded_reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)] | None = (
        Field(None, description="Keeps the trial out of comparisons, where the reason stays visible.")
    )

    model_config = examples({"excluded_reason": "A backup ran at the same time."})


class ArtifactOut(Output):
    id: uuid.UUID
    name: str
    target: str | None
    size_bytes: int
    sha256: str
    purpose: str = Field(description="`result` files are parsed; a `record`, such as a job file, is only kept.")
    redacted: bool
    format: str | None
    parser_version: int | None
    hints: Hints
    facts: dict[str, str]
    warnings: list[str]
    error: str | None


class ArtifactPatch(Input):
    hints: Hints

    model_config = examples({"hints": {"zone": "Europe/Berlin"}})


class Figures(Output):
    """What a file or a run holds. `pmemdash parse` and `pmemdash show` share these fields."""

    format: str | None
    warnings: list[str] = []
    error: str | None = None
    measurements: list[MeasurementOut] = []
    series: list[SeriesOut] = []
    events: list[Event] = []
    migrations: list[MigrationReport] = Field([], description="Every one that its files hold.")
    metrics: dict[str, MetricOut] = Field({}, description="The definition of each catalogue metric named here.")


class FileReport(Figures):
    name: str
    sha256: str | None = None
    facts: dict[str, str] = {}
    trials: list[TrialReport] = []
    label_values: list[LabelValue] = []

"""The JSON documents in a bundle.

Every later release must read them. A new field needs a default and a higher VERSION, so that an older release refuses
the bundle and does not drop the field. A field that has a column's name is copied to and from that column.
"""

import uuid
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AwareDatetime, Field, StringConstraints, TypeAdapter

from pmemdash.core.database import Json
from pmemdash.core.schemas import Failure, Input, Line, Name
from pmemdash.figures.schemas import FigureSpec
from pmemdash.formats.base import Hints
from pmemdash.hosts.inventory import HostEnvironment
from pmemdash.metrics.records import Finding, Window
from pmemdash.results.schemas import RoleRule
from pmemdash.runs.migration_schemas import Itinerary
from pmemdash.runs.schemas import ClockOffset
from pmemdash.timelines.schemas import MigrationChoices
from pmemdash.workloads.custom_definition import CommandDefinition
from pmemdash.workloads.facts import DatabaseUse, TargetFacts, VolumeUse

FORMAT = "pmemdash-bundle"
VERSION = 1
MANIFEST = "manifest.json"
STUDY = "study.json"

Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
Number = Annotated[int, Field(ge=1, lt=2**63)]
Texts = dict[str, str]


def _like(kind: Any) -> AfterValidator:
    """It is stored as it came, and checked as the pages will read it."""
    adapter = TypeAdapter(kind)

    def check(value: Json) -> Json:
        adapter.validate_python(value)
        if unknown := value.keys() - getattr(kind, "__dataclass_fields__", value):
            raise ValueError(f"{min(unknown)} is not one of its fields")
        return value

    return AfterValidator(check)


StoredWindow = Annotated[Json, _like(Window)]


class Manifest(Input):
    format: Literal["pmemdash-bundle"]
    version: Number
    written_by: str
    written_at: AwareDatetime
    sha256: dict[str, Sha256] = Field(description="Of every other member, by path.")


class CommentRecord(Input):
    author: str | None
    text: str
    created_at: AwareDatetime
    edited_at: AwareDatetime | None


class AcknowledgementRecord(Input):
    code: str
    message: str
    reason: str
    by: str
    at: AwareDatetime


class FileRecord(Input):
    path: str
    name: str
    target: str | None
    purpose: Literal["result", "record"]
    redacted: bool
    hints: Annotated[Json, _like(Hints)]
    created_at: AwareDatetime


class TrialRecord(Input):
    """Only what people entered. The rest is parsed again."""

    key: str
    user_labels: Texts
    user_window: StoredWindow | None
    excluded_reason: str | None


class TargetRecord(Input):
    machine: Line
    name: str
    part: Literal["server", "client", "neighbour", "idle"]
    serves: str | None
    load: Json | None
    database: Annotated[Json, _like(DatabaseUse)] | None
    address: str | None
    settled: Json
    volumes: dict[str, Annotated[Json, _like(VolumeUse)]]
    environment: Annotated[Json, _like(TargetFacts)] | None
    host_environment: Annotated[Json, _like(HostEnvironment)] | None
    clock_offsets: list[Annotated[Json, _like(ClockOffset)]]
    host_clock_offsets: dict[str, list[Annotated[Json, _like(ClockOffset)]]]


class LogRecord(Input):
    at: AwareDatetime
    kind: Literal["note", "output", "error"]
    text: str


class RunRecord(Input):
    id: uuid.UUID
    number: Number
    batch: uuid.UUID
    kind: Literal["launch", "upload"]
    title: str
    workload: str | None
    definition: Annotated[Json, _like(CommandDefinition)] | None
    author: str | None
    requested_params: Json
    user_labels: Texts
    roles: list[Annotated[Json, _like(RoleRule)]]
    user_window: StoredWindow | None
    user_measured_at: AwareDatetime | None
    migration: Annotated[Json, _like(Itinerary)] | None
    user_migration: Annotated[Json, _like(MigrationChoices)] | None
    params: Json
    launch_labels: Texts
    case_keys: list[str]
    launch_findings: list[Annotated[Json, _like(Finding)]]
    outcome: Literal["succeeded", "failed", "cancelled"] | None
    failure: Annotated[Json, _like(Failure)] | None
    created_at: AwareDatetime
    started_at: AwareDatetime | None
    finished_at: AwareDatetime | None
    targets: list[TargetRecord]
    files: list[FileRecord]
    trials: list[TrialRecord]
    log: list[LogRecord]
    acknowledgements: list[AcknowledgementRecord]
    comments: list[CommentRecord]


class FigureRecord(Input):
    title: Line
    caption: str
    spec: Annotated[Json, _like(FigureSpec)]
    plan_key: str | None
    published: list[str]
    created_at: AwareDatetime
    comments: list[CommentRecord]


class PlanRecord(Input):
    text: str
    built_in: str | None
    scale: str
    updated_at: AwareDatetime


class ExecutionRecord(Input):
    """Comparisons judge sides differently when one execution made both."""

    id: uuid.UUID
    title: str
    text: str
    built_in: str | None
    bindings: Texts
    scale: str
    seed: int
    status: Literal["finished", "cancelled"]
    created_at: AwareDatetime
    finished_at: AwareDatetime


class StudyRecord(Input):
    name: Name
    notes: str
    created_at: AwareDatetime
    runs: list[str] = Field(description="The paths of their documents, the oldest first.")
    figures: list[FigureRecord]
    plan: PlanRecord | None
    executions: list[ExecutionRecord]
    acknowledgements: list[AcknowledgementRecord]
    left_out: list[str] = Field(description="What the study had and the bundle lacks, in sentences.")

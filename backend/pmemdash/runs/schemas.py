import uuid
from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from pmemdash.core.schemas import Failure, Input, LabelsIn, Line, Moment, Output, examples
from pmemdash.hosts.inventory import HostEnvironment
from pmemdash.metrics.records import Finding, Window
from pmemdash.results.schemas import ArtifactOut, Figures, Headline, RoleRule, TrialOut, WindowIn
from pmemdash.runs.migration_schemas import LaunchMigrationOut
from pmemdash.runs.steps import Status
from pmemdash.timelines.schemas import MigrationChoices
from pmemdash.workloads.facts import DatabaseUse, TargetFacts, VolumeUse

RunKind = Literal["launch", "upload"]


class StudyRef(Output):
    id: uuid.UUID
    name: str


class RunSummary(Output):
    id: uuid.UUID
    number: int = Field(description="Short, and accepted wherever the id is.")
    title: str
    kind: RunKind
    workload: str | None
    study: StudyRef
    batch: uuid.UUID
    status: Status
    step: str | None = Field(description="Detail of the status, for people. Null when nothing is left to do.")
    waiting_for: str | None
    cancel_requested: bool
    parsing_again: bool = Field(description="It is finished, and its figures are about to be replaced.")
    expected_end: datetime | None = Field(description="Of the benchmark, while it runs.")
    expected_s: float | None = Field(description="The length of the benchmark, while it runs.")
    failure: Failure | None
    findings: list[Finding]
    labels: dict[str, str] = Field(description="Those that all its trials share.")
    headline: Headline | None
    trial_count: int
    created_by: str | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    measured_at: datetime | None = Field(description="Null when no file gives a date.")


class ClockOffset(Output):
    at: datetime
    offset_s: float = Field(description="The target's clock minus the database's.")
    error_s: float
    measured_s: float | None = Field(None, description="The offset as measured, even inside its own error.")
    migration: int | None = Field(None, description="The number of the migration that it was read for.")
    side: Literal["before", "after"] | None = None


class RunTargetOut(Output):
    name: str
    part: str = Field(description="server, client, neighbour or idle.")
    serves: str | None = Field(None, description="A client's server.")
    address: str | None = Field(None, description="At which a server's client reached it.")
    load: dict[str, Any] | None = Field(None, description="A neighbour's workload and parameters.")
    database: DatabaseUse | None = None
    volumes: dict[str, VolumeUse]
    environment: TargetFacts | None
    host_environment: HostEnvironment | None
    clock_offsets: list[ClockOffset]


class RunDetail(RunSummary, Figures):
    params: dict[str, Any]
    user_labels: dict[str, str]
    roles: list[RoleRule]
    window: Window | None = Field(description="As someone entered it, for all its trials.")
    user_migration: MigrationChoices | None
    migration: LaunchMigrationOut | None = Field(None, description="What its launch asked for.")
    targets: list[RunTargetOut]
    trials: list[TrialOut]
    artifacts: list[ArtifactOut]


class BatchOut(Output):
    batch: uuid.UUID
    study: StudyRef
    runs: list[RunSummary]


class RunPatch(Input):
    """Only the fields that are sent change."""

    labels: LabelsIn | None = Field(None, description="Replaces the labels that people gave this run.")
    roles: list[RoleRule] | None = Field(None, max_length=200, description="The first that matches a device wins.")
    window: WindowIn | None = Field(None, description="Null goes back to what the files say.")
    measured_at: Moment | None = Field(None, description="For files that give no date, or another day.")
    migration: MigrationChoices | None = Field(None, description="Replaces all such choices. Null clears them.")

    model_config = examples({"labels": {"platform": "esxi", "storage": "nvme"}})


class ParseAgainIn(Input):
    study: Line | None = Field(None, description="A name or an id. Every study unless given.")
    only_outdated: bool = Field(False, description="Only runs with a file that an older parser read, or none could.")

    model_config = examples({"study": "nightly", "only_outdated": True})


class ParseAgainOut(Output):
    run_count: int


class LogEntryOut(Output):
    id: int
    at: datetime
    kind: Literal["note", "output", "error"]
    text: str


class FacetValue(Output):
    value: str
    runs: int


class LabelFacet(Output):
    key: str
    values: list[FacetValue]

import uuid
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field

from pmemdash.core.schemas import Failure, Input, LabelsIn, Line, Moment, Name, Output, examples
from pmemdash.hosts.inventory import HostEnvironment
from pmemdash.hosts.login_schemas import Address
from pmemdash.metrics.records import Finding, Window
from pmemdash.results.schemas import ArtifactOut, Figures, Headline, RoleRule, TrialOut, WindowIn
from pmemdash.runs.migration_schemas import LaunchMigrationIn, LaunchMigrationOut
from pmemdash.runs.steps import Status
from pmemdash.timelines.schemas import MigrationChoices
from pmemdash.workloads.base import ACCEPTS_TIME_SUFFIX
from pmemdash.workloads.facts import DatabaseUse, TargetFacts, VolumeUse

RunKind = Literal["launch", "upload"]
QueueTimeout = Annotated[
    int | None,
    Field(ge=1, le=30 * 86400, description="A run that waits longer in the queue fails. Its own batch does not count."),
    ACCEPTS_TIME_SUFFIX,
]


class WorkloadOut(Output):
    name: str
    title: str
    description: str
    volume_roles: list[str] = Field(description="A role that a launch leaves out shares the volume of the first.")
    takes_client: bool = Field(False, description="Its load may come from another target.")
    databases: list[str] = Field([], description="The kinds of existing database that it can use.")
    custom: bool = Field(False, description="It is a command that an admin defined.")
    params_schema: dict[str, Any] = Field(description="JSON Schema. A null default depends on the volume.")


Params = dict[Line, str | int | float | bool | None]


class _Place(Input):
    target: Line = Field(description="A name or an id.", examples=["local"])
    volumes: dict[Line, Line] = Field({}, description="A volume's name for each role. Else the target's default.")


class ServerIn(_Place):
    client: Line | None = Field(None, description="The target that the load comes from. Else the target itself.")
    address: Address | None = Field(None, description="At which the client reaches the target. Else its SSH address.")
    database: Line | None = Field(None, description="An existing database of the target. Else a private one.")


class NeighbourIn(_Place):
    workload: Line
    params: Params = {}


class PreviewIn(ServerIn):
    workload: Line = Field(examples=["fio"])
    params: Params = Field({}, examples=[{"rw": "randread", "runtime": 10}])
    together: list[ServerIn] = Field([], max_length=63, description="More targets that run it at the same time.")
    neighbours: list[NeighbourIn] = Field([], max_length=64, description="Loads that run beside it, and do not count.")
    powered_on: list[Line] = Field([], max_length=64, description="More VMs that are on, and idle, while it runs.")
    labels: LabelsIn = {}
    repeat: int = Field(1, ge=1, le=100, description="How many runs.")
    migration: LaunchMigrationIn | None = Field(None, description="Moves the target's VM while the workload runs.")

    model_config = examples({"workload": "fio", "target": "local", "params": {"rw": "randread", "runtime": 10}})


class LaunchIn(PreviewIn):
    study: Name = Field(description="A name or an id. A new name creates the study.")
    queue_timeout_s: QueueTimeout = None

    model_config = examples(
        {
            "workload": "fio",
            "target": "local",
            "study": "nightly",
            "repeat": 3,
            "params": {"rw": "randread", "runtime": 10},
        }
    )


class FootprintOut(Output):
    """Something that a run writes or creates."""

    target: str
    what: str
    volume: str | None
    path: str | None
    size_bytes: int | None = Field(description="An estimate.")
    stays: bool = Field(description="It is left in place after the batch has ended.")


class Preview(Output):
    """What a launch would do, going by the host's last check."""

    params: dict[str, Any] = Field(description="With every default filled in.")
    labels: dict[str, str]
    volumes: dict[str, VolumeUse]
    files: dict[str, str] = Field(description="The job files, by name.")
    findings: list[Finding]
    footprint: list[FootprintOut] = []
    data_set: str | None = Field(None, description="Runs of a batch with the same one, on the same volumes, share it.")
    prepare_s: float = Field(0, description="A rough guess at building the files or the data set, once.")
    waiting_for: str | None = Field(None, description="What its first run would have to wait for, if launched now.")
    expected_s: float = Field(description="For all the runs, without preparing their files.")
    migration: LaunchMigrationOut | None = Field(None, description="With every default filled in.")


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

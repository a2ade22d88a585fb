"""What can be launched, a request to launch it, and its preview."""

from typing import Annotated, Any

from pydantic import Field

from pmemdash.core.schemas import Input, LabelsIn, Line, Name, Output, examples
from pmemdash.hosts.login_schemas import Address
from pmemdash.metrics.records import Finding
from pmemdash.runs.migration_schemas import LaunchMigrationIn, LaunchMigrationOut
from pmemdash.workloads.facts import VolumeUse
from pmemdash.workloads.fields import ACCEPTS_TIME_SUFFIX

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

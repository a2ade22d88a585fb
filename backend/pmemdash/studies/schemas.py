import uuid
from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from pmemdash.core.edits import began_from
from pmemdash.core.schemas import Input, Name, Output, examples

Notes = Annotated[str, StringConstraints(max_length=100_000)]


class StudyIn(Input):
    name: Name
    notes: Notes = Field("", description="Markdown.")

    model_config = examples({"name": "nightly", "notes": "fio on every build."})


class StudyPatch(Input):
    """What is left out stays as it is."""

    name: Name | None = None
    notes: Notes | None = Field(None, description="Markdown.")
    previous_name: str | None = began_from("name")
    previous_notes: str | None = began_from("notes")

    model_config = examples({"name": "nightly-nvme"})


class StudyOut(Output):
    id: uuid.UUID
    name: str
    notes: str
    citation: str | None = Field(description="Set on a published study, which is read-only and has no runs.")
    created_at: datetime
    run_count: int
    last_run_at: datetime | None


class Seen(Output):
    value: str
    run_count: int


class SeenMemory(Output):
    memory_bytes: int
    run_count: int


class StudyTestBed(Output):
    """What a study's succeeded runs ran on, the most common first. An upload tells only what its files say."""

    run_count: int = Field(description="The succeeded runs.")
    machines: list[Seen]
    hostnames: list[Seen]
    platforms: list[Seen]
    hypervisors: list[Seen] = Field(description="Each with its version and build.")
    host_hardware: list[Seen] = Field(description="The CPUs and RAM under the guests.")
    vm_shapes: list[Seen] = Field(description="The guests' vCPUs and RAM.")
    migrations: list[Seen] = Field(description="From which host to which.")
    operating_systems: list[Seen]
    kernels: list[Seen]
    cpu_models: list[Seen]
    cpu_counts: list[Seen] = Field(description="The number of logical CPUs.")
    memory: list[SeenMemory] = Field(description="What the targets' kernels leave to use.")
    storage: list[Seen]
    volumes: list[Seen]
    tools: list[Seen] = Field(description="Each with its version.")

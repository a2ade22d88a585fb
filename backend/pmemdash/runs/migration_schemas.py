"""The live migration that a launch can carry."""

import uuid
from typing import Annotated, Literal

from pydantic import Field

from pmemdash.core.schemas import Input, Line, Output
from pmemdash.workloads.fields import ACCEPTS_TIME_SUFFIX, Size

Storage = Literal["auto", "shared", "copy"]
SHORTEST_STEADY_S = 3  # fewer rates than this are no baseline
_DAY_S = 86400
_SLACK_S = 600  # for each move: its checks, its report, and a worker that restarts


class LaunchMigrationIn(Input):
    to: Line = Field(description="The host that the VM moves to, by name or id.")
    after_s: Annotated[int | None, Field(ge=SHORTEST_STEADY_S, le=_DAY_S), ACCEPTS_TIME_SUFFIX] = Field(
        None, description="Seconds of steady load before each move. A third of the runtime unless given, at least 3."
    )
    count: int = Field(1, ge=1, le=20, description="How many moves: there, back, there, and so on.")
    deadline_s: Annotated[int, Field(ge=1, le=_DAY_S), ACCEPTS_TIME_SUFFIX] = Field(
        3600, description="A move that takes longer is aborted."
    )
    recovery_limit_s: Annotated[int, Field(ge=1, le=_DAY_S), ACCEPTS_TIME_SUFFIX] = Field(
        300, description="How long to wait for throughput to recover after a move."
    )
    storage: Storage = Field("auto", description="`auto` copies the disks that the destination cannot reach.")
    datastore: Line | None = Field(None, description="On the destination, for what is copied.")
    bandwidth: Size | None = Field(None, description="KVM only: the most bytes a second.", examples=["100m"])
    auto_converge: bool = Field(False, description="KVM only: slow the guest down until the move can finish.")


class LaunchMigrationOut(Output):
    """As it was launched. A run that finds its VM on `to` moves it back to `source`."""

    source: str
    to: str
    after_s: int
    count: int
    deadline_s: int
    recovery_limit_s: int
    storage: Storage
    datastore: str | None
    bandwidth: str | None
    auto_converge: bool


class Itinerary(LaunchMigrationOut):
    """What Run.migration holds."""

    host_ids: tuple[uuid.UUID, uuid.UUID]  # of `source` and `to`
    machine_ids: tuple[uuid.UUID, uuid.UUID]
    datastore_back: str | None  # where the VM's disks were, if they are sent to a datastore of the user's choice

    @property
    def longest_s(self) -> int:
        """How much longer than asked the workload may have to run."""
        return self.count * (self.after_s + self.deadline_s + self.recovery_limit_s + _SLACK_S)

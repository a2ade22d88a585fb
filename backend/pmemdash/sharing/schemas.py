import uuid
from datetime import datetime
from typing import Literal

from pydantic import AliasPath, Field

from pmemdash.core.schemas import Input, Line, Moment, Output, examples


class ReservationIn(Input):
    starts_at: Moment | None = Field(None, description="Now, unless given. A time with no zone is in UTC.")
    ends_at: Moment
    note: Line | None = Field(None, description="What it is for. Those who wait see it.")

    model_config = examples({"ends_at": "2031-03-14T18:00:00Z", "note": "Trying the new firmware"})


class MaintenanceIn(Input):
    reason: Line
    ends_at: Moment | None = Field(None, description="Without one, it lasts until an admin ends it.")

    model_config = examples({"reason": "Replacing a DIMM"})


class ReservationOut(Output):
    id: uuid.UUID
    kind: Literal["reservation", "maintenance"]
    machine: str = Field(validation_alias=AliasPath("machine", "name"))
    person: str = Field(validation_alias=AliasPath("user", "username"))
    note: str = Field(description="For maintenance, its reason.")
    starts_at: datetime
    ends_at: datetime | None


class QueuedPlan(Output):
    execution_id: uuid.UUID
    title: str
    expected_end: datetime | None = Field(
        description="An estimate for all its runs. Null while it is paused, or if something of unknown length is ahead."
    )
    manual_steps_left: int = Field(description="The estimate allows them no time.")


class QueueEntry(Output):
    kind: Literal["run", "job"]
    id: uuid.UUID
    number: int | None = Field(None, description="Of a run.")
    title: str
    study: str | None = None
    person: str | None = None
    since: datetime = Field(description="When it took the machine, or joined the queue.")
    waiting_for: str | None = None
    expected_start: datetime | None = Field(
        None, description="An estimate, for one that waits. Null if none can be made."
    )
    expected_end: datetime | None = Field(None, description="An estimate. Null if none can be made.")
    overdue: bool = Field(False, description="It has outlasted its estimate. Those behind it assume that it ends now.")
    plan: QueuedPlan | None = None


class MachineQueue(Output):
    machine: str
    hosts: list[str]
    holder: QueueEntry | None = Field(description="The run or job that is using it.")
    reservations: list[ReservationOut] = Field(description="Those in force and those to come, maintenance included.")
    waiting: list[QueueEntry] = Field(description="In the order in which they should start.")


class QueueOut(Output):
    now: datetime
    machines: list[MachineQueue]

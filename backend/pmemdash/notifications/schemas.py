import uuid
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, SecretStr

from pmemdash.core.schemas import Input, Name, Output, examples

Event = Literal["study_ended", "run_failed", "change_point"]
Address = Annotated[SecretStr, Field(max_length=4000, description="An Apprise URL. It is sealed, and never returned.")]
Events = Annotated[list[Event], Field(description="`study_ended`: a plan's execution or a launched batch has ended.")]
Studies = Annotated[list[str], Field(max_length=500, description="Names or ids. Empty for every study.")]


class ChannelIn(Input):
    name: Name
    address: Address
    events: Events = ["study_ended", "run_failed", "change_point"]
    studies: Studies = []

    model_config = examples({"name": "team", "address": "jsons://hooks.example.com/pmemdash", "events": ["run_failed"]})


class ChannelPatch(Input):
    """What is left out stays. With no events, the channel is paused."""

    name: Name | None = None
    address: Address | None = None
    events: Events | None = None
    studies: Studies | None = None

    model_config = examples({"events": ["run_failed", "change_point"]})


class DeliveryOut(Output):
    id: uuid.UUID
    event: Event | Literal["test"]
    title: str | None = Field(description="Null until it has been tried.")
    status: Literal["waiting", "retrying", "sent", "failed", "dropped"]
    error: str | None
    tried_at: datetime | None
    due_at: datetime | None = Field(description="When it is next tried.")
    created_at: datetime


class ChannelStudy(Output):
    id: uuid.UUID
    name: str | None = Field(description="Null if it has been deleted.")


class ChannelOut(Output):
    id: uuid.UUID
    name: str
    kind: Literal["slack", "teams", "mail", "webhook"]
    masked_address: str
    events: list[Event]
    studies: list[ChannelStudy] = Field(description="Empty for every study.")
    last_result: DeliveryOut | None = Field(description="Of the latest attempt to send.")
    waiting_count: int = Field(description="Messages that are due to be sent, or sent again.")
    created_at: datetime

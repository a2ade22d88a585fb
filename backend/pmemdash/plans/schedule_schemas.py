import uuid
from datetime import datetime

from pydantic import Field

from pmemdash.core.schemas import Input, Line, Output, Slug, examples


class ScheduleTimesIn(Input):
    cron: Line = Field(description="Five fields: minute, hour, day, month, weekday.", examples=["0 2 * * 1-5"])
    zone: Line = Field("UTC", description="An IANA time zone.", examples=["Europe/Berlin"])

    model_config = examples({"cron": "0 2 * * 1-5"})


class ScheduleIn(ScheduleTimesIn):
    scale: Slug | None = Field(None, description="Else the scale that is stored with the study's plan.")
    enabled: bool = True

    model_config = examples({"cron": "0 2 * * *", "zone": "Europe/Berlin"})


class SchedulePatch(Input):
    """Only the fields that are sent change."""

    cron: Line | None = None
    zone: Line | None = None
    scale: Slug | None = None
    enabled: bool | None = None

    model_config = examples({"enabled": False})


class ScheduleTimes(Output):
    in_words: str
    next_times: list[datetime] = Field(description="With the zone's offset. Empty while a schedule is off.")


class ScheduleOut(ScheduleTimes):
    id: uuid.UUID
    study_id: uuid.UUID
    cron: str
    zone: str
    scale: str | None
    enabled: bool
    last_at: datetime | None
    last_result: str | None = Field(description="That it started, or why it was skipped.")

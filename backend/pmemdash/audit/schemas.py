import uuid
from datetime import datetime
from typing import Literal

from pydantic import Field

from pmemdash.core.schemas import Output


class AuditSubject(Output):
    kind: str = Field(description="Such as run, trial, study, host or person.")
    id: uuid.UUID | None
    name: str = Field(description="As it was then, such as `trial 2 of run 14`.")
    page: str | None = Field(description="The path of the page that showed it.")


class AuditField(Output):
    name: str
    old: str | None = None
    new: str | None = None
    secret: bool = Field(False, description="It changed, and its values are not kept.")


class AuditChange(Output):
    what: Literal["added", "changed", "removed", "noted"]
    name: str
    fields: list[AuditField]


class AuditEntryOut(Output):
    id: int
    at: datetime
    person: str = Field(description="The user name as it was then, or `a schedule`.")
    token: str | None = Field(description="The API token's name. Null for a browser.")
    action: str = Field(description="Stable. Mostly the route's operation id.")
    summary: str = Field(description="In words that follow the person's name.")
    subject: AuditSubject | None
    changes: list[AuditChange]
    changes_left_out: int = Field(description="How many more rows changed than are listed.")


class AuditChoices(Output):
    people: list[str]
    actions: list[str]

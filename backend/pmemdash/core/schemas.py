"""Bases and field types that the API's schemas share."""

import uuid
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints
from pydantic.config import JsonDict

from pmemdash.metrics.labels import clean_labels


class Input(BaseModel):
    """A request body. An unknown field is refused, so that a misspelling cannot pass for a default."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


def examples(*bodies: JsonDict) -> ConfigDict:
    """A model's `model_config`, with examples for the OpenAPI document."""
    return ConfigDict(json_schema_extra={"examples": list(bodies)})


class Output(BaseModel):
    model_config = ConfigDict(from_attributes=True, json_schema_serialization_defaults_required=True)

    @classmethod
    def from_rows(cls, rows: Iterable[object]) -> list[Self]:
        return [cls.model_validate(row) for row in rows]


def as_uuid(text: str) -> uuid.UUID | None:
    """Studies, hosts and targets can be named by id or by name. This tells the two apart."""
    try:
        return uuid.UUID(text) if len(text) == 36 else None
    except ValueError:
        return None


def _one_line(text: str) -> str:
    if not text.isprintable():
        raise ValueError("use one line of printable characters")
    return text


def _not_an_id(text: str) -> str:
    if as_uuid(text):
        raise ValueError("a name cannot look like an id")
    return text


def _dated(moment: datetime) -> datetime:
    if not 1970 < moment.year < 3000:
        raise ValueError(f"the year {moment.year} cannot be right")
    return moment.replace(tzinfo=moment.tzinfo or UTC)


Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), AfterValidator(_one_line)]
Name = Annotated[Line, AfterValidator(_not_an_id)]
# For names that are typed on command lines and stand in URLs and queue names.
Slug = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$"), AfterValidator(_not_an_id)]
Moment = Annotated[datetime, AfterValidator(_dated)]
LabelsIn = Annotated[dict[str, str], AfterValidator(clean_labels)]


class Failure(Output):
    """Why a run or a job failed."""

    code: str
    step: str | None = None
    message: str
    output: str | None = Field(None, description="The tool's own last words.")
    advice: str | None = Field(None, description="What to do about it.")

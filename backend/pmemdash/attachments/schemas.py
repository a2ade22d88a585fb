import uuid
from typing import Literal

from pydantic import AwareDatetime, Field

from pmemdash.core.schemas import Input, Line, Name, Output
from pmemdash.formats.base import Hints
from pmemdash.uploads.schemas import HintPairs

Miss = Literal["unfinished", "other_machine", "no_window", "outside", "has_source"]


class AttachOptions(Input):
    study: Line | None = Field(None, description="The launched runs of this study, by name or id.")
    batch: uuid.UUID | None = Field(None, description="The runs of this batch.")
    host: Name | None = Field(None, description="Where it was recorded. Needed if runs on several machines overlap it.")
    hint: HintPairs = Field(Hints(), description="KEY=VALUE. pcm-memory writes no time zone, so it needs zone.")


class RunNamed(Output):
    id: uuid.UUID
    number: int
    title: str


class Attached(RunNamed):
    covered_percent: float = Field(description="How much of the time that the run measured is in the file.")


class Missed(RunNamed):
    code: Miss
    reason: str


class AttachOut(Output):
    name: str
    format: str
    start: AwareDatetime
    end: AwareDatetime
    attached: list[Attached] = Field(description="They are being parsed again.")
    missed: list[Missed]

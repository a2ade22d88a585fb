import uuid
from typing import Annotated

from pydantic import BeforeValidator, Field

from pmemdash.core.schemas import Input, LabelsIn, Name, Output
from pmemdash.formats.base import Hints
from pmemdash.metrics.labels import split_pairs
from pmemdash.results.schemas import RoleRule, WindowIn
from pmemdash.runs.schemas import BatchOut


class UploadOptions(Input):
    """The text fields of an upload's form."""

    study: Name = Field(description="A name or an id. A new name creates the study.")
    label: Annotated[LabelsIn, BeforeValidator(split_pairs, json_schema_input_type=list[str])] = Field(
        default_factory=dict, description="KEY=VALUE; repeat the field for more."
    )
    role: Annotated[list[RoleRule], BeforeValidator(RoleRule.from_texts, json_schema_input_type=list[str])] = Field(
        default_factory=list, max_length=200, description="DEVICE_GLOB=ROLE; the first that matches a device wins."
    )
    hint: Annotated[Hints, BeforeValidator(split_pairs, json_schema_input_type=list[str])] = Field(
        default_factory=Hints, description="KEY=VALUE, for what the files do not say: zone, date_order, interval, ..."
    )
    window: Annotated[WindowIn | None, BeforeValidator(WindowIn.from_text, json_schema_input_type=str)] = Field(
        None, description="START..END: seconds from the start of each file, as in 300..2100 or 5m..35m, or ISO times."
    )
    each: bool = Field(False, description="Make a run of every file, instead of one run of them all.")


class Skipped(Output):
    name: str
    reason: str
    run_id: uuid.UUID = Field(description="The run that has this file.")
    error: str | None = Field(description="Why the copy that the study has cannot be read.")


class UploadOut(BatchOut):
    skipped: list[Skipped] = Field(description="Files that the study already has.")

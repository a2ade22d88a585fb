import uuid
from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from pmemdash.core.schemas import Input, Name, Output, examples


class RunsIn(Input):
    model_config = examples({"runs": ["14", "15"]})

    runs: list[Annotated[str, StringConstraints(max_length=40)] | int] = Field(
        min_length=1, max_length=10_000, description="Numbers or ids. If one is refused, none is changed."
    )


class PurgeRunsIn(RunsIn):
    model_config = examples({"runs": ["14", "15"], "confirm": True})

    confirm: bool = Field(False, description="Must be true, since this cannot be undone.")


class PurgeStudyIn(Input):
    model_config = examples({"confirm": True})

    confirm: bool = Field(False, description="Must be true, since this cannot be undone.")


class RestoreStudyIn(Input):
    model_config = examples({"name": "Redis on CXL, first try"})

    name: Name | None = Field(None, description="Needed if another study has taken its name.")


class RunsChanged(Output):
    run_count: int
    purge_at: datetime | None = Field(description="When they go for good. Null once they are restored.")


class Binned(Output):
    id: uuid.UUID
    deleted_at: datetime
    deleted_by: str
    purge_at: datetime = Field(description="When it goes for good.")


class BinnedStudy(Binned):
    name: str
    run_count: int = Field(description="Those that were deleted with it, and come back with it.")
    name_taken: bool = Field(description="Restoring it needs another name.")


class BinnedRun(Binned):
    number: int
    title: str
    study_id: uuid.UUID
    study_name: str
    study_in_bin: bool = Field(description="The study must be restored first.")
    deleted_with_study: bool

import uuid
from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from pmemdash.core.schemas import Input, Line, Output, examples


class AcknowledgementIn(Input):
    code: Line = Field(description="The finding's code.")
    message: str = Field(min_length=1, max_length=20_000, description="The finding's message, exactly as it came.")
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]

    model_config = examples(
        {
            "code": "page_cache",
            "message": "The finding's message, unchanged.",
            "reason": "This case measures the cache.",
        }
    )


class AcknowledgementOut(Output):
    id: uuid.UUID
    run_id: uuid.UUID | None = Field(description="Set for a finding of a run.")
    study_id: uuid.UUID | None = Field(description="Set for a finding of a study's comparisons.")
    code: str
    message: str
    reason: str
    by: str
    at: datetime

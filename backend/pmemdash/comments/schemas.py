import uuid
from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from pmemdash.core.schemas import Input, Output, examples


class CommentIn(Input):
    model_config = examples({"text": "The dip at 40 s is the **checkpoint**."})

    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000)] = Field(
        description="Markdown."
    )


class CommentOut(Output):
    id: uuid.UUID
    text: str = Field(description="Markdown.")
    created_by: str | None
    created_at: datetime
    edited_at: datetime | None

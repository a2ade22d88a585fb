import uuid
from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from pmemdash.core.edits import began_from
from pmemdash.core.schemas import Input, Line, Output, examples
from pmemdash.figures.schemas import FigureRequest, FigureSpec
from pmemdash.published.schemas import PublishedFigureOut

Caption = Annotated[str, StringConstraints(strip_whitespace=True, max_length=5000)]


class SavedFigureIn(Input):
    study: Line = Field(description="A study's name or id. A new name creates one.")
    title: Line
    caption: Caption = ""
    spec: FigureSpec
    pinned: bool = Field(False, description="Show it on everyone's home page.")

    model_config = examples(
        {
            "study": "nightly",
            "title": "IOPS against native",
            "spec": {"metric": "iops", "by": "platform", "baseline": "native"},
        }
    )


class SavedFigurePatch(Input):
    """What is left out stays as it is."""

    title: Line | None = None
    caption: Caption | None = None
    spec: FigureSpec | None = Field(None, description="Replaces the whole spec.")
    pinned: bool | None = None
    previous_title: str | None = began_from("title")
    previous_caption: str | None = began_from("caption")
    previous_spec: FigureSpec | None = began_from("spec")

    model_config = examples({"pinned": True})


class FigureOrder(Input):
    figures: list[uuid.UUID] = Field(max_length=10_000, description="The id of each of the study's figures, once.")
    previous_figures: list[uuid.UUID] | None = began_from("figures")

    model_config = examples(
        {"figures": ["7d1e4a90-3b6c-4f25-8e07-c5a2b9d6f413", "0b9f3c1e-6a52-4d7e-9c18-2f4a7d5e8b60"]}
    )


class PublishedLink(Output):
    study_name: str
    figure: PublishedFigureOut


class SavedFigure(Output):
    id: uuid.UUID
    study_id: uuid.UUID
    study_name: str
    number: int = Field(description="Its place in the study, from 1.")
    title: str
    caption: str
    spec: FigureSpec
    request: FigureRequest = Field(
        description="What to post to `/figures/data`: the spec's runs if it names any, else the whole study."
    )
    missing_run_count: int = Field(description="Of the spec's runs, those that were deleted and are not drawn.")
    comment_count: int
    pinned: bool
    from_plan: bool = Field(description="Applying the study's plan again replaces its caption and spec.")
    published: list[PublishedLink] = Field(description="The published figures that its plan sets beside it.")
    created_at: datetime

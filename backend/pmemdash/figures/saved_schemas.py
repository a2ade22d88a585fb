import uuid
from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from pmemdash.core.schemas import Input, Line, Output
from pmemdash.figures.schemas import FigureRequest, FigureSpec
from pmemdash.published.schemas import PublishedFigureOut

Caption = Annotated[str, StringConstraints(strip_whitespace=True, max_length=5000)]


class SavedFigureIn(Input):
    study: Line = Field(description="A study's name or id. A new name creates one.")
    title: Line
    caption: Caption = ""
    spec: FigureSpec
    pinned: bool = Field(False, description="Show it on everyone's home page.")


class SavedFigurePatch(Input):
    """What is left out stays as it is."""

    title: Line | None = None
    caption: Caption | None = None
    spec: FigureSpec | None = Field(None, description="Replaces the whole spec.")
    pinned: bool | None = None


class FigureOrder(Input):
    figures: list[uuid.UUID] = Field(max_length=10_000, description="The id of each of the study's figures, once.")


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
    pinned: bool
    from_plan: bool = Field(description="Applying the study's plan again replaces its caption and spec.")
    published: list[PublishedLink] = Field(description="The published figures that its plan sets beside it.")
    created_at: datetime

import uuid
from typing import Annotated

from fastapi import APIRouter, Query

from pmemdash.core.database import Db
from pmemdash.core.schemas import Line
from pmemdash.published import beside, service
from pmemdash.published.schemas import FigureBeside, PublishedFigureOut
from pmemdash.studies.service import get_study, require_measured

router = APIRouter(tags=["published"])


@router.get("/studies/{study}/published-figures")
def list_published_figures(db: Db, study: str) -> list[PublishedFigureOut]:
    """All the figures of a published study, in order, with the numbers that it states."""
    return service.list_figures(db, get_study(db, study))


@router.get("/published-figures/{figure}/beside")
def put_study_beside(
    db: Db, figure: uuid.UUID, study: Annotated[Line, Query(description="The name or id of one of your studies.")]
) -> FigureBeside:
    """For each published value, your study's matching results, or why it has none. Nothing is stored."""
    return beside.put_beside(db, service.get_figure(db, figure), require_measured(get_study(db, study)))

import uuid
from typing import Annotated

from fastapi import APIRouter, Query, Response

from pmemdash.comparisons.schemas import WherePairs, where_of
from pmemdash.core.database import Db
from pmemdash.core.schemas import Line
from pmemdash.metrics.labels import MAX_LABELS
from pmemdash.published import beside, export, service
from pmemdash.published.schemas import FigureBeside, PublishedFigureOut, ValueBeside
from pmemdash.studies.service import get_study, require_measured

router = APIRouter(tags=["published"])
_YOURS = Query(description="The name or id of one of your studies.")
_Where = Annotated[
    WherePairs,
    Query(
        default_factory=list,
        max_length=MAX_LABELS,
        description="KEY=VALUE: only such results of yours.",
    ),
]


@router.get("/studies/{study}/published-figures")
def list_published_figures(db: Db, study: str) -> list[PublishedFigureOut]:
    """All the figures of a published study, in order, with the numbers that it states."""
    return service.list_figures(db, get_study(db, study))


@router.get("/published-figures/{figure}/beside")
def put_study_beside(db: Db, figure: uuid.UUID, study: Annotated[Line, _YOURS], where: _Where) -> FigureBeside:
    """For each published value, your study's matching results, or why it has none. Nothing is stored."""
    return beside.put_beside(
        db, service.get_figure(db, figure), require_measured(get_study(db, study)), where_of(where)
    )


@router.get("/published-figures/{figure}/csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def export_published_figure(
    db: Db, figure: uuid.UUID, where: _Where, study: Annotated[Line | None, _YOURS] = None
) -> Response:
    """A row for each published value, in base units. With `study`, your results follow it in rows of their own."""
    found = service.get_figure(db, figure)
    citation = get_study(db, str(found.study_id)).citation or ""
    if study:
        answer = put_study_beside(db, figure, study, where)
        return Response(
            export.to_csv(answer.values, citation, answer.study_name, answer.findings), media_type="text/csv"
        )
    values = [ValueBeside(published=service.show_value(value)) for value in service.values_of(db, [found])]
    return Response(export.to_csv(values, citation, None), media_type="text/csv")

from fastapi import APIRouter, Response

from pmemdash.accounts.access import READ_ONLY
from pmemdash.comparisons.schemas import Scope
from pmemdash.core.database import Db
from pmemdash.figures import drawing
from pmemdash.figures.schemas import FigureData, FigureRequest, Suggested

router = APIRouter(tags=["figures"])


@router.post("/figures/data", dependencies=READ_ONLY)
def draw_figure(db: Db, request: FigureRequest) -> FigureData:
    """Work out a figure: its sentence and all its numbers. Nothing is stored."""
    return drawing.draw(db, request)


@router.post(
    "/figures/csv", dependencies=READ_ONLY, response_class=Response, responses={200: {"content": {"text/csv": {}}}}
)
def export_figure(db: Db, request: FigureRequest) -> Response:
    """The same numbers as a tidy table, in base units. A series has all its samples."""
    return Response(drawing.as_csv(db, request), media_type="text/csv")


@router.post("/figures/suggestions", dependencies=READ_ONLY)
def suggest_figures(db: Db, scope: Scope) -> list[Suggested]:
    """The figures that these runs can fill, the most telling first."""
    return drawing.suggestions(db, scope)

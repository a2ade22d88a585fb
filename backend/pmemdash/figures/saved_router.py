import uuid

from fastapi import APIRouter

from pmemdash.core.database import Db
from pmemdash.figures import saved
from pmemdash.figures.models import Figure
from pmemdash.figures.saved_schemas import FigureOrder, SavedFigure, SavedFigureIn, SavedFigurePatch
from pmemdash.studies.service import get_study

router = APIRouter(tags=["figures"])


@router.get("/studies/{study}/figures")
def list_study_figures(db: Db, study: str) -> list[SavedFigure]:
    """All of them, in the order that people set."""
    return saved.list_figures(db, Figure.study_id == get_study(db, study).id)


@router.put("/studies/{study}/figures/order")
def order_study_figures(db: Db, study: str, order: FigureOrder) -> list[SavedFigure]:
    """Give all its figures, in their new order."""
    found = get_study(db, study)
    saved.set_order(db, found, order)
    return saved.list_figures(db, Figure.study_id == found.id)


@router.get("/figures/pinned")
def list_pinned_figures(db: Db) -> list[SavedFigure]:
    """Those on the home page, study by study."""
    return saved.list_figures(db, Figure.pinned.is_(True))


@router.post("/figures", status_code=201)
def save_figure(db: Db, figure: SavedFigureIn) -> SavedFigure:
    """Add a figure to the end of a study. It stores the question, so its numbers follow the runs."""
    return saved.create_figure(db, figure)


@router.get("/figures/{figure_id}")
def get_figure(db: Db, figure_id: uuid.UUID) -> SavedFigure:
    """Send its `request` to `/figures/data` for its numbers."""
    return saved.get_figure(db, figure_id)


@router.patch("/figures/{figure_id}")
def edit_figure(db: Db, figure_id: uuid.UUID, patch: SavedFigurePatch) -> SavedFigure:
    """Fields that are left out stay as they are."""
    return saved.edit_figure(db, figure_id, patch)


@router.delete("/figures/{figure_id}", status_code=204)
def delete_figure(db: Db, figure_id: uuid.UUID) -> None:
    """Its runs stay."""
    saved.delete_figure(db, figure_id)

"""The figures that a study keeps. Their positions count from 0 and have no gaps."""

import uuid
from collections.abc import Iterator, Sequence

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session

from pmemdash.comparisons.queries import missing_runs
from pmemdash.core.database import Json
from pmemdash.core.edits import refuse_overtaken
from pmemdash.core.errors import Conflict, NotFound
from pmemdash.figures.models import Figure
from pmemdash.figures.saved_schemas import FigureOrder, PublishedLink, SavedFigure, SavedFigureIn, SavedFigurePatch
from pmemdash.figures.schemas import FigureRequest, FigureSpec
from pmemdash.planning.document import Figure as PlannedFigure
from pmemdash.published import service as published
from pmemdash.published.loading import figure_id_of
from pmemdash.published.models import PublishedFigure
from pmemdash.studies.models import Study
from pmemdash.studies.service import get_or_create_study, get_study, lock_for_change


def _links(db: Session, keys: list[str]) -> Iterator[PublishedLink]:
    for key in keys:
        if found := db.get(PublishedFigure, figure_id_of(key)):
            study = db.get_one(Study, found.study_id)
            yield PublishedLink(study_name=study.name, figure=published.show_figures(db, [found])[0])


def _show(db: Session, figure: Figure, study_name: str) -> SavedFigure:
    spec = FigureSpec.model_validate(figure.spec)
    missing = set(missing_runs(db, spec.runs)) if spec.runs else set()
    # Ticked runs may be of any study. With none left it still names them, and drawing says where they are.
    ticked = [run for run in spec.runs if run not in missing] or spec.runs
    scope = {"runs": ticked} if ticked else {"study": str(figure.study_id)}
    return SavedFigure(
        id=figure.id,
        study_id=figure.study_id,
        study_name=study_name,
        number=figure.position + 1,
        title=figure.title,
        caption=figure.caption,
        spec=spec,
        request=FigureRequest.model_validate(figure.spec | scope),
        missing_run_count=len(missing),
        comment_count=figure.comment_count,
        pinned=figure.pinned,
        from_plan=figure.plan_key is not None,
        published=list(_links(db, figure.published)),
        created_at=figure.created_at,
    )


def list_figures(db: Session, wanted: ColumnElement[bool]) -> list[SavedFigure]:
    rows = db.execute(select(Figure, Study.name).join(Study).where(wanted).order_by(Study.name, Figure.position))
    return [_show(db, figure, study_name) for figure, study_name in rows]


def find_figure(db: Session, figure_id: uuid.UUID) -> Figure:
    figure = db.get(Figure, figure_id, populate_existing=True)
    if figure is None:
        raise NotFound(f"There is no figure {figure_id}. It may have been removed.", code="no_such_figure")
    get_study(db, str(figure.study_id))  # refuses one that is in the bin
    return figure


def get_figure(db: Session, figure_id: uuid.UUID) -> SavedFigure:
    figure = find_figure(db, figure_id)
    return _show(db, figure, db.get_one(Study, figure.study_id).name)


def _find_for_change(db: Session, figure_id: uuid.UUID) -> Figure:
    lock_for_change(db, db.get_one(Study, find_figure(db, figure_id).study_id))
    return find_figure(db, figure_id)  # it may have moved or gone during the wait


def _storable(db: Session, spec: FigureSpec) -> Json:
    if missing := missing_runs(db, spec.runs):
        raise NotFound(f"There is no run {missing[0]}. Take it out of the figure.", code="no_such_run")
    return spec.model_dump(mode="json", exclude_defaults=True)


def create_figure(db: Session, new: SavedFigureIn) -> SavedFigure:
    study = lock_for_change(db, get_or_create_study(db, new.study))
    figure = Figure(
        study_id=study.id,
        position=db.scalar(select(func.count()).where(Figure.study_id == study.id)),
        title=new.title,
        caption=new.caption,
        spec=_storable(db, new.spec),
        pinned=new.pinned,
    )
    db.add(figure)
    db.flush()
    return _show(db, figure, study.name)


def save_planned(db: Session, study: Study, planned: Sequence[PlannedFigure]) -> None:
    """The study must be locked. A plan knows its figures by the titles that it gave them, and touches no other."""
    figures = list(db.scalars(select(Figure).where(Figure.study_id == study.id)))
    for each in planned:
        figure = next((figure for figure in figures if figure.plan_key == each.title), None)
        if figure is None:
            figure = Figure(study_id=study.id, position=len(figures), title=each.title, plan_key=each.title)
            figures.append(figure)
        figure.spec = _storable(db, FigureSpec.model_validate(each.model_dump(include=set(FigureSpec.model_fields))))
        figure.caption, figure.published = each.caption, each.published
        db.add(figure)


def edit_figure(db: Session, figure_id: uuid.UUID, patch: SavedFigurePatch) -> SavedFigure:
    figure = _find_for_change(db, figure_id)
    for name in ("title", "caption", "spec"):
        stored = FigureSpec.model_validate(figure.spec) if name == "spec" else getattr(figure, name)
        what = f"the {name.replace('spec', 'view')} of figure {figure.position + 1}"
        previous, wanted = getattr(patch, f"previous_{name}"), getattr(patch, name)
        refuse_overtaken(name, what, stored=stored, previous=previous, wanted=wanted)
    for name, value in patch.model_dump(include={"title", "caption", "pinned"}, exclude_none=True).items():
        setattr(figure, name, value)
    if patch.spec is not None:
        figure.spec = _storable(db, patch.spec)
    db.flush()
    return get_figure(db, figure_id)


def delete_figure(db: Session, figure_id: uuid.UUID) -> None:
    figure = _find_for_change(db, figure_id)
    later = update(Figure).where(Figure.study_id == figure.study_id, Figure.position > figure.position)
    db.delete(figure)
    db.execute(later.values(position=Figure.position - 1))


def set_order(db: Session, study: Study, order: FigureOrder) -> None:
    lock_for_change(db, study)
    figures = {figure.id: figure for figure in db.scalars(select(Figure).where(Figure.study_id == study.id))}
    if sorted(order.figures) != sorted(figures):
        raise Conflict(
            f"The order must name each figure of {study.name} once. Someone may have added or removed one.",
            code="figures_changed",
        )
    stored = sorted(figures, key=lambda figure_id: figures[figure_id].position)
    what = f"the order of the figures of {study.name}"
    refuse_overtaken("figures", what, stored=stored, previous=order.previous_figures, wanted=order.figures)
    for position, figure_id in enumerate(order.figures):
        figures[figure_id].position = position
    db.flush()

"""Finds published figures, and shows them."""

import uuid
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.core.errors import NotFound
from pmemdash.metrics.catalogue import describe
from pmemdash.published.models import PublishedFigure, PublishedValue
from pmemdash.published.schemas import PublishedFigureOut, PublishedValueOut
from pmemdash.studies.models import Study

# Quantities that a study states and that the catalogue lacks.
_TITLES = {"difference_between_profiles": "Difference between the profiles"}


def list_figures(db: Session, study: Study) -> list[PublishedFigureOut]:
    if study.citation is None:
        raise NotFound(f"{study.name} is not a published study, so it has no published figures.", code="not_published")
    figures = db.scalars(
        select(PublishedFigure).where(PublishedFigure.study_id == study.id).order_by(PublishedFigure.position)
    ).all()
    return show_figures(db, figures)


def show_figures(db: Session, figures: Sequence[PublishedFigure]) -> list[PublishedFigureOut]:
    values = values_of(db, figures)
    return [
        PublishedFigureOut(
            id=figure.id,
            study_id=figure.study_id,
            key=figure.key,
            title=figure.title,
            sentence=figure.sentence,
            note=figure.note,
            values=[show_value(value) for value in values if value.figure_id == figure.id],
        )
        for figure in figures
    ]


def get_figure(db: Session, figure_id: uuid.UUID) -> PublishedFigure:
    figure = db.get(PublishedFigure, figure_id)
    if figure is None:
        raise NotFound(f"There is no published figure {figure_id}.", code="no_such_figure")
    return figure


def values_of(db: Session, figures: Sequence[PublishedFigure]) -> Sequence[PublishedValue]:
    of_figures = PublishedValue.figure_id.in_([figure.id for figure in figures])
    return db.scalars(select(PublishedValue).where(of_figures).order_by(PublishedValue.position)).all()


def show_value(value: PublishedValue) -> PublishedValueOut:
    metric = describe(value.metric, value.unit)
    if metric.title == metric.name:
        metric = replace(metric, title=_TITLES.get(metric.name, metric.name))
    fields = {name: getattr(value, name) for name in PublishedValueOut.model_fields}
    return PublishedValueOut.model_validate(fields | {"metric": metric})

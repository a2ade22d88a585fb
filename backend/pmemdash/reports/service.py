"""Gathers a study's report. Every number comes from the service that gives it to the pages."""

from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.comparisons.schemas import Scope
from pmemdash.comparisons.service import question_of
from pmemdash.core.errors import AppError
from pmemdash.figures import drawing, saved
from pmemdash.figures.models import Figure
from pmemdash.figures.saved_schemas import SavedFigure
from pmemdash.figures.schemas import FigureRequest
from pmemdash.metrics.records import Finding
from pmemdash.plans.verdicts import judge_claims
from pmemdash.published import service as published
from pmemdash.published.beside import put_beside
from pmemdash.reports.method import describe_method
from pmemdash.reports.schemas import Cited, Report, ReportFigure, RunFinding
from pmemdash.runs.models import Run
from pmemdash.runs.views import summarise_runs
from pmemdash.studies.environment import describe_test_bed
from pmemdash.studies.models import Study
from pmemdash.studies.views import show_studies


def gather(db: Session, study: Study) -> Report:
    kept = saved.list_figures(db, Figure.study_id == study.id)
    stated = published.list_figures(db, study) if study.citation is not None else []
    return Report(
        study=show_studies(db, [study])[0],
        made_at=datetime.now(UTC),
        version=version("pmemdash"),
        claims=judge_claims(db, study, None),
        test_bed=describe_test_bed(db, study).model_copy(update={"hostnames": []}),
        method=describe_method(db, study),
        figures=[_saved(db, study, figure) for figure in kept] or list(_suggested(db, study)),
        suggested=not kept,
        published=[Cited(figure=figure, citation=study.citation or "") for figure in stated],
        run_findings=_run_findings(db, study),
    )


def _saved(db: Session, study: Study, figure: SavedFigure) -> ReportFigure:
    drawn = _drawn(db, figure.title, figure.request)
    drawn.caption, drawn.missing_run_count = figure.caption, figure.missing_run_count
    drawn.published = list(_cited(db, study, figure))
    return drawn


def _drawn(db: Session, title: str, request: FigureRequest) -> ReportFigure:
    figure = ReportFigure(title=title, request=request)
    try:
        figure.data = drawing.draw(db, request)
    except AppError as error:
        figure.problem = error.detail
    return figure


def _suggested(db: Session, study: Study) -> Iterator[ReportFigure]:
    for one in drawing.suggestions(db, Scope(study=str(study.id))):
        request = FigureRequest.model_validate(one.spec.model_dump() | {"study": str(study.id)})
        yield _drawn(db, one.title, request)


def _cited(db: Session, study: Study, figure: SavedFigure) -> Iterator[Cited]:
    where = {label: list(values) for label, values in question_of(figure.spec).where.items()}
    for link in figure.published:
        source = published.get_figure(db, link.figure.id)
        yield Cited(
            figure=link.figure,
            citation=db.get_one(Study, link.figure.study_id).citation or link.study_name,
            beside=put_beside(db, source, study, where) if link.figure.values else None,
        )


def _run_findings(db: Session, study: Study) -> list[RunFinding]:
    runs = db.scalars(select(Run).where(Run.study_id == study.id, Run.status == "succeeded").order_by(Run.number))
    numbers: dict[Finding, list[int]] = {}
    for run in summarise_runs(runs.all()):
        for finding in dict.fromkeys(run.findings):
            numbers.setdefault(finding, []).append(run.number)
    return [RunFinding(finding=finding, run_numbers=own) for finding, own in numbers.items()]

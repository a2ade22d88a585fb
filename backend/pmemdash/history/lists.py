"""Lists of cases and of change points. They read stored rows, and first bring those on the page up to date."""

import uuid
from collections.abc import Callable
from typing import TypeVar

from sqlalchemy import ColumnElement, Text, any_, exists, func, or_, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from pmemdash.core.database import transaction
from pmemdash.core.paging import Page, PageRequest, paginate
from pmemdash.history.detection import refresh
from pmemdash.history.models import ChangePoint, HistoryCase, Touch
from pmemdash.history.schemas import ChangePointOut, ChangeStatus, HistoryFilter, HistorySummary
from pmemdash.history.service import show_change
from pmemdash.history.tracking import track
from pmemdash.history.waking import goes_on
from pmemdash.results.models import Trial
from pmemdash.runs.models import Run
from pmemdash.runs.queries import label_conditions
from pmemdash.runs.service import get_run
from pmemdash.studies.service import get_study

Item = TypeVar("Item", HistorySummary, ChangePointOut)


def list_histories(wanted: HistoryFilter, page: PageRequest) -> Page[HistorySummary]:
    with transaction() as db:
        conditions = _conditions(db, wanted)
        unseen: list[uuid.UUID | None] = []
        if of_trials := _of_trials(db, wanted):  # a run's page links to its cases before a worker has seen them
            cases = select(Trial.case_id).join(Run).where(*of_trials)
            conditions.append(HistoryCase.id.in_(cases))
            seen = exists().where(HistoryCase.id == Trial.case_id, HistoryCase.summary.is_not(None))
            unseen += db.scalars(cases.where(~seen).distinct().limit(page.limit))
    for case_id in filter(None, unseen):
        refresh(case_id)

    query = select(HistoryCase).where(HistoryCase.summary.is_not(None), *conditions)
    found = _fresh(
        lambda db: paginate(
            db,
            query,
            HistoryCase.rank,
            page,
            lambda rows: HistorySummary.from_rows(row.summary for row in rows),
            descending=True,
        )
    )
    if wanted.metric:
        found.items = [summary for item in found.items if (summary := _of_metric(item, wanted.metric))]
    return found


def list_changes(status: ChangeStatus, study: str | None, page: PageRequest) -> Page[ChangePointOut]:
    def load(db: Session) -> Page[ChangePointOut]:
        query = select(ChangePoint).where(ChangePoint.status == status)
        if status == "open":
            query = query.where(ChangePoint.watched)
        else:  # a decision outlasts its change, but is not listed while all its case's runs are in the bin
            query = query.where(exists().where(Trial.case_id == ChangePoint.case_id, Run.id == Trial.run_id))
        if study:
            query = query.where(_in_study(db, ChangePoint.case_id, study))
        return paginate(db, query, ChangePoint.number, page, lambda rows: list(map(show_change, rows)), descending=True)

    _catch_up(study)
    return _fresh(load)


def _catch_up(study: str | None) -> None:
    """Search what a worker has yet to, since an empty list reads as an all-clear. Callers share the work."""
    done: set[uuid.UUID] = set()
    while True:
        with transaction() as db:
            due = select(Touch.case_id).where(~goes_on(Touch.batch), Touch.case_id.not_in(done))
            if study:
                due = due.where(_in_study(db, Touch.case_id, study))
            case_id = db.scalar(due.order_by(func.random()).limit(1))
        if case_id is None:
            return
        refresh(case_id)
        done.add(case_id)


def _fresh(load: Callable[[Session], Page[Item]]) -> Page[Item]:
    """Each case is locked in a transaction of its own, so that two lists cannot wait for each other."""
    done: set[uuid.UUID] = set()
    while True:
        with transaction() as db:
            page = load(db)
            shown = {item.case_id for item in page.items} - done
            stale = set(db.scalars(select(Touch.case_id).where(Touch.case_id.in_(shown)).distinct()))
        if not stale:
            return page
        for case_id in stale:
            refresh(case_id)
        done |= stale


def _of_metric(main: HistorySummary, metric: str) -> HistorySummary | None:
    """Only the main metric's figures are stored."""
    if main.metric.name == metric and not main.open_changes:
        return main
    with transaction() as db:
        return track(db, main.case_id, metric).summary(metric)


def _conditions(db: Session, wanted: HistoryFilter) -> list[ColumnElement[bool]]:
    found = label_conditions(HistoryCase.label_index, wanted.label)
    labels = func.array_to_string(HistoryCase.label_index, "\n", type_=Text)
    for word in (wanted.q or "").split():
        found.append(or_(HistoryCase.name.icontains(word, autoescape=True), labels.icontains(word, autoescape=True)))
    if wanted.metric:
        found.append(HistoryCase.metrics.contains([wanted.metric]))
    if wanted.study:
        found.append(_in_study(db, HistoryCase.id, wanted.study))
    if wanted.open:
        found.append(HistoryCase.open_changes > 0)
    return found


def _of_trials(db: Session, wanted: HistoryFilter) -> list[ColumnElement[bool]]:
    found = [Trial.run_id == get_run(db, wanted.run).id] if wanted.run else []
    return found + ([Trial.id == wanted.trial] if wanted.trial else [])


def _in_study(db: Session, case_id: InstrumentedAttribute[uuid.UUID], study: str) -> ColumnElement[bool]:
    """As an array, or the planner would walk the cases of all studies in the list's order, asking each for its runs."""
    cases = select(Trial.case_id).join(Run).where(Run.study_id == get_study(db, study).id).distinct()
    return case_id == any_(func.array(cases.scalar_subquery()))

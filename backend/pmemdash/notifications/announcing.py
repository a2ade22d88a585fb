"""Turns what has happened into messages in the outbox. The scheduler does it every second, so it imports tables only.

A subject's `unannounced` flag falls in the transaction that stores its messages, so none is lost or stored twice.
"""

import uuid
from collections.abc import Collection, Iterator
from datetime import datetime
from functools import cache
from typing import TypeVar

from sqlalchemy import ColumnElement, Select, exists, func, or_, select
from sqlalchemy.orm import Session

from pmemdash.core.leases import schedule
from pmemdash.core.queue import DEFAULT_SITE, site_queue
from pmemdash.history.models import ChangePoint
from pmemdash.notifications.models import Channel, Notification
from pmemdash.plans.models import Execution
from pmemdash.results.models import Trial
from pmemdash.runs.models import Run
from pmemdash.runs.steps import FINAL

_LOCK = 0x6E6F74696679
_GATHER_S = 5  # failures and change points come in bursts
_AT_ONCE = 500

Subject = TypeVar("Subject", Run, Execution, ChangePoint)


def _is_news(model: type[Subject]) -> ColumnElement[bool]:
    if model is Run:
        return Run.unannounced & Run.status.in_(FINAL)
    if model is Execution:  # after its runs, so that their failures go with it
        runs_left = exists().where(Run.batch == Execution.id, Run.unannounced)
        return Execution.unannounced & Execution.finished_at.is_not(None) & ~runs_left
    return ChangePoint.unannounced & ChangePoint.watched


@cache
def _any_news() -> Select[bool]:
    return select(or_(*(exists().where(_is_news(model)) for model in (Run, Execution, ChangePoint))))  # type: ignore[type-var]


def _take(db: Session, model: type[Subject]) -> list[Subject]:
    news = select(model).where(_is_news(model)).limit(_AT_ONCE)
    rows = list(db.scalars(news.with_for_update(of=model, key_share=True, skip_locked=True)))
    for row in rows:
        row.unannounced = False
    return rows


def announce(db: Session) -> None:
    if not (db.scalar(_any_news()) and db.scalar(select(func.pg_try_advisory_xact_lock(_LOCK)))):
        return
    channels = db.scalars(select(Channel).with_for_update(read=True, key_share=True)).all()

    def wanting(event: str, study_ids: Collection[uuid.UUID], at: datetime | None) -> Iterator[Channel]:
        for one in channels:
            in_scope = not one.study_ids or any(str(each) in one.study_ids for each in study_ids)
            if event in one.events and in_scope and (at is None or one.created_at <= at):
                yield one

    def end(batch: uuid.UUID, last: Run | Execution) -> None:
        held = Notification.batch == batch, Notification.status == "waiting", Notification.due_at.is_(None)
        for message in db.scalars(select(Notification).where(*held)).all():
            schedule(db, message)
        for channel in wanting("study_ended", [last.study_id], last.finished_at):
            schedule(db, new_message(db, channel, "study_ended", batch))

    runs = sorted(_take(db, Run), key=lambda run: run.number)
    for run in runs:
        if run.status == "failed":
            for channel in wanting("run_failed", [run.study_id], run.finished_at):
                _join(db, channel, "run_failed", run.id, run.batch)
    for batch, last in {run.batch: run for run in runs}.items():
        goes_on = exists().where(Run.batch == batch, Run.unannounced)
        if not db.scalar(select(goes_on | exists().where(Execution.id == batch))):
            end(batch, last)
    for execution in _take(db, Execution):
        end(execution.id, execution)
    for change in _take(db, ChangePoint):
        if channels and change.status == "open":
            studies = select(Run.study_id).join(Trial).where(Trial.case_id == change.case_id).distinct()
            for channel in wanting("change_point", db.scalars(studies).all(), change.found_at):
                _join(db, channel, "change_point", change.id)


def new_message(db: Session, channel: Channel, event: str, batch: uuid.UUID | None = None) -> Notification:
    message = Notification(channel_id=channel.id, event=event, batch=batch, subjects=[], queue=site_queue(DEFAULT_SITE))
    db.add(message)
    return message


def _join(db: Session, channel: Channel, event: str, subject: uuid.UUID, batch: uuid.UUID | None = None) -> None:
    """A batch's first failures are told soon. The others are kept for one message at its end."""
    alike = Notification.channel_id == channel.id, Notification.event == event, Notification.batch == batch
    message = db.scalar(select(Notification).where(*alike, Notification.attempt == 0).limit(1).with_for_update())
    if message is None:
        is_later = batch is not None and db.scalar(select(exists().where(*alike)))
        message = new_message(db, channel, event, batch)
        if not is_later:
            schedule(db, message, _GATHER_S)
    message.subjects = [*message.subjects, str(subject)]

"""Keeps each trial's `case_id`, and records which cases a transaction touches.

It listens to the session, so that no way of editing, parsing or deleting trials can leave a history behind.
"""

import uuid

from sqlalchemy import ColumnElement, Uuid, event, func, insert, literal, select
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Session

from pmemdash.analysis.history.cases import case_of
from pmemdash.history.models import Touch
from pmemdash.results.models import Trial
from pmemdash.runs.models import Run

_HELD = "touched_cases"


def touch_runs(db: Session, runs: ColumnElement[bool]) -> None:
    """For changes that pass the session by, such as a move to the bin."""
    cases = select(Trial.case_id, Run.batch).join(Run).where(runs, Trial.case_id.is_not(None))
    db.connection().execute(insert(Touch).from_select(["case_id", "batch"], cases.distinct()))


@event.listens_for(Session, "before_flush")
def _place_trials(db: Session, *_: object) -> None:
    touched: set[tuple[uuid.UUID, uuid.UUID | None]] = set()
    for row in (*db.new, *db.dirty):
        if isinstance(row, Trial):
            before = row.case_id
            row.case_id = case_of(row.labels or {}, row.case_keys or (), row.environment or {}).id
            touched |= {(row.run_id, before), (row.run_id, row.case_id)}
    touched |= {(row.run_id, row.case_id) for row in db.deleted if isinstance(row, Trial)}
    db.info[_HELD] = [pair for pair in touched if pair[1]]

    if runs := [row.id for row in db.deleted if isinstance(row, Run)]:
        touch_runs(db, Run.id.in_(runs))


@event.listens_for(Session, "after_flush")
def _record_touches(db: Session, *_: object) -> None:
    if touched := db.info.pop(_HELD, None):
        columns = (literal(list(ids), ARRAY(Uuid)) for ids in zip(*touched, strict=True))
        pairs = func.unnest(*columns).table_valued("run_id", "case_id").render_derived()
        rows = select(pairs.c.case_id, Run.batch).join_from(pairs, Run, Run.id == pairs.c.run_id)
        db.connection().execute(insert(Touch).from_select(["case_id", "batch"], rows))

"""Parses the small uploads of one batch together, since a transaction for each costs far more than its file.

Only a run's first attempt is made here. After any trouble each run is parsed alone, so that the cause is its own.
"""

import logging
import uuid

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session, selectinload

from pmemdash.core.bulk import one_of
from pmemdash.core.database import second, transaction
from pmemdash.core.leases import from_now, release
from pmemdash.core.outages import is_database_trouble
from pmemdash.core.settings import get_settings
from pmemdash.results import ingest
from pmemdash.results.models import Artifact
from pmemdash.runs.models import Run
from pmemdash.runs.steps import Step
from pmemdash.uploads.waking import GROUP_RUNS, SMALL_RUN_BYTES
from pmemdash_workers.runs.ingesting import conclude

log = logging.getLogger(__name__)


def ingest_group(run_id: uuid.UUID) -> None:
    """The group is this run and those after it."""
    with transaction() as db:
        ids = _claim(db, run_id)
        files = ingest.result_files(db, ids) if ids else []
    if not ids:
        return
    ours = one_of(Run.id, ids) & (Run.attempt == 1) & Run.lease_until.is_not(None)
    try:
        readings = ingest.read_all(files)
        with transaction() as db:
            _conclude(db, ours, readings)
    except Exception as error:
        if is_database_trouble(error):
            raise  # the leases run out
        log.exception("%d uploads could not be parsed together", len(ids))
        with transaction() as db:
            db.execute(update(Run).where(ours).values(lease_until=None, resent_at=None))


def _claim(db: Session, run_id: uuid.UUID) -> list[uuid.UUID]:
    first = second(Run)
    size_bytes = select(func.sum(Artifact.size_bytes)).where(Artifact.run_id == Run.id).scalar_subquery()
    group = (
        select(Run.id)
        .join(first, (first.batch == Run.batch) & (Run.number >= first.number))
        .where(first.id == run_id, first.attempt == 0, Run.attempt == 0, Run.due_at.is_not(None))
        .where(Run.kind == "upload", Run.step == Step.INGEST, size_bytes <= SMALL_RUN_BYTES)
        .order_by(Run.number)
        .limit(GROUP_RUNS)
        .with_for_update(of=Run, key_share=True, skip_locked=True)
    )
    if ids := list(db.scalars(group)):
        leased = update(Run).where(one_of(Run.id, ids)).values(attempt=1, lease_until=from_now(get_settings().lease_s))
        db.connection().execute(leased)
    return ids


def _conclude(db: Session, ours: ColumnElement[bool], readings: ingest.Readings) -> None:
    locked = select(Run).where(ours).order_by(Run.number).with_for_update(of=Run, key_share=True)
    runs = db.scalars(locked.options(selectinload(Run.targets))).all()
    conclude(db, runs, readings)
    for run in runs:
        run.step = None
        release(db, run, again_in_s=None)

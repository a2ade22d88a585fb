"""Finds change points in the background, once a batch has ended."""

import logging
import time
import uuid
from contextlib import suppress

from sqlalchemy import select

from pmemdash.core.database import transaction
from pmemdash.core.errors import NotFound
from pmemdash.core.queue import DETECT_CHANGES, INGEST_QUEUE, WakeUp, send
from pmemdash.history.models import Touch
from pmemdash.history.tracking import track
from pmemdash.history.waking import goes_on

log = logging.getLogger(__name__)
_TURN_S = 1.0  # the queue is that of ingest, so runs get their turn in between


def detect_in_batch(batch: uuid.UUID) -> None:
    with transaction() as db:
        due = select(Touch.case_id).where(Touch.batch == batch, ~goes_on(Touch.batch)).distinct()
        cases = db.scalars(due).all()
    deadline, progressed = time.monotonic() + _TURN_S, False
    for case_id in cases:
        if progressed and time.monotonic() > deadline:
            send([WakeUp(DETECT_CHANGES, INGEST_QUEUE, batch)])
            return
        try:
            refresh(case_id)
            progressed = True
        except Exception:  # its touch stays, to be tried again, and must not keep the others waiting
            log.exception("Change points of the case %s could not be found", case_id)


def refresh(case_id: uuid.UUID) -> None:
    # With no trial left and no row yet, its trials went to another case before anybody saw it. Only its touches go.
    with transaction() as db, suppress(NotFound):
        track(db, case_id)

"""Holding a lease for as long as a step takes."""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import SQLAlchemyError

from pmemdash.core.database import transaction
from pmemdash.core.leases import Lease, LeaseLost, Row, claim
from pmemdash.core.logs import in_this_context
from pmemdash.core.outages import is_outage
from pmemdash.core.settings import get_settings

log = logging.getLogger(__name__)
_RETRY_S = 0.5


@contextmanager
def leased(model: type[Row], row_id: uuid.UUID, queue: str) -> Iterator[Lease[Row] | None]:
    """Gives None when the row is not ours to work on. A lease that is not released in the block runs out."""
    with transaction() as db:
        lease = claim(db, model, row_id, queue)
    if lease is None:
        yield None
        return

    done = threading.Event()

    def keep_renewing() -> None:
        while not done.wait(get_settings().lease_s / 4):
            try:
                with transaction() as db:
                    lease.renew(db)
            except SQLAlchemyError as error:
                log.warning("Could not renew the lease on %s: %s", row_id, error)

    threading.Thread(target=in_this_context(keep_renewing), daemon=True).start()
    try:
        yield lease
    except LeaseLost:
        log.info("%s %s was taken over, so this worker's result is dropped", model.__name__, row_id)
    except SQLAlchemyError as error:
        if not is_outage(error):
            raise
        log.warning("%s %s waits for the database: %s", model.__name__, row_id, str(error).partition("\n")[0])
        threading.Thread(target=in_this_context(lambda: _give_back(lease)), daemon=True).start()
    finally:
        done.set()


def _give_back(lease: Lease[Row]) -> None:
    """As soon as the database is back. A lease that ran out would count as a crash of this worker."""
    while True:
        try:
            with transaction() as db:
                lease.give_back(db)
        except SQLAlchemyError as error:
            if not is_outage(error):
                raise
            time.sleep(_RETRY_S)
        else:
            return

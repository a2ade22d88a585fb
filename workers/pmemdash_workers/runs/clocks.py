"""Each target's clock against the database's, so that all series of a run share one axis."""

import time
from collections.abc import Callable

from sqlalchemy import func, select

from pmemdash.core.database import Json, transaction


def measure_offset(read_clock: Callable[[], tuple[float, float]]) -> Json:
    target_offset_s, target_error_s = read_clock()
    with transaction() as db:
        db.connection()  # connecting is no part of the round trip
        before = time.time()
        now = db.scalars(select(func.clock_timestamp())).one()
        after = time.time()
    offset_s = target_offset_s - (now.timestamp() - (before + after) / 2)
    error_s = target_error_s + (after - before) / 2
    # Starting a command takes longer than ending it, so an offset inside its own error is bias, not news.
    return {"at": now.isoformat(), "offset_s": offset_s if abs(offset_s) > error_s else 0.0, "error_s": error_s}

"""Each target's clock against the database's, so that all series of a run share one axis."""

import time
from collections.abc import Callable

from sqlalchemy import func, select

from pmemdash.core.database import Json, transaction
from pmemdash.runs.models import RunTarget
from pmemdash_workers.runs.context import RunContext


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
    trusted_s = offset_s if abs(offset_s) > error_s else 0.0
    return {"at": now.isoformat(), "offset_s": trusted_s, "error_s": error_s, "measured_s": offset_s}


def note_offset(context: RunContext, member: RunTarget, **occasion: object) -> None:
    """A second reading for the same occasion replaces the first."""
    reading = measure_offset(context.system(member).read_clock) | occasion
    others = [each for each in member.clock_offsets if not (occasion and occasion.items() <= each.items())]
    with context.edit() as (db, _):
        db.get_one(RunTarget, member.id).clock_offsets = member.clock_offsets = [*others, reading]


def own_offset_s() -> float:
    """This machine's clock minus the database's."""
    return float(measure_offset(lambda: (0.0, 0.0))["offset_s"])


def database_time() -> float:
    return time.time() - own_offset_s()

"""Wakes ingest workers for new uploads. They parse small runs in groups, and one message is enough for a group."""

from collections.abc import Mapping

from sqlalchemy.orm import Session

from pmemdash.core.queue import WakeUp, enqueue_after_commit
from pmemdash.runs.models import Run

GROUP_RUNS = 50
SMALL_RUN_BYTES = 200_000  # so that the slowest parser is through a whole group well within a lease


def wake_for(db: Session, sizes: Mapping[Run, int]) -> None:
    """The runs must be due, and in the order of their numbers."""
    small = [run for run, size_bytes in sizes.items() if size_bytes <= SMALL_RUN_BYTES]
    large = [run for run, size_bytes in sizes.items() if size_bytes > SMALL_RUN_BYTES]
    for run in (*small[::GROUP_RUNS], *large):
        enqueue_after_commit(db, WakeUp(run.task, run.queue, run.id))

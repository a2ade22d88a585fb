"""Keeps workers and the scheduler off a database of another schema.

They stop, where the API stays up: an old worker would go on taking the wake-ups that a new one needs.
"""

import logging
import os
import signal
import sys

from pmemdash.core.database import get_engine
from pmemdash.core.revisions import mismatch

log = logging.getLogger(__name__)


def exit_on_other_schema() -> None:
    found = mismatch()
    get_engine().dispose()  # the forks of an ingest worker must not share this connection
    if found:
        log.critical("Cannot start. %s", found.detail)
        sys.exit(1)


def stop_on_other_schema(main_pid: int) -> bool:
    """Ask the main process to end once its steps in progress have. True if this did so."""
    found = mismatch()
    if found:
        log.critical("Stopping. %s", found.detail)
        os.kill(main_pid, signal.SIGTERM)
    return found is not None

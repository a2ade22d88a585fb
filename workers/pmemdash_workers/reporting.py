"""Tells the database that this process is at work, for the status page."""

import logging
import threading
import time
from queue import SimpleQueue

from sqlalchemy.exc import SQLAlchemyError

from pmemdash.core.database import transaction
from pmemdash.core.queue import redis_answers
from pmemdash.status.presence import Introduction, report_in, withdraw

log = logging.getLogger(__name__)
_FAREWELL_S = 2


class Reporter:
    """Only the loop that does the work calls `present`, so a process whose loop is stuck falls silent.

    A thread does the writing, so that a database that hangs cannot be what stops that loop.
    """

    def __init__(self, who: Introduction) -> None:
        self._who, self._began = who, time.monotonic()
        self._news: SimpleQueue[bool] = SimpleQueue()
        self._withdrawn = threading.Event()
        self._thread: threading.Thread | None = None

    def present(self) -> None:
        if self._thread is None:  # not sooner, since a pool of processes forks first
            self._thread = threading.Thread(target=self._keep_writing, name="reporter", daemon=True)
            self._thread.start()
        self._news.put(True)

    def absent(self) -> None:
        if self._thread is not None:
            self._withdrawn.clear()
            self._news.put(False)
            self._withdrawn.wait(_FAREWELL_S)

    def _keep_writing(self) -> None:
        while True:
            present = self._news.get()
            while not self._news.empty():
                present = self._news.get()
            try:
                self._write(present and redis_answers())
            except SQLAlchemyError as error:
                log.warning("The database did not take this process's report: %s", error)
            except Exception:
                log.exception("This process could not report itself")
            if not present:
                self._withdrawn.set()

    def _write(self, at_work: bool) -> None:
        with transaction() as db:
            if at_work:
                report_in(db, self._who, time.monotonic() - self._began)
            else:
                withdraw(db, self._who)

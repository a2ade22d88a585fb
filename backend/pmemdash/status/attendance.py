"""Says of a run or a job that no worker is there for it. That is never stored, so it ends when one comes."""

from datetime import datetime
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.core.leases import Leased, now_of
from pmemdash.core.queue import INGEST_QUEUE, site_queue
from pmemdash.status.models import Process
from pmemdash.status.presence import is_alive, queues_of


def site_of(queue: str) -> str | None:
    return None if queue == INGEST_QUEUE else queue.removeprefix(site_queue(""))


def nobody_serves(queue: str) -> str:
    site = site_of(queue)
    return "No ingest worker is running." if site is None else f"No worker serves the site {site}."


class Attendance:
    """Asks the database once, and only when there is unfinished work to ask about."""

    def __init__(self, db: Session) -> None:
        self._db = db

    @cached_property
    def _served(self) -> set[str]:
        alive = self._db.execute(select(Process.kind, Process.sites).where(is_alive()))
        return {queue for kind, sites in alive for queue in queues_of(kind, sites)}

    @cached_property
    def _now(self) -> datetime:
        return now_of(self._db)

    def lack_on(self, queue: str) -> str | None:
        return None if queue in self._served else nobody_serves(queue)

    def lack_for(self, row: Leased) -> str | None:
        """A worker that is stopping serves no queue, but finishes the step that it has."""
        if row.due_at is None or not (lack := self.lack_on(row.queue)):
            return None
        return None if row.lease_until and row.lease_until > self._now else lack

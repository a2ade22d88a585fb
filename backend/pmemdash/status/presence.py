"""Which workers and schedulers are there. Each says so itself, and all times are the database's."""

import os
import socket
import uuid
from dataclasses import asdict, dataclass, field
from importlib.metadata import version

from sqlalchemy import ColumnElement, delete, func
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pmemdash.core.leases import from_now
from pmemdash.core.queue import INGEST_QUEUE, site_queue
from pmemdash.status.models import Process

REPORT_EVERY_S = 5
SILENT_AFTER_S = 20
FORGOTTEN_AFTER_S = 3600


@dataclass(frozen=True)
class Introduction:
    kind: str
    sites: list[str] = field(default_factory=list)
    concurrency: int = 1
    id: uuid.UUID = field(default_factory=uuid.uuid4)
    machine: str = field(default_factory=socket.gethostname)
    pid: int = field(default_factory=os.getpid)
    version: str = field(default_factory=lambda: version("pmemdash"))


def queues_of(kind: str, sites: list[str]) -> list[str]:
    return [INGEST_QUEUE] if kind == "ingest" else [site_queue(site) for site in sites]


def is_alive() -> ColumnElement[bool]:
    return Process.seen_at > from_now(-SILENT_AFTER_S)


def report_in(db: Session, who: Introduction, running_for_s: float = 0) -> None:
    row = insert(Process).values(**asdict(who), started_at=from_now(-running_for_s), seen_at=func.now())
    db.execute(row.on_conflict_do_update(index_elements=[Process.id], set_={"seen_at": func.now()}))
    db.execute(delete(Process).where(Process.seen_at < from_now(-FORGOTTEN_AFTER_S)))


def withdraw(db: Session, who: Introduction) -> None:
    db.execute(delete(Process).where(Process.id == who.id))

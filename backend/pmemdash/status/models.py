from datetime import datetime

from sqlalchemy.orm import Mapped

from pmemdash.core.database import Base, UuidKey


class Process(Base):
    """A worker, ingest worker or scheduler, as it last reported itself. No work depends on these rows."""

    __tablename__ = "process"

    id: Mapped[UuidKey]
    kind: Mapped[str]  # worker, ingest or scheduler
    machine: Mapped[str]
    pid: Mapped[int]
    sites: Mapped[list[str]]
    version: Mapped[str]
    concurrency: Mapped[int]
    started_at: Mapped[datetime]
    seen_at: Mapped[datetime]

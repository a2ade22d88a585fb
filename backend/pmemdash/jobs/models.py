import uuid
from datetime import datetime

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.core.database import Base, CreatedAt, Json
from pmemdash.core.leases import Leased
from pmemdash.core.queue import EXECUTE_JOB


class Job(Leased, Base):
    """Something other than a run that needs a host. The API never contacts a host itself."""

    __tablename__ = "job"
    __table_args__ = (Index("ix_job_due_at", "due_at", postgresql_where=text("due_at IS NOT NULL")),)
    task = EXECUTE_JOB

    kind: Mapped[str]
    host_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("host.id", ondelete="CASCADE"), index=True)
    target_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("target.id", ondelete="SET NULL"), index=True)
    vsphere_id: Mapped[uuid.UUID | None] = mapped_column(
        ForeignKey("vsphere_server.id", ondelete="CASCADE"), index=True
    )
    input: Mapped[Json] = mapped_column(default=dict)
    status: Mapped[str] = mapped_column(default="queued")
    cancel_requested: Mapped[bool] = mapped_column(default=False, server_default="false")
    doing: Mapped[str | None]  # for people to watch
    progress: Mapped[Json | None]  # what a worker was about to do, for the one that takes over
    result: Mapped[Json | None]
    failure: Mapped[Json | None]
    created_at: Mapped[CreatedAt]
    finished_at: Mapped[datetime | None]

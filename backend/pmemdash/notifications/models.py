import uuid
from datetime import datetime

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.core.database import Base, CreatedAt, UuidKey
from pmemdash.core.leases import Leased
from pmemdash.core.queue import SEND_NOTIFICATION


class Channel(Base):
    """Somewhere that messages go, and which of them."""

    __tablename__ = "notification_channel"

    id: Mapped[UuidKey]
    name: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[str]
    sealed_address: Mapped[bytes]
    masked_address: Mapped[str]
    events: Mapped[list[str]]
    study_ids: Mapped[list[str]]  # empty for all; a deleted study's stays, so that the choice never widens
    created_at: Mapped[CreatedAt]


class Notification(Leased, Base):
    """One message in the outbox. Until its first attempt, more subjects can join it."""

    __tablename__ = "notification"
    __table_args__ = (Index("ix_notification_due_at", "due_at", postgresql_where=text("due_at IS NOT NULL")),)
    task = SEND_NOTIFICATION

    channel_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("notification_channel.id", ondelete="CASCADE"), index=True)
    event: Mapped[str]
    batch: Mapped[uuid.UUID | None] = mapped_column(index=True)
    subjects: Mapped[list[str]]  # the ids of its failed runs, or of its change points
    status: Mapped[str] = mapped_column(default="waiting")  # then retrying, sent, failed or dropped
    title: Mapped[str | None]
    error: Mapped[str | None]
    tried_at: Mapped[datetime | None]
    created_at: Mapped[CreatedAt]

import uuid
from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, Identity, Index, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pmemdash.accounts.models import User
from pmemdash.comments.models import Comment, comment_count
from pmemdash.core.database import Base, CreatedAt, Json, SerialKey, UuidKey


class HistoryCase(Base):
    """A case on one machine, with what lists show of it. Its points are not stored: they follow from its trials."""

    __tablename__ = "history_case"
    __table_args__ = (Index("ix_history_case_label_index", "label_index", postgresql_using="gin"),)

    id: Mapped[uuid.UUID] = mapped_column(primary_key=True)  # Trial.case_id
    name: Mapped[str]
    labels: Mapped[dict[str, str]]
    machine: Mapped[str | None]
    label_index: Mapped[list[str]]  # KEY=VALUE, with the machine

    metrics: Mapped[list[str]] = mapped_column(default=list)  # empty once no trial may be compared
    summary: Mapped[Json | None]  # a HistorySummary
    open_changes: Mapped[int] = mapped_column(default=0)
    rank: Mapped[str] = mapped_column(unique=True)  # lists go from the highest down


class ChangePoint(Base):
    """Never deleted, so that its id holds if the data stops showing it and then shows it again."""

    __tablename__ = "change_point"
    __table_args__ = (
        Index("ix_change_point_status_number", "status", "number"),
        Index("ix_change_point_unannounced", "number", postgresql_where=text("unannounced AND watched")),
    )

    id: Mapped[UuidKey] = mapped_column()
    comment_count: Mapped[int] = comment_count(Comment.change_point_id == id)
    number: Mapped[int] = mapped_column(BigInteger, Identity(), unique=True)
    case_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("history_case.id", ondelete="CASCADE"), index=True)
    metric: Mapped[str]
    unit: Mapped[str]
    source: Mapped[str]
    part: Mapped[dict[str, str]]
    found_at: Mapped[CreatedAt]
    unannounced: Mapped[bool] = mapped_column(default=False, server_default="false")  # no channel has been told

    # As the detector last saw it.
    detected: Mapped[bool]
    watched: Mapped[bool]  # of a main metric and its best source
    at: Mapped[datetime]
    previous_at: Mapped[datetime]
    before: Mapped[float]
    after: Mapped[float]
    ratio: Mapped[float | None]
    low: Mapped[float | None]
    high: Mapped[float | None]
    environment: Mapped[Json]  # an EnvironmentDiff

    # What people entered.
    status: Mapped[str]
    reason: Mapped[str | None]
    decided_by_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"))
    decided_at: Mapped[datetime | None]

    case: Mapped[HistoryCase] = relationship(lazy="joined", innerjoin=True)
    decided_by: Mapped[User | None] = relationship(lazy="joined")


class HistoryNote(Base):
    __tablename__ = "history_note"

    id: Mapped[UuidKey]
    case_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("history_case.id", ondelete="CASCADE"), index=True)
    at: Mapped[datetime]
    text: Mapped[str]
    created_by_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"))
    created_at: Mapped[CreatedAt]
    edited_at: Mapped[datetime | None]

    created_by: Mapped[User | None] = relationship(lazy="joined")


class Touch(Base):
    """A batch changed a case's trials, so its change points are due to be found again.

    It has no foreign or unique key, so a run that adds one never waits for whoever is working on the case.
    """

    __tablename__ = "history_touch"

    id: Mapped[SerialKey]
    case_id: Mapped[uuid.UUID] = mapped_column(index=True)
    batch: Mapped[uuid.UUID] = mapped_column(index=True)
    sent_at: Mapped[datetime | None]  # when a worker was last woken for it

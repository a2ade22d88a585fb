import uuid

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.core.database import Base, CreatedAt, SerialKey, UuidKey


class Study(Base):
    __tablename__ = "study"

    id: Mapped[UuidKey]
    name: Mapped[str] = mapped_column(unique=True)
    notes: Mapped[str] = mapped_column(default="")
    created_at: Mapped[CreatedAt]


class PublishedValue(Base):
    """A number that a published study states. It has no trials, and is never mixed with measured runs."""

    __tablename__ = "published_value"

    id: Mapped[SerialKey]
    study_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("study.id", ondelete="CASCADE"), index=True)
    metric: Mapped[str]
    labels: Mapped[dict[str, str]]
    baseline_labels: Mapped[dict[str, str]]
    value: Mapped[float | None]
    ratio: Mapped[float | None]
    qualifier: Mapped[str | None]  # about, up_to, more_than or less_than

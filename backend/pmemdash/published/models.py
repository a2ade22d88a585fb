import uuid

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.core.database import Base, Json, UuidKey


class PublishedFigure(Base):
    """The values of one experiment of a published study."""

    __tablename__ = "published_figure"

    id: Mapped[UuidKey]
    study_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("study.id", ondelete="CASCADE"), index=True)
    position: Mapped[int]
    key: Mapped[str]
    title: Mapped[str]
    sentence: Mapped[str]
    note: Mapped[str]


class PublishedValue(Base):
    """A number that a published study states. It has no trials, and is never mixed with measured runs."""

    __tablename__ = "published_value"

    id: Mapped[UuidKey]
    study_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("study.id", ondelete="CASCADE"), index=True)
    figure_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("published_figure.id", ondelete="CASCADE"), index=True)
    position: Mapped[int]
    case: Mapped[str]
    name: Mapped[str]
    baseline_name: Mapped[str | None]
    metric: Mapped[str]
    unit: Mapped[str]
    labels: Mapped[dict[str, str]]
    baseline_labels: Mapped[dict[str, str]]  # empty unless it is a ratio
    stated: Mapped[str]
    value: Mapped[float | None]
    ratio: Mapped[float | None]
    qualifier: Mapped[str | None]  # about, up_to, more_than or less_than
    best_case: Mapped[bool]
    derived: Mapped[str | None]
    matching: Mapped[Json]  # a `Matching`

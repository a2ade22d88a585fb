import uuid

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.core.database import Base, Json, SerialKey


class Leg(Base):
    """One migration that a run launched. The row is stored before a host is asked, and filled in as it goes."""

    __tablename__ = "migration_leg"
    __table_args__ = (UniqueConstraint("run_id", "number"),)

    id: Mapped[SerialKey]
    run_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("run.id", ondelete="CASCADE"))
    number: Mapped[int]
    intent: Mapped[Json]  # the worker's own: the move, its hosts, and how far it is
    journal: Mapped[Json]  # Journal


class LiveRate(Base):
    """The throughput that a benchmark's console showed, until its own files are parsed."""

    __tablename__ = "live_rate"

    run_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("run.id", ondelete="CASCADE"), primary_key=True)
    at: Mapped[float] = mapped_column(primary_key=True)  # seconds since the epoch, on the database's clock
    value: Mapped[float]


class Timeline(Base):
    """One migration as a run's files tell it. Parsing again replaces it."""

    __tablename__ = "timeline"

    id: Mapped[SerialKey]
    run_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("run.id", ondelete="CASCADE"), index=True)
    trial_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("trial.id", ondelete="CASCADE"), index=True)
    summary: Mapped[Json]  # its figures with their origins, and its phases
    samples: Mapped[bytes] = mapped_column(deferred=True)  # throughput, latency and progress, packed

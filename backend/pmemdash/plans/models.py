import uuid
from datetime import datetime

from sqlalchemy import ForeignKey, Index, UniqueConstraint, text, true
from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.core.database import Base, CreatedAt, Json, SerialKey
from pmemdash.core.leases import Leased
from pmemdash.core.queue import ADVANCE_PLAN, FIRE_SCHEDULE


class StudyPlan(Base):
    """A study's plan as it was last saved or applied."""

    __tablename__ = "study_plan"

    study_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("study.id", ondelete="CASCADE"), primary_key=True)
    text: Mapped[str]
    built_in: Mapped[str | None]  # its name, while the text is unchanged
    bindings: Mapped[dict[str, str]]
    scale: Mapped[str]
    saved_by_admin: Mapped[bool] = mapped_column(server_default=true())
    updated_at: Mapped[CreatedAt]


class Schedule(Leased, Base):
    """Applies a study's plan again and again. `due_at` is its next time."""

    __tablename__ = "schedule"
    task = FIRE_SCHEDULE

    study_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("study.id", ondelete="CASCADE"), index=True)
    cron: Mapped[str]
    zone: Mapped[str]
    scale: Mapped[str | None]  # else the plan's
    enabled: Mapped[bool]
    last_at: Mapped[datetime | None]
    last_result: Mapped[str | None]
    created_by_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"))
    created_at: Mapped[CreatedAt]


class Execution(Leased, Base):
    """One application of a plan. Its id is the batch of its runs."""

    __tablename__ = "execution"
    __table_args__ = (
        Index("ix_execution_due_at", "due_at", postgresql_where=text("due_at IS NOT NULL")),
        Index("ix_execution_unannounced", "finished_at", postgresql_where=text("unannounced")),
    )
    task = ADVANCE_PLAN

    study_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("study.id", ondelete="CASCADE"), index=True)
    schedule_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("schedule.id", ondelete="SET NULL"))
    title: Mapped[str]
    text: Mapped[str]
    built_in: Mapped[str | None]
    bindings: Mapped[dict[str, str]]
    scale: Mapped[str]
    seed: Mapped[int]
    queue_timeout_s: Mapped[int | None]  # for each of its runs and checks
    cases: Mapped[list[Json]]  # as it was expanded, so that a later release or a changed host cannot reorder it
    notes: Mapped[list[Json]] = mapped_column(default=list)  # what it left out or decided, and why
    status: Mapped[str]
    created_by_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"))
    created_at: Mapped[CreatedAt]
    finished_at: Mapped[datetime | None]
    unannounced: Mapped[bool] = mapped_column(
        default=False, server_default="false"
    )  # it has ended, and no channel knows


class Item(Base):
    """One line of an execution: a run, or the start of a block."""

    __tablename__ = "execution_item"
    __table_args__ = (UniqueConstraint("execution_id", "position", deferrable=True, initially="DEFERRED"),)

    id: Mapped[SerialKey]
    execution_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("execution.id", ondelete="CASCADE"))
    position: Mapped[int]
    kind: Mapped[str]
    spec: Mapped[Json]
    status: Mapped[str]
    failure: Mapped[Json | None]
    run_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("run.id", ondelete="SET NULL"), index=True)

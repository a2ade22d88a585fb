import uuid
from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, Identity, Index, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pmemdash.accounts.models import User
from pmemdash.core.binned import Binnable
from pmemdash.core.database import Base, CreatedAt, Json, SerialKey, UuidKey
from pmemdash.core.leases import Leased
from pmemdash.core.queue import ADVANCE_RUN
from pmemdash.hosts.models import Target
from pmemdash.studies.models import Study


class Run(Leased, Binnable, Base):
    """One execution of a workload, or one upload."""

    __tablename__ = "run"
    __table_args__ = (
        Index("ix_run_due_at", "due_at", postgresql_where=text("due_at IS NOT NULL")),
        Index("ix_run_purge_at", "purge_at", postgresql_where=text("purge_at IS NOT NULL")),
        Index("ix_run_unannounced", "batch", postgresql_where=text("unannounced")),
        Index("ix_run_study_id_number", "study_id", "number"),
        Index("ix_run_status_number", "status", "number"),
        Index("ix_run_label_index", "label_index", postgresql_using="gin"),
    )
    task = ADVANCE_RUN

    number: Mapped[int] = mapped_column(BigInteger, Identity(), unique=True)  # also the place in the queue
    study_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("study.id"))
    batch: Mapped[uuid.UUID] = mapped_column(index=True)
    kind: Mapped[str]  # launch or upload
    title: Mapped[str]
    workload: Mapped[str | None]
    definition: Mapped[Json | None]  # of an admin's command, as it was at the launch
    created_by_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"))

    # What people entered. Parsing again never touches these.
    requested_params: Mapped[Json] = mapped_column(default=dict)
    user_labels: Mapped[dict[str, str]] = mapped_column(default=dict)
    roles: Mapped[list[Json]] = mapped_column(default=list)  # {"device": GLOB, "role": ROLE}; the first match wins
    user_window: Mapped[Json | None]
    user_measured_at: Mapped[datetime | None]
    migration: Mapped[Json | None]  # what a launch asked for
    user_migration: Mapped[Json | None]  # which of its files' migrations count, their offset, or a typed start and end

    sealed_password: Mapped[bytes | None]  # of its private servers

    # What a launch found: the parameters with their defaults filled in, and the labels that follow from them.
    params: Mapped[Json] = mapped_column(default=dict)
    launch_labels: Mapped[dict[str, str]] = mapped_column(default=dict)
    case_keys: Mapped[list[str]] = mapped_column(default=list, server_default="{}")  # its workload's and its plan's
    launch_findings: Mapped[list[Json]] = mapped_column(default=list)

    # Derived, for lists.
    labels: Mapped[dict[str, str]] = mapped_column(default=dict)  # those that all its trials share
    label_index: Mapped[list[str]] = mapped_column(default=list)  # KEY=VALUE for every label of every trial
    findings: Mapped[list[Json]] = mapped_column(default=list)
    headline: Mapped[Json | None]
    trial_count: Mapped[int] = mapped_column(default=0)

    status: Mapped[str]
    step: Mapped[str | None]
    progress: Mapped[Json] = mapped_column(default=dict)  # the state machine's place within the step
    outcome: Mapped[str | None]  # failed or cancelled, as soon as that is known; succeeded only at the very end
    failure: Mapped[Json | None]
    waiting_for: Mapped[str | None]
    awaits_boot: Mapped[bool] = mapped_column(default=False, server_default="false")  # so younger runs may pass it
    start_by: Mapped[datetime | None]  # it fails if it is still queued then
    length: Mapped[Json | None]  # a Length: how long the launch expected it to hold its machines
    unannounced: Mapped[bool] = mapped_column(default=False, server_default="false")  # notifications await its end
    cancel_requested: Mapped[bool] = mapped_column(default=False)
    deleted_with_study: Mapped[bool] = mapped_column(default=False, server_default="false")  # and comes back with it

    created_at: Mapped[CreatedAt]
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    measured_at: Mapped[datetime | None]  # null when no file gives a date: never the time of the upload

    study: Mapped[Study] = relationship(lazy="joined", innerjoin=True)
    created_by: Mapped[User | None] = relationship(lazy="joined")
    targets: Mapped[list["RunTarget"]] = relationship(
        cascade="all, delete-orphan", passive_deletes=True, order_by="RunTarget.id"
    )


class RunTarget(Base):
    """A target's part in a run. It copies what it needs, so that history outlives the host."""

    __tablename__ = "run_target"
    __table_args__ = (UniqueConstraint("run_id", "name"),)

    id: Mapped[SerialKey]
    run_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("run.id", ondelete="CASCADE"))
    target_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("target.id", ondelete="SET NULL"), index=True)
    machine_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("machine.id"), index=True)
    name: Mapped[str]
    part: Mapped[str]  # server, client, neighbour, or idle: only powered on
    serves: Mapped[str | None]  # a client's server
    load: Mapped[Json | None]  # a neighbour's workload, parameters and definition
    database: Mapped[Json | None]  # DatabaseUse, on a server that runs an existing one
    address: Mapped[str | None]  # at which a server's client reaches it
    data_set_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("data_set.id", ondelete="SET NULL"))
    # What must not change from step to step: its database's `config`, and whether it `reuses` and `keeps` its data set.
    settled: Mapped[Json] = mapped_column(default=dict, server_default="{}")
    volumes: Mapped[Json]  # by role: VolumeUse
    environment: Mapped[Json | None]  # TargetFacts at the start of the run
    host_environment: Mapped[Json | None]  # HostEnvironment at the start of the run
    on_host: Mapped[Json | None]  # what a guest's run has to undo on its host: collectors, and power
    clock_offsets: Mapped[list[Json]] = mapped_column(default=list)  # {"at", "offset_s", "error_s"}
    work_dir: Mapped[str | None]  # set before anything is written on the target, so clean-up knows where to look

    target: Mapped[Target | None] = relationship()


class DataSet(Base):
    """What a run prepared on a target, kept for the later runs of its batch."""

    __tablename__ = "data_set"

    id: Mapped[UuidKey]
    batch: Mapped[uuid.UUID] = mapped_column(index=True)
    target_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("target.id", ondelete="CASCADE"), index=True)
    key: Mapped[str]  # the workload, its own key, and the volumes
    directories: Mapped[dict[str, str]]  # the path of each volume, by role
    sizes: Mapped[Json] = mapped_column(default=dict)  # estimated bytes, by the volume's path
    run_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("run.id", ondelete="SET NULL"))  # its last user
    sound: Mapped[bool] = mapped_column(default=False)  # built, and left by a run that ended well
    created_at: Mapped[CreatedAt]


class LogEntry(Base):
    """What a run is doing, for people to watch: pmemdash's notes and the tool's output."""

    __tablename__ = "run_log"
    __table_args__ = (Index("ix_run_log_run_id_id", "run_id", "id"),)

    id: Mapped[SerialKey]
    run_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("run.id", ondelete="CASCADE"))
    at: Mapped[CreatedAt]
    kind: Mapped[str]  # note, output or error
    text: Mapped[str]

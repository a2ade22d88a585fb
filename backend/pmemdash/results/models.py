import uuid
from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.core.database import Base, CreatedAt, Json, SerialKey, UuidKey


class Artifact(Base):
    """A raw file. Its bytes never change, so it can be parsed again."""

    __tablename__ = "artifact"
    __table_args__ = (UniqueConstraint("run_id", "name"),)

    id: Mapped[UuidKey]
    run_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("run.id", ondelete="CASCADE"))
    target: Mapped[str | None]
    name: Mapped[str]
    sha256: Mapped[str] = mapped_column(index=True)
    size_bytes: Mapped[int] = mapped_column(BigInteger)
    purpose: Mapped[str]  # "result" is parsed; "record" (a job file, a console) is only kept
    redacted: Mapped[bool] = mapped_column(default=False)
    hints: Mapped[Json] = mapped_column(default=dict)
    created_at: Mapped[CreatedAt]

    format: Mapped[str | None]
    parser_version: Mapped[int | None]
    facts: Mapped[dict[str, str]] = mapped_column(default=dict)
    warnings: Mapped[list[str]] = mapped_column(default=list)
    error: Mapped[str | None]


class ArtifactChunk(Base):
    """Files are cut up, since one very large bytea breaks pg_dump."""

    __tablename__ = "artifact_chunk"

    artifact_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("artifact.id", ondelete="CASCADE"), primary_key=True)
    n: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class Trial(Base):
    """One execution of one case: the unit of every statistic."""

    __tablename__ = "trial"
    __table_args__ = (UniqueConstraint("run_id", "key"),)

    id: Mapped[UuidKey]
    run_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("run.id", ondelete="CASCADE"))
    key: Mapped[str]  # its file's hash and its place in that file
    position: Mapped[int]

    # Parsed.
    parsed_labels: Mapped[dict[str, str]]
    case_keys: Mapped[list[str]]  # which labels are case labels, beyond the well-known ones
    window: Mapped[Json | None]
    findings: Mapped[list[Json]]
    environment: Mapped[dict[str, str]] = mapped_column(default=dict, server_default="{}")  # what it ran on
    invalid_reason: Mapped[str | None]  # set when the tool failed; such a trial is in no comparison
    measured_at: Mapped[datetime | None]
    fingerprint: Mapped[str | None] = mapped_column(index=True)  # the same for the same result in another file
    sample_count: Mapped[int] = mapped_column(server_default="0")  # among such copies, the longest counts

    # What people entered. It wins, and parsing again keeps it.
    user_labels: Mapped[dict[str, str]] = mapped_column(default=dict)
    user_window: Mapped[Json | None]
    excluded_reason: Mapped[str | None]

    labels: Mapped[dict[str, str]]  # in force: the parsed, the launch's, the run's and then the trial's own
    case_id: Mapped[uuid.UUID | None] = mapped_column(index=True)  # of its history; see history/touches.py


class Measurement(Base):
    __tablename__ = "measurement"
    __table_args__ = (Index("ix_measurement_trial_id_metric", "trial_id", "metric"),)

    id: Mapped[SerialKey]
    trial_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("trial.id", ondelete="CASCADE"))
    artifact_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("artifact.id", ondelete="CASCADE"), index=True)
    metric: Mapped[str]
    unit: Mapped[str]
    value: Mapped[float]
    bound: Mapped[str | None]
    approximate: Mapped[bool]
    weight: Mapped[float | None]
    layer: Mapped[str]
    labels: Mapped[dict[str, str]]  # `source`, part labels (`role` among them) and the like
    # {"values": [seconds], "counts": [n]}. The percentiles of one part share a distribution, so only the first of
    # them holds it: look for the row of the same trial, artifact, labels and family (latency_p or total_latency_p).
    histogram: Mapped[Json | None] = mapped_column(deferred=True)


class TimeAxis(Base):
    """The times of a file's samples, shared by its series."""

    __tablename__ = "time_axis"

    id: Mapped[UuidKey]
    artifact_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("artifact.id", ondelete="CASCADE"), index=True)
    clock: Mapped[str]
    start: Mapped[float | None]
    end: Mapped[float | None]
    codec: Mapped[str]
    data: Mapped[bytes] = mapped_column(deferred=True)


class Series(Base):
    """One row holds all the samples, compressed."""

    __tablename__ = "series"
    __table_args__ = (Index("ix_series_run_id_metric", "run_id", "metric"),)

    id: Mapped[SerialKey]
    run_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("run.id", ondelete="CASCADE"))
    artifact_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("artifact.id", ondelete="CASCADE"), index=True)
    axis_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("time_axis.id", ondelete="CASCADE"), index=True)
    metric: Mapped[str]
    unit: Mapped[str]
    layer: Mapped[str]
    labels: Mapped[dict[str, str]]
    resolution: Mapped[float | None]
    count: Mapped[int]
    mean: Mapped[float | None]
    min: Mapped[float | None]
    max: Mapped[float | None]
    codec: Mapped[str]
    data: Mapped[bytes] = mapped_column(deferred=True)


class Event(Base):
    __tablename__ = "event"

    id: Mapped[SerialKey]
    run_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("run.id", ondelete="CASCADE"), index=True)
    artifact_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("artifact.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    clock: Mapped[str]
    start: Mapped[float]
    end: Mapped[float | None]

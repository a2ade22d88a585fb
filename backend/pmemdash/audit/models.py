import uuid

from sqlalchemy import Index, Uuid
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from pmemdash.core.database import Base, CreatedAt, Json, SerialKey


class AuditEntry(Base):
    """One change, as it read at the time. It has no foreign key, so it outlives all that it names."""

    __tablename__ = "audit_entry"
    __table_args__ = (
        Index("ix_audit_entry_person_id", "person", "id"),
        Index("ix_audit_entry_action_id", "action", "id"),
        Index("ix_audit_entry_at", "at"),
        Index("ix_audit_entry_concerns", "concerns", postgresql_using="gin"),
    )

    id: Mapped[SerialKey]
    at: Mapped[CreatedAt]
    person: Mapped[str]
    token: Mapped[str | None]  # its name
    action: Mapped[str]
    summary: Mapped[str]
    subject: Mapped[Json | None]  # an AuditSubject
    changes: Mapped[list[Json]]  # each an AuditChange
    changes_left_out: Mapped[int]
    concerns: Mapped[list[uuid.UUID]] = mapped_column(ARRAY(Uuid))  # all that it touched, and what that belongs to

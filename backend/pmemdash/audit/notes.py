"""What a feature can add to its request's entry, where the rows that it flushed do not tell the story."""

import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from sqlalchemy.orm import Session

from pmemdash.core.database import Base


@dataclass
class Notes:
    subject: Base | None = None
    summary: str | None = None
    details: dict[str, object] = field(default_factory=dict)
    concerns: set[uuid.UUID] = field(default_factory=set)


def notes_of(db: Session) -> Notes:
    notes: Notes = db.info.setdefault("audit_notes", Notes())
    return notes


def note(
    db: Session,
    summary: str | None = None,
    *,
    subject: Base | None = None,
    details: Mapping[str, object] | None = None,
    concerns: Iterable[uuid.UUID] = (),
) -> None:
    """`summary` follows the person's name: "moved 12 runs to study X". `concerns` are ids of rows changed by SQL."""
    notes = notes_of(db)
    notes.summary = summary or notes.summary
    notes.subject = subject or notes.subject
    notes.details.update(details or {})
    notes.concerns.update(concerns)

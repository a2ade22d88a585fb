"""People's notes on a case's time axis."""

import uuid
from datetime import UTC, datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.accounts.access import Identity
from pmemdash.accounts.models import User
from pmemdash.core.errors import Forbidden, NotFound
from pmemdash.history.models import HistoryCase, HistoryNote
from pmemdash.history.schemas import HistoryNoteIn, HistoryNoteOut, HistoryNotePatch
from pmemdash.history.tracking import track


def list_notes(db: Session, case_id: uuid.UUID) -> list[HistoryNoteOut]:
    notes = select(HistoryNote).where(HistoryNote.case_id == case_id).order_by(HistoryNote.at, HistoryNote.created_at)
    return [_show(note) for note in db.scalars(notes)]


def add_note(db: Session, user: User, case_id: uuid.UUID, given: HistoryNoteIn) -> HistoryNoteOut:
    case = db.get(HistoryCase, case_id) or track(db, case_id).row
    note = HistoryNote(case_id=case.id, at=given.at, text=given.text, created_by=db.get(User, user.id))
    db.add(note)
    db.flush()
    return _show(note)


def edit_note(db: Session, caller: Identity, note_id: uuid.UUID, patch: HistoryNotePatch) -> HistoryNoteOut:
    note = _own_note(db, caller, note_id)
    edited = patch.at or note.at, patch.text or note.text
    if edited != (note.at, note.text):
        note.at, note.text = edited
        note.edited_at = datetime.now(UTC)
    return _show(note)


def delete_note(db: Session, caller: Identity, note_id: uuid.UUID) -> None:
    db.delete(_own_note(db, caller, note_id))


def _own_note(db: Session, caller: Identity, note_id: uuid.UUID) -> HistoryNote:
    note = db.get(HistoryNote, note_id)
    if note is None:
        raise NotFound(f"There is no note {note_id}.", code="no_such_note")
    if caller.role != "admin" and note.created_by_id != caller.user.id:
        raise Forbidden("Only its author or an admin may change a note. Add one of your own.")
    return note


def _show(note: HistoryNote) -> HistoryNoteOut:
    return HistoryNoteOut(
        id=note.id,
        case_id=note.case_id,
        at=note.at,
        text=note.text,
        created_by=note.created_by.username if note.created_by else None,
        created_at=note.created_at,
        edited_at=note.edited_at,
    )

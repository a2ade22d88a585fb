"""Writes an entry as a changing request commits, in the same transaction, so that neither exists without the other."""

import uuid

from fastapi import Request
from sqlalchemy import event, select
from sqlalchemy.orm import Session

from pmemdash.accounts.access import Caller, only_reads
from pmemdash.accounts.models import SignIn
from pmemdash.audit import wording
from pmemdash.audit.changes import Change, Changes, differences
from pmemdash.audit.models import AuditEntry
from pmemdash.audit.notes import notes_of
from pmemdash.audit.schemas import AuditChange, AuditSubject
from pmemdash.audit.subjects import describe, id_of, kind_of, lineage, named_by, path_kind
from pmemdash.core.binned import seeing_bin
from pmemdash.core.bulk import one_of
from pmemdash.core.database import Base, transaction
from pmemdash.runs.models import Run

_MOST_CHANGES = 100
_ADDING = {"acknowledge", "add", "comment", "create", "register", "save"}
_LEADING = ("execution", "host", "run", "study", "person", "target")  # of several rows, the one that a change is about


class Recording:
    """Watches one transaction. Without a person, it is about whoever signs in."""

    def __init__(self, db: Session, action: str, person: str | None = None, token: str | None = None) -> None:
        self.action, self.person, self.token = action, person, token
        self.named: AuditSubject | None = None
        self.named_kind: str | None = None
        self.concerns: set[uuid.UUID] = set()
        self._changes = Changes(db)
        event.listen(db, "transient_to_pending", self._notice_sign_in)
        event.listen(db, "before_commit", self._write)

    def _notice_sign_in(self, db: Session, row: Base) -> None:
        if isinstance(row, SignIn) and self.person is None:
            self.person = row.user.username
            self.concerns.add(row.user.id)

    def _lead(self, changes: list[Change]) -> Change | None:
        """The change to the subject, if that was flushed."""
        added = [change for change in changes if change.what == "added"]
        if added and self.action.partition("_")[0] in _ADDING:
            return min(added, key=self._rank)
        if self.named and self.named.kind == self.named_kind:
            return next((change for change in changes if id_of(change.row) == self.named.id), None)
        of_that_kind = [change for change in changes if kind_of(type(change.row)) == self.named_kind]
        return min(of_that_kind or changes, key=self._rank, default=None)

    def _rank(self, change: Change) -> int:
        kind = kind_of(type(change.row))
        if self.action.endswith(kind):
            return -1
        return _LEADING.index(kind) if kind in _LEADING else len(_LEADING)

    def _write(self, db: Session) -> None:
        if not db.in_nested_transaction():
            db.flush()
            with seeing_bin(db):
                db.add(self._entry(db))

    def _entry(self, db: Session) -> AuditEntry:
        notes, changes = notes_of(db), self._changes.all
        lead = self._lead(changes)
        runs = {change.row for change in changes if isinstance(change.row, Run)}
        if notes.subject:
            subject: AuditSubject | None = describe(db, notes.subject)
        elif lead and isinstance(lead.row, Run) and len(runs) > 1 and self.named_kind != "run":
            subject = describe(db, lead.row.study)
        else:
            subject = lead.subject(db) if lead else self.named

        told = [change for change in changes if change.what != "changed" or change.fields(db)]
        told.sort(key=lambda change: change is not lead)
        shown = [
            AuditChange(what=change.what, name=change.subject(db).name, fields=change.fields(db))
            for change in told[:_MOST_CHANGES]
        ]
        if details := [field for name, value in notes.details.items() for field in differences(name, None, value)]:
            shown.insert(0, AuditChange(what="noted", name="details", fields=details))

        concerns = self.concerns | notes.concerns | lineage(db, notes.subject)
        if notes.concerns:
            noted = one_of(Run.id, notes.concerns)
            concerns.update(db.scalars(select(Run.study_id).where(noted).distinct()))
        for change in changes:
            concerns |= change.concerns | (set() if change.gone else lineage(db, change.row))
        action = wording.refine(self.action, changes)
        return AuditEntry(
            person=self.person or "nobody",
            token=self.token,
            action=action,
            summary=notes.summary or wording.summarise(action, subject, lead and lead.row, self.named, changes),
            subject=subject.model_dump(mode="json") if subject else None,
            changes=[change.model_dump(mode="json") for change in shown],
            changes_left_out=max(len(told) - _MOST_CHANGES, 0),
            concerns=sorted(concerns),
        )


async def remember_caller(request: Request, caller: Caller) -> None:
    request.state.audited_caller = caller


def changes_something(method: str, route: object) -> bool:
    marks = [each.dependency for each in getattr(route, "dependencies", [])]
    return method not in ("GET", "HEAD") and only_reads not in marks


def record_request(db: Session, request: Request) -> None:
    route = request.scope["route"]
    if not changes_something(request.method, route):
        return
    recording = Recording(db, route.name)
    if caller := getattr(request.state, "audited_caller", None):
        recording.person, recording.token = caller.user.username, caller.token.name if caller.token else None
    if path := request.path_params:
        recording.named_kind = path_kind(list(path)[-1])
        # Now, since the route may delete it. Apart, so that the route does not meet a row loaded before its lock.
        with transaction() as apart:
            if row := named_by(apart, path):
                with seeing_bin(apart):
                    recording.named, recording.concerns = describe(apart, row), lineage(apart, row)

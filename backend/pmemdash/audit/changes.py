"""Gathers what a session flushes, with old and new values. Secrets and bookkeeping are left out."""

import json
import re
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ClauseElement, LargeBinary, event, inspect
from sqlalchemy.orm import Session, SessionTransaction

from pmemdash.audit.schemas import AuditField, AuditSubject
from pmemdash.audit.subjects import OWNERS, describe, lineage, owner_by
from pmemdash.core.database import Base

_LONGEST_VALUE = 10_000
_SECRET = re.compile(r"sealed|hash|password|secret|token|credential")
# Rows and columns that follow from what a person did, and would bury it.
_QUIET_TABLES = re.compile(
    r"artifact_chunk|audit_entry|data_set|event|execution_item|history_case|history_touch|hold|job|keyed_request"
    r"|notification|reset_link|known_address|machine|measurement|password_attempt"
    r"|run_log|run_target|series|setup_link|sign_in|time_axis|timeline"
)
_QUIET_COLUMNS = re.compile(
    r"id|number|\w+_id|(created|updated|edited|due|resent|finished|decided|checked|last|last_used|wake)_at|ending|version"
    r"|queue|lease_until|attempt|crashes|step|progress|outcome|waiting_for|batch|cases|seed|report|inventory|facts"
    r"|label_index|launch_labels|launch_findings|findings|case_keys|headline|params|labels|trial_count|sha256"
)

What = Literal["added", "changed", "removed"]


@dataclass
class Change:
    what: What
    row: Base
    savepoint: SessionTransaction | None
    values: dict[str, tuple[Any, Any]] = field(default_factory=dict)  # old and new, by column
    gone: AuditSubject | None = None  # a removed row is described while it is still there
    concerns: set[uuid.UUID] = field(default_factory=set)

    def subject(self, db: Session) -> AuditSubject:
        return self.gone or describe(db, self.row)

    def fields(self, db: Session) -> list[AuditField]:
        values = self.values
        if self.what == "added":
            values = {name: (None, value) for name, value in _loaded(self.row).items() if not _is_empty(value)}
        return [each for name, pair in values.items() for each in self._fields_of(db, name, *pair)]

    def _fields_of(self, db: Session, column: str, old: Any, new: Any) -> Iterator[AuditField]:
        name = column.removeprefix("user_")
        if _SECRET.search(column) or isinstance(inspect(type(self.row)).columns[column].type, LargeBinary):
            if self.what == "changed":
                yield AuditField(name=name.removeprefix("sealed_").removesuffix("_hash"), secret=True)
        elif column in OWNERS and self.what == "changed":
            owners = (owner_by(db, column, key) for key in (old, new))
            was, now = (describe(db, owner).name if owner else None for owner in owners)
            yield AuditField(name=OWNERS[column], old=was, new=now)
        elif not _QUIET_COLUMNS.fullmatch(column):
            yield from differences(name, old, new)


def _is_empty(value: object) -> bool:
    return value is None or value is False or value in ("", [], {})


def _loaded(row: Base) -> dict[str, Any]:
    state = inspect(row)
    return {key: state.dict[key] for key in state.mapper.columns.keys() if key in state.dict}  # noqa: SIM118


def _text(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}… ({len(text):,} characters)"


def differences(name: str, old: Any, new: Any) -> Iterator[AuditField]:
    """A mapping is compared key by key, so that one changed label is one line."""
    if isinstance(old, dict | None) and isinstance(new, dict | None):
        old, new = old or {}, new or {}
        for key in old | new:
            yield from differences(f"{name}.{key}", old.get(key), new.get(key))
    elif old != new:
        yield AuditField(name=name, old=_text(old), new=_text(new))


class Changes:
    def __init__(self, db: Session) -> None:
        self.all: list[Change] = []
        self._added: set[Base] = set()
        event.listen(db, "before_flush", self._gather)
        event.listen(db, "after_soft_rollback", self._forget)

    def _gather(self, db: Session, *_: object) -> None:
        savepoint = db.get_nested_transaction()
        for row in filter(_matters, db.new):
            self._added.add(row)
            self.all.append(Change("added", row, savepoint))
        for row in filter(_matters, db.dirty):
            if row not in self._added and (values := _edits(row)):
                left = {old for column, (old, _) in values.items() if column in OWNERS and old}
                self.all.append(Change("changed", row, savepoint, values, concerns=left))
        for row in filter(_matters, db.deleted):
            values = {name: (value, None) for name, value in _loaded(row).items() if not _is_empty(value)}
            self.all.append(Change("removed", row, savepoint, values, describe(db, row), lineage(db, row)))

    def _forget(self, db: Session, ended: SessionTransaction) -> None:
        self.all = [change for change in self.all if change.savepoint is not ended]


def _matters(row: Base) -> bool:
    return not _QUIET_TABLES.fullmatch(row.__tablename__)


def _edits(row: Base) -> dict[str, tuple[Any, Any]]:
    state, edits = inspect(row), {}
    for column in state.mapper.columns.keys():  # noqa: SIM118
        history = state.attrs[column].history
        if history.has_changes():
            old, new = (next(iter(side), None) for side in (history.deleted, history.added))
            edits[column] = (old, "set by the database" if isinstance(new, ClauseElement) else new)
    return edits

"""Encrypts the stored secrets again, with the current key. It can be stopped, and repeated, at any moment."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import Column, select, true, update
from sqlalchemy.orm import Session

from pmemdash.core import secrets
from pmemdash.core.database import transaction
from pmemdash.runs.models import Run
from pmemdash.tables import metadata


@dataclass
class Rotation:
    encrypted_again: int = 0
    already_current: int = 0
    unreadable: dict[str, int] = field(default_factory=dict)  # by table; they are left as they are


def sealed_columns() -> list[Column[Any]]:
    return [each for table in metadata.tables.values() for each in table.columns if each.name.startswith("sealed_")]


class _Secret(NamedTuple):
    column: Column[Any]
    key: list[Any]
    sealed: bytes
    is_needed: bool


def _stored(db: Session) -> Iterator[_Secret]:
    """A run that has ended needs its password no more, and nobody could enter it again."""
    for column in sealed_columns():
        needed = Run.finished_at.is_(None) | Run.due_at.is_not(None) if column.table is Run.__table__ else true()
        values = select(column, needed, *column.table.primary_key).where(column.is_not(None))
        for sealed, is_needed, *key in db.execute(values.execution_options(see_bin=True)).all():
            yield _Secret(column, key, sealed, is_needed)


def count_unreadable(db: Session) -> int:
    needed = [one.sealed for one in _stored(db) if one.is_needed]
    return sum(secrets.seal_again(sealed) is None for sealed in needed) if secrets.key_fingerprints() else len(needed)


def rotate() -> Rotation:
    done = Rotation()
    with transaction() as db:
        stored = list(_stored(db))
    for column, key, sealed, is_needed in stored:
        fresh = secrets.seal_again(sealed)
        if fresh is None:
            if is_needed:
                done.unreadable[column.table.name] = done.unreadable.get(column.table.name, 0) + 1
        elif fresh == sealed:
            done.already_current += 1
        else:
            done.encrypted_again += _replace(column, key, sealed, fresh)
    return done


def _replace(column: Column[Any], key: list[Any], sealed: bytes, fresh: bytes) -> int:
    """One row at a time holds up no worker. A value that someone has changed meanwhile stays."""
    same_row = [part == value for part, value in zip(column.table.primary_key, key, strict=True)]
    change = update(column.table).where(*same_row, column == sealed).values({column: fresh})
    with transaction() as db:
        return db.connection().execute(change.execution_options(see_bin=True)).rowcount

"""Restores a backup, in one transaction: all of it, or nothing."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

import psycopg
from alembic import command
from psycopg import sql
from sqlalchemy import Engine, text
from sqlalchemy.orm import Session

from pmemdash.backups import catalogue, destination, rotation, settling
from pmemdash.backups.archive import Manifest, Newer, Reader
from pmemdash.core.binned import seeing_bin
from pmemdash.core.errors import Invalid
from pmemdash.core.migrating import alembic_config
from pmemdash.core.revisions import KNOWN, MIGRATION_LOCK, refuse_newer, stored_revision
from pmemdash.published.loading import load_published


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    notes: list[str]  # what differs from the original, and what to do about it
    unreadable_secrets: int


def restore(engine: Engine, source: BinaryIO, *, original_stopped: bool = False) -> Restored:
    reader = Reader(source)
    header = reader.header
    if header.revision not in KNOWN:
        reader.finish()  # or is it damaged?
        raise Newer(f"version {header.pmemdash_version}, with schema {header.revision}")

    with catalogue.own_connection(engine) as (connection, cursor), connection.begin():
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": MIGRATION_LOCK})
        refuse_newer(stored_revision(connection))
        own = destination.clear(cursor)
        command.upgrade(alembic_config(connection), header.revision)
        try:
            notes = _load(cursor, reader)
        except (psycopg.DataError, psycopg.IntegrityError, psycopg.errors.UndefinedColumn) as error:
            reader.finish()
            raise Invalid(
                f"The backup does not fit its schema {header.revision}: {error.diag.message_primary}. "
                "Were the original's tables changed by hand?",
                code="backup_does_not_fit",
            ) from error
        manifest = reader.finish()
        command.upgrade(alembic_config(connection), "head")
        # It never commits, so it sends no wake-up. The scheduler finds what is due.
        with Session(connection) as db, seeing_bin(db):
            load_published(db)
            notes += settling.settle(db, header.created_at, original_stopped=original_stopped)
            destination.put_back(db, own)
            db.flush()
            unreadable = rotation.count_unreadable(db)
        cursor.execute(sql.SQL("ANALYZE {}").format(catalogue.listed(catalogue.table_names(cursor))))
    return Restored(manifest, notes, unreadable)


def _load(cursor: catalogue.Cursor, reader: Reader) -> list[str]:
    """Foreign keys are dropped and made again. That checks them all, in any order of tables, with no superuser."""
    names, keys, notes = catalogue.table_names(cursor), catalogue.foreign_keys(cursor), []
    for owner, key, _ in keys:
        cursor.execute(sql.SQL("ALTER TABLE {} DROP CONSTRAINT {}").format(*map(sql.Identifier, (owner, key))))
    for table, rows in reader.tables:
        if table.name not in names:
            notes.append(f"The table {table.name} is not pmemdash's, and was left out.")
            continue
        name = sql.Identifier(table.name)
        cursor.execute(sql.SQL("TRUNCATE {}").format(name))  # a migration may have put rows there
        statement = sql.SQL("COPY {} ({}) FROM STDIN").format(name, catalogue.listed(table.columns))
        with _without_the_drivers_log(), cursor.copy(statement) as copy:
            for row in rows:
                copy.write(row)
        for column, last in table.sequences.items():
            cursor.execute("SELECT setval(pg_get_serial_sequence(quote_ident(%s), %s), %s)", (table.name, column, last))
    cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # a table with a check outstanding cannot be altered
    cursor.execute("SET CONSTRAINTS ALL DEFERRED")
    for owner, key, definition in keys:
        adding = sql.SQL("ALTER TABLE {} ADD CONSTRAINT {} {}")
        cursor.execute(adding.format(sql.Identifier(owner), sql.Identifier(key), sql.SQL(definition)))
    return notes


@contextmanager
def _without_the_drivers_log() -> Iterator[None]:
    """When a damaged backup breaks a COPY off, psycopg would print "error ignored" before the true cause."""
    log = logging.getLogger("psycopg")
    was_disabled, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = was_disabled

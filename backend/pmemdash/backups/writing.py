"""Takes a backup: every table at one moment, while work goes on."""

from importlib.metadata import version
from typing import BinaryIO

from psycopg import sql
from sqlalchemy import Engine, text

from pmemdash.backups import catalogue
from pmemdash.backups.archive import Header, Manifest, TableHead, Writer
from pmemdash.core.errors import Conflict
from pmemdash.core.revisions import MIGRATION_LOCK, stored_revision
from pmemdash.core.secrets import key_fingerprints


def write_backup(engine: Engine, out: BinaryIO) -> Manifest:
    with catalogue.own_connection(engine) as (connection, cursor):
        # Before the snapshot, in which a table that a migration had rewritten meanwhile would look empty.
        connection.execute(text("SELECT pg_advisory_lock_shared(:key)"), {"key": MIGRATION_LOCK})
        connection.commit()
        connection.execute(text("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"))
        if (revision := stored_revision(connection)) is None:
            raise Conflict("The database has no tables of pmemdash, so there is nothing to back up.", code="no_tables")
        header = Header(
            created_at=connection.scalar(text("SELECT now()")),
            pmemdash_version=version("pmemdash"),
            postgres_version=connection.scalar(text("SHOW server_version")),
            revision=revision,
            key_fingerprint=next(iter(key_fingerprints()), None),
        )
        writer = Writer(out, header)
        for name in catalogue.table_names(cursor):
            if name not in catalogue.NOT_DATA:
                _copy_out(cursor, name, writer)
        return writer.finish()


def _copy_out(cursor: catalogue.Cursor, name: str, writer: Writer) -> None:
    columns = catalogue.columns_of(cursor, name)
    table = TableHead(name=name, columns=list(columns), sequences={})
    for column, sequence in columns.items():
        if sequence:  # not the column's maximum: a deleted run's number is never given out again
            [(last,)] = cursor.execute("SELECT pg_sequence_last_value(%s::regclass)", (sequence,))
            if last is not None:
                table.sequences[column] = last
    statement = sql.SQL("COPY {} ({}) TO STDOUT").format(sql.Identifier(name), catalogue.listed(table.columns))
    with cursor.copy(statement) as rows:
        writer.add(table, map(bytes, rows))

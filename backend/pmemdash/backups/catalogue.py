"""The tables as PostgreSQL has them. The models would not do: the database may be of another revision."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg import sql
from sqlalchemy import Connection, Engine

Cursor = psycopg.Cursor[tuple[Any, ...]]
NOT_DATA = ("alembic_version", "process")  # the manifest has the revision, and live processes rewrite their rows

# How values are written must not depend on the server's settings, and its time limits are meant for other work.
_SETTINGS = {
    "client_encoding": "UTF8",
    "DateStyle": "ISO",
    "IntervalStyle": "postgres",
    "TimeZone": "UTC",
    "bytea_output": "hex",
    "extra_float_digits": "3",
    "row_security": "off",
    "lock_timeout": "0",
    "statement_timeout": "0",
    "transaction_timeout": "0",
    "idle_in_transaction_session_timeout": "0",
}


@contextmanager
def own_connection(engine: Engine) -> Iterator[tuple[Connection, Cursor]]:
    """Its settings and locks end with the block. The cursor is the driver's, which COPY needs."""
    with engine.connect() as connection:
        driver = connection.connection.driver_connection
        assert isinstance(driver, psycopg.Connection)
        connection.detach()
        cursor = driver.cursor()
        for name, value in _SETTINGS.items():  # by way of pg_settings, since not every version has them all
            cursor.execute("SELECT set_config(name, %s, false) FROM pg_settings WHERE name = %s", (value, name))
        driver.commit()
        yield connection, cursor


def table_names(cursor: Cursor) -> list[str]:
    cursor.execute("SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1")
    return [name for (name,) in cursor]


def columns_of(cursor: Cursor, table: str) -> dict[str, str | None]:
    """Each stored column, with the sequence that numbers it."""
    cursor.execute(
        "SELECT attname, pg_get_serial_sequence(attrelid::regclass::text, attname) FROM pg_attribute "
        "WHERE attrelid = quote_ident(%s)::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '' "
        "ORDER BY attnum",
        (table,),
    )
    return dict(cursor.fetchall())


def foreign_keys(cursor: Cursor) -> list[tuple[Any, ...]]:
    """The table, the name and the definition of each."""
    return cursor.execute(
        "SELECT relname, conname, pg_get_constraintdef(k.oid) FROM pg_constraint k "
        "JOIN pg_class t ON t.oid = conrelid JOIN pg_namespace n ON n.oid = relnamespace "
        "WHERE contype = 'f' AND nspname = current_schema()"
    ).fetchall()


def listed(names: list[str]) -> sql.Composed:
    return sql.SQL(", ").join(map(sql.Identifier, names))

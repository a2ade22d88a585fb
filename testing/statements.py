"""The SQL that this process sends."""

from contextlib import contextmanager

from sqlalchemy import event

from pmemdash.core.database import get_engine


@contextmanager
def statements():
    seen = []

    def record(connection, cursor, statement, *rest):
        if "alembic_version" not in statement:  # asked once a second, by whichever request comes then
            seen.append(statement)

    event.listen(get_engine(), "before_cursor_execute", record)
    try:
        yield seen
    finally:
        event.remove(get_engine(), "before_cursor_execute", record)

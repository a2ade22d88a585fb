"""Puts the database back after each request, so that none takes away the token or the records that the next needs."""

import re
from contextlib import contextmanager

from sqlalchemy import event, text

from pmemdash.core.database import get_engine, transaction
from pmemdash.tables import metadata

_NOTE_CHANGES = """
CREATE SCHEMA kept;
CREATE TABLE kept.changed (name text);
CREATE FUNCTION kept.note() RETURNS trigger LANGUAGE plpgsql
AS 'BEGIN INSERT INTO kept.changed VALUES (TG_TABLE_NAME); RETURN NULL; END'
"""
_KEEP = """
CREATE TABLE kept."{0}" AS SELECT {1} FROM public."{0}";
CREATE TRIGGER note AFTER INSERT OR UPDATE OR DELETE ON public."{0}" FOR EACH ROW EXECUTE FUNCTION kept.note()
"""
_PUT_BACK = 'DELETE FROM public."{0}"; INSERT INTO public."{0}" ({1}) OVERRIDING SYSTEM VALUE TABLE kept."{0}"'


def _for_tables(statement, names):
    def columns(name):
        return ", ".join(f'"{column.name}"' for column in metadata.tables[name].columns if column.computed is None)

    return [statement.format(name, columns(name)) for name in names]


def keep():
    with transaction() as db:
        db.execute(text(";".join([_NOTE_CHANGES, *_for_tables(_KEEP, metadata.tables)])))


def changed_tables():
    with transaction() as db:
        return set(db.scalars(text("SELECT DISTINCT name FROM kept.changed")))


def rewind():
    if changed := changed_tables():
        without_triggers = "SET LOCAL session_replication_role = replica"  # foreign keys are triggers too
        with transaction() as db:
            db.execute(text(";".join([without_triggers, *_for_tables(_PUT_BACK, changed), "DELETE FROM kept.changed"])))


@contextmanager
def tables_read():
    """Gives a set, which fills with the tables that statements name."""
    names = set()

    def note(connection, cursor, statement, *_):
        names.update(re.findall(r'(?:FROM|JOIN) "?(\w+)', statement))

    event.listen(get_engine(), "before_cursor_execute", note)
    try:
        yield names
    finally:
        event.remove(get_engine(), "before_cursor_execute", note)

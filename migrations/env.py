"""Runs the migrations under a lock, each in a transaction of its own."""

from alembic import context
from sqlalchemy import Connection, text

from pmemdash.core.database import get_engine
from pmemdash.core.revisions import MIGRATION_LOCK, refuse_newer, stored_revision
from pmemdash.tables import metadata


def run(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, transaction_per_migration=True)
    with context.begin_transaction():
        context.run_migrations()


if (given := context.config.attributes.get("connection")) is not None:
    run(given)  # inside the caller's transaction, which holds the lock
else:
    with get_engine().connect() as own:
        own.detach()  # closing it then ends the lock and the timeouts
        own.execute(text("SELECT pg_advisory_lock(:key)"), {"key": MIGRATION_LOCK})
        own.execute(text("SET lock_timeout = '30s'"))
        own.execute(text("SET statement_timeout = '1h'"))
        own.commit()
        refuse_newer(stored_revision(own))
        own.rollback()
        run(own)

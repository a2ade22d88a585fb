"""Runs the migrations under a lock, each in a transaction of its own."""

from alembic import context
from sqlalchemy import text

from pmemdash.core.database import get_engine
from pmemdash.tables import metadata

MIGRATION_LOCK = 0x706D656D  # "pmem"

with get_engine().connect() as connection:
    connection.detach()  # closing it then ends the lock and the timeouts
    connection.execute(text("SELECT pg_advisory_lock(:key)"), {"key": MIGRATION_LOCK})
    connection.execute(text("SET lock_timeout = '30s'"))
    connection.execute(text("SET statement_timeout = '1h'"))
    connection.commit()
    context.configure(connection=connection, target_metadata=metadata, transaction_per_migration=True)
    with context.begin_transaction():
        context.run_migrations()

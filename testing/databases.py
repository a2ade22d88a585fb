"""A second database on the tests' server."""

import uuid
from contextlib import contextmanager

from sqlalchemy import create_engine, text

from pmemdash.core.database import get_engine


@contextmanager
def other_database():
    """The engine of one that has no tables, and that is gone when the block ends."""
    name = f"other_{uuid.uuid4().hex}"
    with get_engine().connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.execute(text(f"CREATE DATABASE {name}"))
        engine = create_engine(get_engine().url.set(database=name))
        try:
            yield engine
        finally:
            engine.dispose()
            connection.execute(text(f"DROP DATABASE {name} WITH (FORCE)"))

import pytest
from sqlalchemy import create_engine, text

from pmemdash.core.database import get_engine
from pmemdash.core.settings import get_settings


@pytest.fixture
def blank(database):
    """The engine of a second database, never migrated. Its owner is no superuser."""
    with get_engine().connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.execute(text("CREATE ROLE restorer LOGIN"))
        connection.execute(text("CREATE DATABASE restored OWNER restorer"))
        engine = create_engine(get_engine().url.set(database="restored", username="restorer"))
        yield engine
        engine.dispose()
        connection.execute(text("DROP DATABASE restored WITH (FORCE)"))
        connection.execute(text("DROP ROLE restorer"))


@pytest.fixture
def key_file(database, tmp_path, monkeypatch):
    """The key that was in use, now in a file."""
    path = tmp_path / "secret.key"
    path.write_text(get_settings().secret_key.get_secret_value())
    monkeypatch.setattr(get_settings(), "secret_key", None)
    monkeypatch.setattr(get_settings(), "secret_key_file", path)
    return path

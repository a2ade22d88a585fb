"""Alembic's view of the migrations. Only what migrates imports this, since Alembic is slow to load."""

from alembic.config import Config
from sqlalchemy import Connection

from pmemdash.core.revisions import migrations_dir


def alembic_config(connection: Connection | None = None) -> Config:
    """With a connection, the migrations run in its transaction."""
    config = Config(attributes={"connection": connection} if connection else {})
    config.set_main_option("script_location", str(migrations_dir()).replace("%", "%%"))
    return config

"""Migrates a world's database, and leaves an admin's token in the current folder."""

from pathlib import Path

from pmemdash import bootstrap
from pmemdash.core.database import transaction
from testing import factories

if __name__ == "__main__":
    bootstrap.migrate()
    with transaction() as db:
        Path("token").write_text(factories.make_token(db, factories.make_user(db)))

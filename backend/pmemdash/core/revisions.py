"""Whether the database has the schema that this code was written for. Alembic is too slow to load for this."""

import re
from pathlib import Path

from sqlalchemy import Connection, text
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from pmemdash.core.database import get_engine
from pmemdash.core.errors import AppError

MIGRATION_LOCK = 0x706D656D  # "pmem"


class OtherSchema(AppError):
    status = 503


class NewerDatabase(OtherSchema):
    code = "newer_database"


class NotMigrated(OtherSchema):
    code = "not_migrated"


def migrations_dir() -> Path:
    package = Path(__file__).parents[1]
    in_wheel = package / "migrations"
    return in_wheel if in_wheel.is_dir() else package.parents[1] / "migrations"


def _read_revisions() -> tuple[str, ...]:
    """The oldest first. Revisions are numbered, and a test holds this list to Alembic's."""
    sources = "".join(path.read_text(encoding="utf-8") for path in migrations_dir().glob("versions/*.py"))
    return tuple(sorted(re.findall(r'^revision = "(\w+)"$', sources, re.MULTILINE)))


# Read at once, since an upgrade may replace the files under a running process.
KNOWN = _read_revisions()
HEAD = KNOWN[-1]


def stored_revision(db: Connection | Session) -> str | None:
    """None for a database that was never migrated."""
    if db.scalar(text("SELECT to_regclass('alembic_version')")) is None:
        return None
    revision: str | None = db.scalar(text("SELECT max(version_num) FROM alembic_version"))
    return revision


def refuse_newer(stored: str | None) -> None:
    if stored is not None and stored not in KNOWN:
        raise NewerDatabase(
            f"A newer pmemdash has migrated the database: it has schema {stored}, and this pmemdash knows only up to "
            f"{HEAD}. Upgrade this pmemdash and start it again. To go back instead, restore a backup "
            "from before the upgrade."
        )


def require_current(db: Connection | Session) -> None:
    stored = stored_revision(db)
    refuse_newer(stored)
    if stored != HEAD:
        has = f"has schema {stored}" if stored else "has no tables yet"
        raise NotMigrated(f"The database {has}, and this pmemdash needs schema {HEAD}. Run `pmemdash admin migrate`.")


def mismatch() -> OtherSchema | None:
    """None also while the database does not answer: whoever uses it next finds that out, and has a way to wait."""
    try:
        with get_engine().connect() as connection:
            require_current(connection)
    except OtherSchema as error:
        return error
    except SQLAlchemyError:
        pass
    return None

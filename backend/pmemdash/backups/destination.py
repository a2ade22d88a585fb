"""The instance that a backup goes into. It is empty, and may be running, so it is asked in SQL of any revision."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from psycopg import errors, sql
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from pmemdash.accounts.models import LOCAL_USERNAME, ApiToken, User
from pmemdash.accounts.tokens import LOCAL_TOKEN, ensure_local_user
from pmemdash.backups import catalogue
from pmemdash.core.errors import Conflict
from pmemdash.hosts.service import register_local
from pmemdash.tables import metadata

_LOCK_ATTEMPTS = 150
_OF_LOCAL = "IN (SELECT id FROM target WHERE name = 'local')"
# The rows that a start makes, or a failed sign-in. Any other row is someone's.
_MADE_AT_START = {
    **dict.fromkeys(catalogue.NOT_DATA, "true"),
    **dict.fromkeys(("instance", "setup_link", "password_attempt", "published_figure", "published_value"), "true"),
    **dict.fromkeys(("machine", "host", "target"), "name = 'local'"),
    "study": "to_jsonb(study) ->> 'citation' IS NOT NULL",
    "volume": f"name IN ('disk', 'ram') AND target_id {_OF_LOCAL}",
    "job": "kind = 'check_host'",
    "account": f"username = '{LOCAL_USERNAME}'",
    "api_token": f"name = '{LOCAL_TOKEN}'",
}


@dataclass(frozen=True)
class Own:
    """What belongs to the data folder of `up`, and so outlasts a restore."""

    tokens: list[tuple[Any, ...]]
    work_dir: str | None
    folders: dict[str, str]


def clear(cursor: catalogue.Cursor) -> Own:
    """Drop the tables, if they hold nothing of anyone's."""
    names = catalogue.table_names(cursor)
    if not names:
        return Own([], None, {})
    if others := sorted({*names} - {*metadata.tables, *catalogue.NOT_DATA}):
        raise _not_empty(f"its database has tables that this pmemdash does not know ({', '.join(others)})")
    _require_empty(cursor, names)  # so that an instance in use is never even locked
    _lock(cursor, names)
    _require_empty(cursor, names)
    own = _own(cursor) if "target" in names else Own([], None, {})
    cursor.execute(sql.SQL("DROP TABLE {}").format(catalogue.listed(names)))
    return own


def _require_empty(cursor: catalogue.Cursor, names: list[str]) -> None:
    def has_data(name: str) -> bool:
        query = sql.SQL("SELECT 1 FROM {} WHERE ({}) IS NOT TRUE LIMIT 1")
        made = sql.SQL(_MADE_AT_START.get(name, "false"))
        return bool(cursor.execute(query.format(sql.Identifier(name), made)).fetchall())

    if used := list(filter(has_data, names)):
        more = f" and {len(used) - 5} more tables" if len(used) > 5 else ""
        raise _not_empty(f"it has data in {', '.join(used[:5])}{more}")


def _not_empty(cause: str) -> Conflict:
    return Conflict(
        f"A backup goes only into an empty instance, and this one is not: {cause}. Nothing was changed. "
        "Restore into a new data folder or a new database, before anyone creates an account there.",
        code="not_empty",
    )


def _lock(cursor: catalogue.Cursor, names: list[str]) -> None:
    """It gives way to the instance's own processes, sooner than PostgreSQL would end one for a deadlock."""
    cursor.execute("SET LOCAL lock_timeout = '200ms'")
    for _ in range(_LOCK_ATTEMPTS):
        try:
            with cursor.connection.transaction():
                cursor.execute(sql.SQL("LOCK TABLE {}").format(catalogue.listed(names)))
        except (errors.LockNotAvailable, errors.DeadlockDetected):
            continue
        cursor.execute("SET LOCAL lock_timeout = 0")
        return
    raise Conflict("Something keeps the database's tables locked. Stop it, and restore again.", code="database_busy")


def _own(cursor: catalogue.Cursor) -> Own:
    tokens = cursor.execute("SELECT token_hash, ending FROM api_token").fetchall()
    work_dir = cursor.execute("SELECT work_dir FROM target").fetchone()
    folders: dict[str, str] = dict(cursor.execute("SELECT name, path FROM volume").fetchall())
    return Own(tokens, work_dir[0] if work_dir else None, folders)


def put_back(db: Session, own: Own) -> None:
    """In place of the original's token and folders."""
    local_user = select(User.id).where(User.username == LOCAL_USERNAME)
    db.execute(delete(ApiToken).where(ApiToken.user_id.in_(local_user), ApiToken.name == LOCAL_TOKEN))
    for token_hash, ending in own.tokens:
        db.add(ApiToken(user_id=ensure_local_user(db), name=LOCAL_TOKEN, token_hash=token_hash, ending=ending))
    if own.work_dir:
        register_local(db, {name: Path(path) for name, path in own.folders.items()}, Path(own.work_dir))

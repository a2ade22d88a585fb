"""The checks that need the service's own settings. They go straight to PostgreSQL and Redis, and only read."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError
from rich.filesize import decimal
from sqlalchemy import select, text
from sqlalchemy.exc import ArgumentError, SQLAlchemyError
from sqlalchemy.orm import Session

from pmemdash.accounts.sso_settings import SsoSettings
from pmemdash.backups.rotation import count_unreadable
from pmemdash.cli.checkups.service import Documents
from pmemdash.cli.checkups.verdicts import Result, cause, judge_clock, skipped
from pmemdash.core import secrets
from pmemdash.core.database import transaction
from pmemdash.core.queue import redis_answers
from pmemdash.core.revisions import HEAD, OtherSchema, require_current
from pmemdash.core.settings import Settings, describe_wrong_settings
from pmemdash.embedded.tools import OLDEST_POSTGRES
from pmemdash.hosts.models import Host
from pmemdash.hosts.views import show_hosts
from pmemdash.sharing.queue import show_queue
from pmemdash.status.service import report

_NO_QUEUE = "memory://"
_FACTS = text(
    "SELECT current_setting('server_version_num')::int, pg_database_size(current_database()), "
    "current_setting('default_transaction_read_only')::bool OR pg_is_in_recovery(), clock_timestamp()"
)


@contextmanager
def _reading() -> Iterator[Session]:
    with transaction() as db:
        db.execute(text("SET TRANSACTION READ ONLY; SET LOCAL statement_timeout = '20s'"))
        yield db


def check_settings() -> list[Result]:
    """A wrong setting is then put aside for this process, so that the other checks can run."""
    wrong = []
    try:
        Settings()
    except ValidationError as error:
        wrong.append(describe_wrong_settings(error))
        for problem in error.errors():
            os.environ.pop(f"PMEMDASH_{problem['loc'][0]}".upper(), None)
        os.environ["PMEMDASH_REDIS_URL"] = os.environ.get("PMEMDASH_REDIS_URL") or _NO_QUEUE
    try:
        SsoSettings()
    except ValidationError as error:
        wrong += [f"Single sign-on: {one['msg'].removeprefix('Value error, ')}." for one in error.errors()]
    failed = [Result("settings", "failed", words, "Correct it, then start pmemdash again.") for words in wrong]
    return failed or [Result("settings", "ok", "They are complete and valid.")]


def check_database() -> list[Result]:
    try:
        with _reading() as db:
            asked_at = time.time()
            version, size_bytes, is_read_only, now = db.execute(_FACTS).one()
            clock = judge_clock(now.timestamp(), asked_at, time.time())
            return [_judge_server(version, size_bytes, is_read_only), _judge_schema(db), clock]
    except (ArgumentError, ValueError):
        message = "PMEMDASH_DATABASE_URL cannot be read."
        advice = "Write it as postgresql://USER:PASSWORD@HOST/DATABASE, with %40 for an @ in the password."
    except SQLAlchemyError as error:
        message = f"Cannot use the database: {cause(error)}"
        advice = "Start PostgreSQL, or correct PMEMDASH_DATABASE_URL."
    return [Result("database", "failed", message, advice), *skipped(("schema", "clock"), "It needs the database.")]


def _judge_server(version: int, size_bytes: int, is_read_only: bool) -> Result:
    major, minor = divmod(version, 10_000)
    facts = f"PostgreSQL {major}.{minor} holds {decimal(size_bytes)}."
    if is_read_only:
        return Result("database", "failed", f"{facts} It takes no writes.", "Name the primary server, not a standby.")
    if major < OLDEST_POSTGRES:
        return Result("database", "failed", facts, f"Back up, and restore into version {OLDEST_POSTGRES} or later.")
    return Result("database", "ok", facts)


def _judge_schema(db: Session) -> Result:
    try:
        require_current(db)
    except OtherSchema as error:
        message, _, advice = error.detail.partition(". ")
        return Result("schema", "failed", f"{message}.", advice)
    return Result("schema", "ok", f"The database has schema {HEAD}, which is this version's.")


def check_redis() -> list[Result]:
    if os.environ["PMEMDASH_REDIS_URL"] == _NO_QUEUE:
        return skipped(("redis",), "PMEMDASH_REDIS_URL is not set.")
    if redis_answers():
        return [Result("redis", "ok", "It answers.")]
    return [Result("redis", "failed", "Redis does not answer.", "Start it, or correct PMEMDASH_REDIS_URL.")]


def check_secret_key(has_tables: bool) -> list[Result]:
    try:
        secrets.get_cipher()
    except (RuntimeError, OSError, UnicodeError) as error:
        why = f"Its file cannot be read: {error.strerror}." if isinstance(error, OSError) else "There is no usable key."
        advice = (
            "Set PMEMDASH_SECRET_KEY or PMEMDASH_SECRET_KEY_FILE to the instance's key, "
            f"of {secrets.MIN_KEY_LENGTH} characters or more."
        )
        return [Result("secret_key", "failed", why, advice)]
    if not has_tables:
        return skipped(("secret_key",), "A key is set, but trying it needs the database.")
    with _reading() as db:
        unreadable = count_unreadable(db)
    if unreadable:
        advice = f"Find the key that was in use and {secrets.where_old_keys_go()}, or enter the credentials again."
        return [Result("secret_key", "failed", f"Stored credentials that it does not open: {unreadable}.", advice)]
    return [Result("secret_key", "ok", "It opens every stored credential.")]


def read_documents() -> Documents:
    """What the API would answer, for when it does not."""
    with _reading() as db:
        hosts = show_hosts(db, db.scalars(select(Host).order_by(Host.name)).all())
        return Documents(
            status=report(db).model_dump(mode="json"),
            hosts=[host.model_dump(mode="json") for host in hosts],
            queue=show_queue(db).model_dump(mode="json"),
        )

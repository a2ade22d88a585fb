"""How the commands that go straight to the database find it, and what they say when that fails."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from pmemdash.cli.errors import CommandError, Refused
from pmemdash.embedded.errors import StartError
from pmemdash.embedded.instance import default_data_dir, find_instance

DataDir = Annotated[
    Path | None, typer.Option("--data-dir", help="The data folder of `pmemdash up`, which may be running or not.")
]


@contextmanager
def database(data_dir: Path | None = None, *, create: bool = False) -> Iterator[None]:
    """With `create`, a folder that is named may be a new one."""
    with ExitStack() as cleanup:
        if folder := _folder(data_dir, create):
            from pmemdash.embedded.direct import folder_settings

            try:
                settings = cleanup.enter_context(folder_settings(folder))
            except (StartError, OSError) as error:
                raise CommandError("database_unavailable", str(error)) from error
            if "PMEMDASH_SECRET_KEY_FILE" in settings:  # the key that the instance itself uses
                os.environ.pop("PMEMDASH_SECRET_KEY", None)
            os.environ.update(settings)
            if not os.environ.get("PMEMDASH_DATABASE_URL"):
                raise Refused("no_database", f"The instance on {folder} was given PMEMDASH_DATABASE_URL. Set it too.")
        # The settings insist on a queue, which nothing here uses.
        os.environ["PMEMDASH_REDIS_URL"] = os.environ.get("PMEMDASH_REDIS_URL") or "memory://"
        with _explained():
            yield


def _folder(named: Path | None, create: bool) -> Path | None:
    """None when PMEMDASH_DATABASE_URL is all there is to know."""
    has_url = bool(os.environ.get("PMEMDASH_DATABASE_URL"))
    folder = (named or default_data_dir()).expanduser().resolve()
    is_running, has_data = find_instance(folder) is not None, os.access(folder / "postgres", os.F_OK)
    if named is None:
        if has_url:
            return None
        # With PMEMDASH_URL set, the person means that server, and the local database would be the wrong one.
        if os.environ.get("PMEMDASH_URL") or not (is_running or has_data):
            raise Refused(
                "no_database",
                "This command goes straight to the database. Set PMEMDASH_DATABASE_URL, as in "
                "postgresql://USER:PASSWORD@HOST/DATABASE, or name the folder of `pmemdash up` with --data-dir.",
            )
    elif has_url and (has_data or not is_running):
        raise Refused("usage", "--data-dir and PMEMDASH_DATABASE_URL each name a database. Give only one of them.")
    elif not (is_running or has_data or create):
        raise Refused("no_database", f"{folder} holds no data of `pmemdash up`.")
    return folder


@contextmanager
def refusals() -> Iterator[None]:
    from pmemdash.core.errors import AppError

    try:
        yield
    except AppError as error:
        raise (CommandError if error.status >= 500 else Refused)(error.code, error.detail) from error


@contextmanager
def _explained() -> Iterator[None]:
    import psycopg
    from alembic.util import CommandError as MigrationError
    from sqlalchemy.exc import ArgumentError, DBAPIError

    try:
        with refusals():
            yield
    except ArgumentError as error:
        raise Refused("bad_url", "Write PMEMDASH_DATABASE_URL as postgresql://USER:PASSWORD@HOST/DATABASE.") from error
    except MigrationError as error:
        raise CommandError("migration_failed", f"Cannot migrate: {error}.") from error
    except (DBAPIError, psycopg.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        if isinstance(cause, psycopg.errors.UndefinedTable):
            raise CommandError("not_migrated", "The database lacks a table. Run `pmemdash admin migrate`.") from error
        raise CommandError("database_unavailable", f"Cannot use the database: {cause}") from error

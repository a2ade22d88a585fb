"""`pmemdash admin`: the commands that go straight to the database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.errors import CommandError, Refused
from pmemdash.cli.users import User, show_link
from pmemdash.embedded.instance import find_instance

app = typer.Typer(help="Look after the database that PMEMDASH_DATABASE_URL names.")


@app.command()
def migrate(as_json: options.AsJson = False) -> None:
    """Bring the database's tables up to this version.

    Example: PMEMDASH_DATABASE_URL=postgresql://pmemdash@db/pmemdash pmemdash admin migrate
    """
    with _database():
        from pmemdash import bootstrap

        bootstrap.migrate()
    if as_json:
        output.emit({"up_to_date": True})
    else:
        output.say("The database is up to date.")


@app.command()
def setup_link(as_json: options.AsJson = False) -> None:
    """Print a one-time link that creates the first admin. Earlier links stop working.

    Example: pmemdash admin setup-link
    """
    with _database():
        from pmemdash import bootstrap

        link = bootstrap.first_admin_link()
    if link is None:
        raise Refused("already_set_up", "There is an admin already, so there is no set-up link. Sign in instead.")
    if as_json:
        output.emit({"link": link})
    else:
        output.link(link)


@app.command()
def reset_link(
    user: User,
    reactivate: Annotated[bool, typer.Option("--reactivate", help="Also let a deactivated person in again.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Print a one-time link that sets a person's password, for when no admin can sign in.

    Example: pmemdash admin reset-link admin
    """
    with _database():
        from pmemdash import bootstrap
        from pmemdash.core.errors import AppError

        try:
            issued = bootstrap.reset_link(user, reactivate=reactivate)
        except AppError as error:
            raise Refused(error.code, error.detail) from error
    output.report(issued.model_dump(mode="json"), show_link, as_json)


@contextmanager
def _database() -> Iterator[None]:
    if not os.environ.get("PMEMDASH_DATABASE_URL"):
        # With PMEMDASH_URL set, the person means that server, and the local database would be the wrong one.
        local = None if os.environ.get("PMEMDASH_URL") else find_instance()
        if local is None:
            raise Refused(
                "no_database",
                "This command goes straight to the database. Set PMEMDASH_DATABASE_URL, as in "
                "postgresql://USER:PASSWORD@HOST/DATABASE, or run it beside `pmemdash up`.",
            )
        os.environ.update(local.settings)
    # The settings insist on a queue, which nothing here uses.
    os.environ["PMEMDASH_REDIS_URL"] = os.environ.get("PMEMDASH_REDIS_URL") or "memory://"

    from alembic.util import CommandError as MigrationError
    from psycopg.errors import UndefinedTable
    from sqlalchemy.exc import ArgumentError, DBAPIError

    from pmemdash.core.revisions import OtherSchema

    try:
        yield
    except OtherSchema as error:
        raise CommandError(error.code, error.detail) from error
    except ArgumentError as error:
        raise Refused("bad_url", "Write PMEMDASH_DATABASE_URL as postgresql://USER:PASSWORD@HOST/DATABASE.") from error
    except MigrationError as error:
        raise CommandError("migration_failed", f"Cannot migrate: {error}.") from error
    except DBAPIError as error:
        if isinstance(error.orig, UndefinedTable):
            raise CommandError("not_migrated", "The database lacks a table. Run `pmemdash admin migrate`.") from error
        raise CommandError("database_unavailable", f"Cannot use the database: {error.orig}") from error

"""`pmemdash admin`: the commands that go straight to the database."""

from typing import Annotated

import typer

from pmemdash.cli import backups, direct, keys, options, output
from pmemdash.cli.errors import Refused
from pmemdash.cli.users import User, show_link, show_users

app = typer.Typer(help="Look after the database of `pmemdash up`, or the one that PMEMDASH_DATABASE_URL names.")
for command in (backups.backup, backups.verify, backups.restore, keys.rotate_key):
    app.command()(command)


@app.command()
def migrate(data_dir: direct.DataDir = None, as_json: options.AsJson = False) -> None:
    """Bring the database's tables up to this version.

    Example: PMEMDASH_DATABASE_URL=postgresql://pmemdash@db/pmemdash pmemdash admin migrate
    """
    with direct.database(data_dir):
        from pmemdash import bootstrap

        bootstrap.migrate()
    if as_json:
        output.emit({"up_to_date": True})
    else:
        output.say("The database is up to date.")


@app.command()
def setup_link(data_dir: direct.DataDir = None, as_json: options.AsJson = False) -> None:
    """Print a one-time link that creates the first admin. Earlier links stop working.

    Example: pmemdash admin setup-link
    """
    with direct.database(data_dir):
        from pmemdash import bootstrap

        link = bootstrap.first_admin_link()
    if link is None:
        raise Refused(
            "already_set_up",
            "There is an admin already, so there is no set-up link. Sign in, or use `pmemdash admin reset-link`.",
        )
    if as_json:
        output.emit({"link": link})
    else:
        output.link(link)


@app.command()
def users(data_dir: direct.DataDir = None, as_json: options.AsJson = False) -> None:
    """List everyone who has an account, for when no admin can sign in.

    Example: pmemdash admin users
    """
    with direct.database(data_dir):
        from pmemdash import bootstrap

        people = bootstrap.list_people()
    output.report([each.model_dump(mode="json") for each in people], show_users, as_json)


@app.command()
def reset_link(
    user: User,
    reactivate: Annotated[bool, typer.Option("--reactivate", help="Also let a deactivated person in again.")] = False,
    make_admin: Annotated[bool, typer.Option("--make-admin", help="Also make the person an admin.")] = False,
    data_dir: direct.DataDir = None,
    as_json: options.AsJson = False,
) -> None:
    """Print a one-time link that sets a person's password, for when no admin can sign in.

    Example: pmemdash admin reset-link admin
    """
    with direct.database(data_dir):
        from pmemdash import bootstrap

        issued = bootstrap.reset_link(user, reactivate=reactivate, make_admin=make_admin)
    output.report(issued.model_dump(mode="json"), show_link, as_json)

"""`pmemdash user`."""

from enum import StrEnum
from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.output import Document
from pmemdash.cli.views.values import moment

app = typer.Typer(help="Invite people, and change what they may do. For admins.")


class Role(StrEnum):
    viewer = "viewer"
    member = "member"
    admin = "admin"


User = Annotated[str, typer.Argument(metavar="USER", help="A user name or an id.")]


@app.command("list")
def list_users(as_json: options.AsJson = False) -> None:
    """List everyone who has an account.

    Example: pmemdash user list
    """
    output.report(list(connect().list_all("users")), show_users, as_json)


def show_users(users: list[Document]) -> None:
    if not users:
        output.say("There are none. To create the first admin: pmemdash admin setup-link")
        return
    rows = [
        (one["username"], one["role"], _state(one), "single sign-on" if one["single_sign_on"] else "password")
        for one in users
    ]
    output.table(("Name", "Role", "State", "Signs in with"), rows)


def _state(user: Document) -> str:
    return "active" if user["active"] else "deactivated"


@app.command()
def invite(
    role: Annotated[Role, typer.Option(help="The new account's role.")] = Role.member,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Whom it is for.")] = None,
    expires_in_days: Annotated[int | None, typer.Option(metavar="N", help="7 unless given.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Print a link that creates one account.

    Example: pmemdash user invite --role viewer --note "storage team"
    """
    body = options.given(role=role.value, note=note, expires_in_days=expires_in_days)
    output.report(connect().post("invitations", body=body), show_link, as_json)


def show_link(issued: Document) -> None:
    output.link(issued["link"])
    output.tell(f"It works once, until {moment(issued['expires_at'])}.")


@app.command()
def invitations(as_json: options.AsJson = False) -> None:
    """List the invitations that can still be used.

    Example: pmemdash user invitations
    """
    output.report(list(connect().list_all("invitations")), _show_invitations, as_json)


def _show_invitations(found: list[Document]) -> None:
    if not found:
        output.say("No invitation is open.")
        return
    rows = [(one["id"], one["role"], one["note"] or "", moment(one["expires_at"])) for one in found]
    output.table(("Id", "Role", "For", "Expires"), rows, whole=("Id",))


@app.command()
def revoke_invitation(
    invitation: Annotated[str, typer.Argument(metavar="ID", help="From `pmemdash user invitations`.")],
    as_json: options.AsJson = False,
) -> None:
    """Stop an invitation from working.

    Example: pmemdash user revoke-invitation 7c9e6679-7425-40de-944b-e07fc1f90ae7
    """
    connect().delete("invitations", invitation)
    output.report({"revoked": invitation}, lambda _: output.say("The invitation is revoked."), as_json)


def _change(user: str, body: Document, as_json: bool) -> None:
    changed = connect().patch("users", user, body=body)
    output.report(changed, lambda one: output.say(f"{one['username']}: {one['role']}, {_state(one)}."), as_json)


@app.command()
def set_role(user: User, role: Annotated[Role, typer.Argument()], as_json: options.AsJson = False) -> None:
    """Change a person's role. Their tokens follow at once.

    Example: pmemdash user set-role tester viewer
    """
    _change(user, {"role": role.value}, as_json)


@app.command()
def deactivate(user: User, as_json: options.AsJson = False) -> None:
    """End a person's sign-ins, tokens and links. What they made stays.

    Example: pmemdash user deactivate tester
    """
    _change(user, {"active": False}, as_json)


@app.command()
def reactivate(user: User, as_json: options.AsJson = False) -> None:
    """Let a person sign in again. Their old tokens stay revoked.

    Example: pmemdash user reactivate tester
    """
    _change(user, {"active": True}, as_json)


@app.command()
def reset_link(user: User, as_json: options.AsJson = False) -> None:
    """Print a link that sets a person's password.

    Example: pmemdash user reset-link tester
    """
    output.report(connect().post("users", user, "reset-link"), show_link, as_json)

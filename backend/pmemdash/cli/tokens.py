"""`pmemdash token`."""

from enum import StrEnum
from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.output import Document
from pmemdash.cli.views.values import moment

app = typer.Typer(help="Create and revoke API tokens.")


class Scope(StrEnum):
    read = "read"
    write = "write"
    admin = "admin"


@app.command()
def create(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Such as the place where it will be used.")],
    scope: Annotated[Scope | None, typer.Option(help="Unless given, all that you may do.")] = None,
    expires_in_days: Annotated[
        int | None, typer.Option(metavar="N", help="Unless given, it lasts as long as the token in use.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Print a new token that acts as you. It is not shown again.

    Example: pmemdash token create "nightly CI" --scope write --expires-in-days 90
    """
    body = options.given(name=name, scope=scope and scope.value, expires_in_days=expires_in_days)
    output.report(connect().post("tokens", body=body), _show_new, as_json)


def _show_new(token: Document) -> None:
    output.say_verbatim(token["token"])
    output.tell(f"Scope: {token['scope']}. Expires: {_expiry(token)}. It is not shown again.")


def _expiry(token: Document) -> str:
    return "expired" if token["expired"] else moment(token["expires_at"]) if token["expires_at"] else "never"


@app.command("list")
def list_tokens(
    everyone: Annotated[bool, typer.Option("--everyone", help="Those of all people. For admins.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """List your tokens.

    Example: pmemdash token list --everyone
    """
    output.report(list(connect().list_all("tokens", query={"everyone": everyone})), _show_all, as_json)


def _show_all(tokens: list[Document]) -> None:
    rows = [(one["id"], one["name"], one["user"]["username"], one["scope"], _expiry(one)) for one in tokens]
    output.table(("Id", "Name", "Owner", "Scope", "Expires"), rows, whole=("Id",))


@app.command()
def revoke(
    token: Annotated[str, typer.Argument(metavar="ID", help="From `pmemdash token list`.")],
    as_json: options.AsJson = False,
) -> None:
    """Stop a token from working. An admin may revoke anyone's.

    Example: pmemdash token revoke 7c9e6679-7425-40de-944b-e07fc1f90ae7
    """
    connect().delete("tokens", token)
    output.report({"revoked": token}, lambda _: output.say("The token is revoked."), as_json)

"""`pmemdash target add-database`, `databases` and `remove-database`."""

from typing import Annotated, Any, Literal

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.options import TargetName
from pmemdash.cli.output import Document
from pmemdash.cli.prompts import read_secret

DatabaseName = Annotated[str, typer.Argument(metavar="NAME", help="The database's name in pmemdash.")]


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


def add_database(
    target: TargetName,
    name: DatabaseName,
    dbms: Annotated[
        Literal["mysql", "mariadb", "postgresql", "oracle", "sqlserver"],
        _option("KIND", "mysql, mariadb, postgresql, oracle or sqlserver."),
    ],
    user: Annotated[str, _option("NAME", "The account that benchmarks log in with.")],
    password_file: Annotated[str | None, _option("PATH", "A file with its password, or - to be asked.")] = None,
    address: Annotated[
        str | None, typer.Option("--address", metavar="ADDRESS", help="As load clients reach it. Else the target's.")
    ] = None,
    port: Annotated[int | None, _option("N", "Else the usual one of its kind.")] = None,
    database: Annotated[str | None, _option("NAME", "The database to connect to, or Oracle's service name.")] = None,
    admin_user: Annotated[str | None, _option("NAME", "The account that builds HammerDB's schema.")] = None,
    admin_password_file: Annotated[str | None, _option("PATH", "A file with its password, or -.")] = None,
    volume: Annotated[list[str] | None, _option("ROLE=NAME", "The volume that holds its data or its log.")] = None,
    config: Annotated[str | None, _option("LABEL", "The config label of its runs.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Allow benchmarks to create and drop their tables in a database server that runs on a target.

    Example: pmemdash target add-database db-03 main --dbms postgresql --user bench --password-file -
    """
    spec = options.given(
        name=name,
        dbms=dbms,
        username=user,
        password=read_secret(password_file, "password"),
        address=address,
        port=port,
        database=database,
        admin_username=admin_user,
        admin_password=read_secret(admin_password_file, "admin's password"),
        volumes=options.pairs("--volume", volume),
        config=config,
    )
    added = connect().post("targets", target, "databases", body=spec)
    output.report(added, lambda _: output.say(f"Runs on {target} can now take --database {name}."), as_json)


def databases(target: TargetName, as_json: options.AsJson = False) -> None:
    """List the existing databases that benchmarks may use on a target.

    Example: pmemdash target databases db-03
    """
    output.report(connect().get("targets", target, "databases"), _show, as_json)


def _show(found: list[Document]) -> None:
    if not found:
        output.say("It has none. An admin can add one with `pmemdash target add-database`.")
        return
    rows = [
        (
            one["name"],
            one["dbms"],
            f"{one['username']}@{one['address'] or '(the target)'}:{one['port']}",
            ", ".join(f"{role}={volume}" for role, volume in one["volumes"].items()),
            one["config"] or "",
        )
        for one in found
    ]
    output.table(("Name", "Kind", "Login", "Volumes", "Config"), rows)


def remove_database(target: TargetName, name: DatabaseName, as_json: options.AsJson = False) -> None:
    """Withdraw the permission to use a database, and forget its passwords. Nothing in it is touched.

    Example: pmemdash target remove-database db-03 main
    """
    connect().delete("targets", target, "databases", name)
    output.report({"removed": name}, lambda _: output.say(f"Benchmarks on {target} may no longer use {name}."), as_json)

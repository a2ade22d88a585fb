"""An existing MySQL, MariaDB or PostgreSQL server. A run creates one database there, and touches no other."""

from dataclasses import replace

from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Command, Placement, Refusal
from pmemdash.workloads.sql import settings, tools
from pmemdash.workloads.sql.login import Login
from pmemdash.workloads.sql.params import ServerParams

_SLOW_STATEMENT_S = 3600
_OR_WARN = (
    '"$@" || echo "Changed pages could not be written out, so the warm-up has to absorb them. '
    'The user needs the right to CHECKPOINT, or to FLUSH TABLES." >&2'
)


def login(placement: Placement) -> Login:
    use = placement.database
    assert use is not None
    # MySQL's clients take `localhost` for the system's socket, whatever the port.
    host = "127.0.0.1" if use.address == "localhost" else use.address
    database = use.database if use.dbms == "postgresql" else None
    return Login(use.dbms, host, use.port, use.username, placement.password, database, "client")


def check(dbms: str, params: ServerParams, placement: Placement) -> list[Finding]:
    findings = check_choice(dbms, params, placement)
    client = placement.of("client")
    client.require(tools.client_tool(dbms, client))
    return findings


def check_choice(dbms: str | None, params: ServerParams, placement: Placement) -> list[Finding]:
    use = placement.database
    assert use is not None
    if use.dbms != dbms:
        cause = f"The database {use.name} is {use.dbms}, not {dbms}."
        raise Refusal("wrong_dbms", cause, "Choose another database, or leave dbms out.", "dbms")
    if unused := [name for name in ServerParams.model_fields if getattr(params, name) is not None]:
        message = f"The database {use.name} keeps its own settings, so these have no effect: {', '.join(unused)}."
        return [Finding("settings_unused", "info", message)]
    return []


def settle(own: Login, placement: Placement, tables: str) -> list[Command]:
    """Before every trial: record the settings, and write out what loading or the last trial left in the cache."""
    flush = ["CHECKPOINT"] if own.dbms == "postgresql" else [f"FLUSH TABLES {tables} FOR EXPORT", "UNLOCK TABLES"]
    argv = ("sh", "-c", _OR_WARN, "flush", *own.argv(placement, *flush))
    return [
        own.sql(placement, "settings", "Reading the server's settings", *settings.durability_check(own.dbms)),
        own.command("flush", "Writing out changed pages", argv, _SLOW_STATEMENT_S),
    ]


def drop(placement: Placement) -> Command:
    admin, name = login(placement), placement.data_set
    statements = [f"DROP DATABASE IF EXISTS {name}"]
    if admin.dbms == "postgresql":  # a cancelled client's statement runs on, and would keep the database in use
        ours = f"datname = '{name}' AND usename = current_user"
        statements.insert(0, f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {ours}")
    command = admin.sql(placement, "drop-database", "Dropping the database", *statements, deadline_s=_SLOW_STATEMENT_S)
    return replace(command, once=True)

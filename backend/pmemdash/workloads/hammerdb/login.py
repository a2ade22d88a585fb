"""How HammerDB reaches the database, and which names and passwords it can carry."""

import re
from dataclasses import dataclass, field

from pmemdash.workloads.base import HIDDEN, Placement, Refusal
from pmemdash.workloads.facts import DatabaseUse, Dbms
from pmemdash.workloads.sql.private import PrivateServer

SCHEMA = "tpcc"
# HammerDB pastes these into Tcl that it evaluates again, and into SQL, so no quoting here would protect them.
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_SERVICE = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]*")
_HOST = re.compile(r"[A-Za-z0-9_:][A-Za-z0-9_.:-]*")
_SIGNS = {"oracle": "_#", "sqlserver": "_#.,:+=!%^*~?@/$-"}
_USUAL_SIGNS = "_#.,:+=!%^*~?@/-"


@dataclass(frozen=True)
class Login:
    dbms: Dbms
    host: str
    port: int
    user: str
    database: str  # or Oracle's service
    password: str = field(repr=False)
    admin: str  # the user, where there is no other
    admin_password: str = field(repr=False)

    @property
    def schema(self) -> str:
        return self.user if self.dbms == "oracle" else self.database

    @property
    def secrets(self) -> dict[str, str]:
        return {"password": self.password, "admin-password": self.admin_password}


def login_to(database: DatabaseUse, placement: Placement) -> Login:
    return Login(
        database.dbms,
        # MySQL's clients take `localhost` for the system's socket, whatever the port.
        "127.0.0.1" if database.address == "localhost" else database.address,
        database.port,
        database.username,
        database.database or SCHEMA,
        placement.password,
        database.admin_username or database.username,
        placement.admin_password if database.admin_username else placement.password,
    )


def private_login(server: PrivateServer, dbms: Dbms) -> Login:
    own = server.login
    return Login(dbms, own.host, own.port, own.user, SCHEMA, own.password, own.user, own.password)


def check_login(database: DatabaseUse, placement: Placement) -> None:
    login = login_to(database, placement)
    is_oracle = login.dbms == "oracle"
    if is_oracle and not (database.admin_username and database.database):
        cause = f"HammerDB needs Oracle's service name and an administrator, and {database.name} lacks one of them."
        raise Refusal("database_incomplete", cause, "Add both to the database; the administrator is usually system.")
    for what, text, allowed in (
        ("address", login.host, _SERVICE if is_oracle else _HOST),
        ("user name", login.user, _NAME),
        ("administrator's name", login.admin, _NAME),
        ("database name", login.database, _SERVICE if is_oracle else _NAME),
    ):
        if not allowed.fullmatch(text):
            cause = f"HammerDB cannot quote the {what} of {database.name}, {text!r}."
            raise Refusal("database_unquotable", cause, "Use one of letters, digits and _.")
    signs = _SIGNS.get(login.dbms, _USUAL_SIGNS)
    for password in (login.password, login.admin_password):
        if password != HIDDEN and not re.fullmatch(f"[A-Za-z0-9{re.escape(signs)}]+", password):
            cause = f"A password of {database.name} is empty, or has a character that HammerDB cannot quote."
            raise Refusal("database_unquotable", cause, f"Use one of letters, digits and {' '.join(signs)}")

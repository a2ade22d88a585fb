from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr, StringConstraints

from pmemdash.core.schemas import Input, Line, Output, Slug, examples
from pmemdash.workloads.facts import Dbms


def _usable(password: SecretStr) -> SecretStr:
    text = password.get_secret_value()
    if len(text) > 200 or not text.isprintable():
        raise ValueError("use one line of at most 200 printable characters")
    return password


Password = Annotated[SecretStr, AfterValidator(_usable)]
# These become arguments of the load tools, so none may look like an option or a connection string.
Address = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9:][A-Za-z0-9._:-]{0,252}$")]
Identifier = Annotated[str, StringConstraints(pattern=r"^\w[\w$#@.-]{0,127}$")]


class _Settings(Input):
    address: Address | None = Field(None, description="As the load client reaches it. Else the target's own.")
    port: int | None = Field(None, ge=1, le=65535, description="Else the usual one of its kind.")
    database: Identifier | None = Field(None, description="The database to connect to, or Oracle's service name.")
    password: Password | None = None
    admin_username: Identifier | None = Field(None, description="For building HammerDB's schema.")
    admin_password: Password | None = None
    volumes: dict[Slug, Slug] = Field(
        {}, max_length=8, description="The target's volume that holds each role: data, log, log-buffer."
    )
    config: Line | None = Field(None, description="The `config` label of its runs.")


class DatabaseIn(_Settings):
    name: Slug
    dbms: Dbms
    username: Identifier

    model_config = examples({"name": "orders", "dbms": "postgresql", "username": "bench", "password": "its password"})


class DatabasePatch(_Settings):
    """Only the fields that are sent change."""

    username: Identifier = ""

    model_config = examples({"port": 5433})


class DatabaseOut(Output):
    """Its passwords are never returned."""

    name: str
    dbms: Dbms
    address: str | None = Field(description="Null means the target's own.")
    port: int
    username: str
    database: str | None
    admin_username: str | None
    volumes: dict[str, str]
    config: str | None
    created_at: datetime

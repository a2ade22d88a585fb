"""How programs log in to a MySQL, MariaDB or PostgreSQL server. The password is only ever in a secret file."""

from dataclasses import dataclass, field

from pmemdash.workloads.base import Command, Part, Placement
from pmemdash.workloads.sql.tools import client_tool


@dataclass(frozen=True)
class Login:
    dbms: str
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    database: str | None  # None: MySQL needs none
    part: Part  # from which `host` leads to the server

    @property
    def env(self) -> dict[str, str]:
        if self.dbms != "postgresql":
            return {}
        # As an argument, a database's name could pass for a whole connection string.
        own = {"PGDATABASE": self.database or "postgres", "PGPASSFILE": ".pmemdash/pgpass"}
        return own | dict.fromkeys(("PGHOSTADDR", "PGPASSWORD", "PGOPTIONS"), "")  # whatever the login has set

    @property
    def options(self) -> tuple[str, ...]:
        user = "username" if self.dbms == "postgresql" else "user"
        return (f"--host={self.host}", f"--port={self.port}", f"--{user}={self.user}")

    @property
    def secret_files(self) -> dict[str, str]:
        escaped = self.password.replace("\\", "\\\\")
        if self.dbms == "postgresql":
            return {"pgpass": "*:*:*:*:" + escaped.replace(":", r"\:") + "\n"}
        return {"client.cnf": '[client]\npassword="' + escaped.replace('"', r"\"") + '"\n'}

    def argv(self, placement: Placement, *statements: str) -> tuple[str, ...]:
        """The client, which ends with a failure at the first statement that fails."""
        program = placement.of(self.part).path(client_tool(self.dbms, placement.of(self.part)))
        if self.dbms == "postgresql":
            plain = ("--no-psqlrc", "--no-password", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1")
            return (program, *plain, *self.options, *(f"--command={statement}" for statement in statements))
        return (
            *(program, "--defaults-file=.pmemdash/client.cnf", "--protocol=tcp", "--batch", "--skip-column-names"),
            *self.options,
            *([f"--database={self.database}"] if self.database else []),
            f"--execute={'; '.join(statements)}",
        )

    def command(self, name: str, title: str, argv: tuple[str, ...], deadline_s: int) -> Command:
        """Any program that logs in this way."""
        return Command(
            name, title, argv, deadline_s, env=self.env, secret_files=self.secret_files, part=self.part, measured=False
        )

    def sql(self, placement: Placement, name: str, title: str, *statements: str, deadline_s: int = 600) -> Command:
        return self.command(name, title, self.argv(placement, *statements), deadline_s)

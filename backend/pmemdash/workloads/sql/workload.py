"""What sysbench and pgbench share: a database of the run's own, on a private server or on an existing one."""

from abc import abstractmethod
from dataclasses import replace
from typing import TypeVar

from pmemdash.metrics.labels import Labels, spell_size
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Command, Footprint, OpenRun, Placement, Refusal, Tool, Workload
from pmemdash.workloads.placing import storage_labels
from pmemdash.workloads.sql import advice, existing, tools
from pmemdash.workloads.sql.login import Login
from pmemdash.workloads.sql.params import LoadParams
from pmemdash.workloads.sql.private import PrivateServer

L = TypeVar("L", bound=LoadParams)

GRACE_S = 300  # for connecting, the last transactions and the report
END_FILE = "load.end"
_SLOWEST_LOAD_BYTES_PER_S = 200_000
_USUAL_LOAD_BYTES_PER_S = 25_000_000
_OWN_DATABASE = "benchmark"  # on a private server


class SqlWorkload(Workload[L]):
    volume_roles: tuple[str, ...] = ("data", "log")
    takes_client = True
    tool: Tool

    @abstractmethod
    def dbms(self, params: L) -> str: ...

    @abstractmethod
    def connections(self, params: L) -> int: ...

    @abstractmethod
    def writes(self, params: L) -> bool: ...

    @abstractmethod
    def contents(self, params: L) -> Labels:
        """The labels that say what is loaded."""

    @abstractmethod
    def load_labels(self, params: L) -> Labels:
        """Those that say what is done to it."""

    @abstractmethod
    def tables(self, params: L) -> list[str]: ...

    @abstractmethod
    def data_bytes(self, params: L) -> int:
        """An estimate."""

    @abstractmethod
    def load(self, params: L, placement: Placement, login: Login, deadline_s: int) -> Command: ...

    @abstractmethod
    def warm_up(self, params: L, placement: Placement, login: Login, seconds: int) -> Command: ...

    @abstractmethod
    def measure(self, params: L, placement: Placement, login: Login, spare_s: int | None) -> Command:
        """With `spare_s`, it goes on for that much longer unless END_FILE appears."""

    def resolve(self, params: L, placement: Placement) -> L:
        filled: dict[str, object] = {}
        if params.ramp_time is None:
            filled["ramp_time"] = min(params.runtime // 2, 300)
        if server := self._private(params, placement):
            filled |= {"buffer_pool": spell_size(server.pool_bytes), "log_size": spell_size(server.log_bytes)}
        return params.model_copy(update=filled)

    def check(self, params: L, placement: Placement) -> list[Finding]:
        server, client = self._private(params, placement), placement.of("client")
        if client.facts and client.facts.system != "linux":
            cause = f"{self.title} needs Linux, which {client.target} does not run."
            raise Refusal("needs_linux", cause, "Use an existing database, and a Linux target as the client.")
        findings = (
            server.check(self.data_bytes(params)) if server else existing.check(self.dbms(params), params, placement)
        )
        client.require(self.tool)
        return findings

    def labels(self, params: L, placement: Placement) -> Labels:
        server = self._private(params, placement)
        return {
            **storage_labels(placement),
            **(server.labels() if server else {"dbms": self.dbms(params)}),
            **self.contents(params),
            **self.load_labels(params),
            "runtime": str(params.runtime),
            "ramp_time": str(params.ramp_time or 0),
        }

    def footprint(self, params: L, placement: Placement) -> list[Footprint]:
        if server := self._private(params, placement):
            return server.footprint(self.data_bytes(params))
        what = f"A database named pmemdash_... on the existing {tools.TITLES[self.dbms(params)]} server"
        return [Footprint(what, "data" if "data" in placement.volumes else None, self.data_bytes(params))]

    def data_set(self, params: L, placement: Placement) -> str | None:
        # PostgreSQL writes a new version of each changed row. Vacuum frees the old ones, but does not pack the pages
        # again, so a second trial would find room that the first did not.
        if params.reload or (self.writes(params) and self.dbms(params) == "postgresql"):
            return None
        server = self._private(params, placement)
        home = server.identity if server else f"database {placement.database and placement.database.name}"
        return " ".join([self.name, *(f"{key}={value}" for key, value in self.contents(params).items()), "on", home])

    def prepare(self, params: L, placement: Placement) -> list[Command]:
        server, login = self._private(params, placement), self._login(params, placement)
        size = self.data_bytes(params)
        deadline_s = 3600 + size // _SLOWEST_LOAD_BYTES_PER_S
        admin = server.local_login if server else existing.login(placement)
        tables = ", ".join(self.tables(params))
        # Freezing does now what the first reader of each row, and later autovacuum, would otherwise do.
        tidy = f"VACUUM (FREEZE, ANALYZE) {tables}" if login.dbms == "postgresql" else f"ANALYZE TABLE {tables}"
        load = [
            admin.sql(placement, "create-database", "Creating the database", f"CREATE DATABASE {login.database}"),
            replace(self.load(params, placement, login, deadline_s), expected_s=size / _USUAL_LOAD_BYTES_PER_S),
            replace(admin, database=login.database).sql(
                placement, "analyse", "Analysing the tables", tidy, deadline_s=deadline_s
            ),
        ]
        if server:
            return [*server.build(load), *server.start()]
        return [*(replace(command, once=True) for command in load), *existing.settle(login, placement, tables)]

    def run(self, params: L, placement: Placement) -> list[Command]:
        measure = self.measure(params, placement, self._login(params, placement), None)
        return [*self._before(params, placement), measure, *self._after(params, placement)]

    def run_open_ended(self, params: L, placement: Placement, spare_s: int) -> OpenRun:
        command = self.measure(params, placement, self._login(params, placement), spare_s)
        return OpenRun(
            command,
            ramp_s=0,
            runtime_s=params.runtime,
            end_file=END_FILE,
            before=self._before(params, placement),
            after=self._after(params, placement),
            hints={name: {"ended_on_purpose": True} for name in command.results},
        )

    def cleanup(self, params: L, placement: Placement) -> list[Command]:
        return [existing.drop(placement)] if placement.database else []

    def advise(self, output: str) -> str | None:
        return advice.advise(output)

    def _private(self, params: L, placement: Placement) -> PrivateServer | None:
        if placement.database:
            return None
        return PrivateServer(self.dbms(params), params, placement, self.connections(params))

    def _login(self, params: L, placement: Placement) -> Login:
        """The only one that the tools are given. They drop and create tables, so it leads to nothing of anyone's."""
        if server := self._private(params, placement):
            return replace(server.login, database=_OWN_DATABASE)
        return replace(existing.login(placement), database=placement.data_set)

    def _before(self, params: L, placement: Placement) -> tuple[Command, ...]:
        if not params.ramp_time:
            return ()
        command = self.warm_up(params, placement, self._login(params, placement), params.ramp_time)
        return (replace(command, expected_s=params.ramp_time),)

    def _after(self, params: L, placement: Placement) -> tuple[Command, ...]:
        return (server.stop(),) if (server := self._private(params, placement)) else ()

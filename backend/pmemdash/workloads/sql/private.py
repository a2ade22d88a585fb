"""A MySQL, MariaDB or PostgreSQL server that a run starts for itself, on its `data` and `log` volumes."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from pmemdash.metrics.labels import Labels, spell_size
from pmemdash.metrics.records import Finding
from pmemdash.workloads.base import Command, Footprint, Placement, Refusal
from pmemdash.workloads.fields import size_bytes
from pmemdash.workloads.programs import shipped
from pmemdash.workloads.sql import settings, tools
from pmemdash.workloads.sql.login import Login
from pmemdash.workloads.sql.params import ServerParams

USER = "pmemdash"  # it may do anything
_LOOPBACK = "127.0.0.1"
_SYSTEM_PORTS = (3306, 33060, 5432)
_LEAST_BYTES = 32 * 2**20
_LIFETIME_S = 14 * 86400
_SHUTDOWN_S = 6 * 3600  # it writes out the whole buffer pool, and purges


@dataclass(frozen=True)
class PrivateServer:
    """`prepare` is `build(...) + start()`. `stop()` follows the measurement."""

    dbms: str
    params: ServerParams
    placement: Placement
    connections: int  # the most that the load opens

    @property
    def title(self) -> str:
        return tools.TITLES[self.dbms]

    @property
    def pool_bytes(self) -> int:
        return size_bytes(self.params.buffer_pool or "256m")

    @property
    def log_bytes(self) -> int:
        return size_bytes(self.params.log_size) if self.params.log_size else min(self.pool_bytes, 16 * 2**30)

    @property
    def login(self) -> Login:
        """For the load, wherever that runs. It leads to no database of the workload's own."""
        host = self.placement.address if self.placement.client else _LOOPBACK
        port = self.params.port or self.placement.port
        # MySQL's clients take `localhost` for the system's socket.
        host = _LOOPBACK if host == "localhost" else host
        return Login(self.dbms, host, port, USER, self.placement.password, None, "client")

    @property
    def local_login(self) -> Login:
        """For a command on the server's own target."""
        return replace(self.login, host=_LOOPBACK, part="server")

    @property
    def identity(self) -> str:
        """What a data set has to agree in, besides its contents."""
        facts = self.placement.facts
        version = facts.tools.get(tools.SERVERS[self.dbms].name, "") if facts else ""
        return f"{self.dbms} {version} log={spell_size(self.log_bytes)}"

    @property
    def _direct(self) -> bool:
        facts = self.placement.volumes["data"].facts
        return facts is None or facts.direct_io is not False

    def labels(self) -> Labels:
        labels = {"dbms": self.dbms, "buffer_pool": spell_size(self.pool_bytes), "log_size": spell_size(self.log_bytes)}
        return labels | ({} if self.dbms == "postgresql" else {"direct": str(int(self._direct))})

    def footprint(self, data_bytes: int) -> list[Footprint]:
        return [
            Footprint(f"The data files of a private {self.title} server", "data", data_bytes),
            Footprint("Its WAL" if self.dbms == "postgresql" else "Its redo log", "log", self.log_bytes),
        ]

    def check(self, data_bytes: int) -> list[Finding]:
        for refusal in self._refusals():
            raise refusal
        for tool in (tools.SERVERS[self.dbms], tools.client_tool(self.dbms, self.placement)):
            self.placement.require(tool)
        if self.dbms == "postgresql":
            self.placement.require(tools.INITDB)
        return list(self._findings(data_bytes))

    def _refusals(self) -> Iterator[Refusal]:
        target, facts = self.placement.target, self.placement.facts
        if facts and facts.system != "linux":
            cause = f"A private {self.title} server needs Linux, which {target} does not run."
            yield Refusal("needs_linux", cause, "Use an existing database there, and a Linux client.")
        for volume in self.placement.volumes.values():
            if volume.kind != "directory":
                cause = f"{self.title} keeps files, and the volume {volume.name} is a raw device."
                yield Refusal("needs_directory", cause, "Choose a volume with a file system.")
        if self.placement.has(tools.SERVERS[self.dbms]) and not tools.has_server(self.dbms, self.placement):
            cause = f"mysqld on {target} is MariaDB's."
            yield Refusal("tool_missing", cause, "Choose mariadb, or install MySQL and check the host again.", "dbms")
        if self.params.port in _SYSTEM_PORTS:
            cause = f"Port {self.params.port} belongs to the system's own database server."
            yield Refusal("system_port", cause, "Choose another, or leave it out.", "port")
        for name, size in (("buffer_pool", self.pool_bytes), ("log_size", self.log_bytes)):
            if size < _LEAST_BYTES:
                yield Refusal("too_small", f"{name} is too small for a server to work.", "Give 32m or more.", name)
        if facts and facts.memory_bytes and self.pool_bytes >= facts.memory_bytes:
            cause = f"The buffer pool does not fit in the {facts.memory_bytes / 2**30:.1f} GiB of memory on {target}."
            yield Refusal("not_enough_memory", cause, "Lower buffer_pool.", "buffer_pool")

    def _findings(self, data_bytes: int) -> Iterator[Finding]:
        if data_bytes < self.pool_bytes:
            message = "The data fits in the buffer pool, so once it is warm only writes reach the storage."
            yield Finding("fits_in_cache", "info", message)

    def build(self, load: Iterable[Command]) -> list[Command]:
        """Makes the instance, runs `load` against it, and shuts it down with nothing left to write. All once."""
        commands = (self._create(), *self.start("load-server"), *load, self.stop("load-server"))
        return [replace(command, once=True) for command in commands]

    def start(self, name: str = "server") -> list[Command]:
        """With cold caches. The second command waits for it, and fails unless it commits durably."""
        program = self.placement.path(tools.SERVERS[self.dbms])
        serve = self._step("serve", name, name, f"Running {self.title}", [program, *self._options()], _LIFETIME_S)
        login = self.local_login
        check = login.argv(self.placement, *settings.durability_check(self.dbms))
        ready = self._step("await", name, f"{name}-ready", f"Waiting for {self.title}", check, 1800)
        account = {"server-login.sql": settings.login_sql(self.dbms, USER, login.password)}
        return [
            replace(serve, background=True, secret_files=account),
            replace(ready, env=login.env, secret_files=login.secret_files),
        ]

    def stop(self, name: str = "server") -> Command:
        return replace(
            self._step("stop", name, f"{name}-stop", f"Stopping {self.title}", (), _SHUTDOWN_S), ends=(name,)
        )

    def _create(self) -> Command:
        if self.dbms == "postgresql":
            options = [f"--username={USER}", "--auth=reject", "--encoding=UTF8", "--locale=C"]
            arguments = [self.placement.path(tools.INITDB), *options]
        else:
            server = self.placement.path(tools.SERVERS[self.dbms])
            maker = [server, "--initialize-insecure"]
            if self.dbms == "mariadb":
                folder = posixpath.dirname(server)
                installer = posixpath.join(folder if folder.endswith("/bin") else "", "mariadb-install-db")
                maker = [installer, "--skip-test-db", "--skip-name-resolve"]
            arguments = [self.dbms, *maker, *settings.innodb_files(self.dbms, self.log_bytes)]
        return self._step("create", "server", "create-server", f"Creating a {self.title} instance", arguments, 3600)

    def _options(self) -> list[str]:
        login = self.login
        # The address at which a client reaches the target need not be one of the target's own.
        listen = _LOOPBACK if login.host == _LOOPBACK else "*"
        port, connections, pool = login.port, self.connections, self.pool_bytes
        if self.dbms == "postgresql":
            return settings.postgresql(
                listen=listen, port=port, connections=connections, pool_bytes=pool, log_bytes=self.log_bytes
            )
        return [
            *settings.innodb(listen=listen, port=port, connections=connections, pool_bytes=pool, direct=self._direct),
            *settings.innodb_files(self.dbms, self.log_bytes),
        ]

    def _step(self, verb: str, server: str, name: str, title: str, arguments: Iterable[str], limit_s: int) -> Command:
        # Each has its own copy of the script, since a shell reads on in its file while the server runs.
        path = f".pmemdash/{name}.sh"
        own = "postgresql.sh" if self.dbms == "postgresql" else "mysql.sh"
        text = "\n".join(shipped("sql", f"scripts/{part}") for part in ("server.sh", own))
        return Command(name, title, ("sh", path, verb, server, *arguments), limit_s, files={path: text}, measured=False)

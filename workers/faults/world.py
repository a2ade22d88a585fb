"""A whole instance and its hosts, as real processes in one folder."""

import secrets
from contextlib import ExitStack, suppress

import psycopg

from pmemdash.embedded.processes import Supervisor
from pmemdash.embedded.sockets import socket_dir
from pmemdash.embedded.tools import Tools
from testing.hosts import checked, register, trust
from testing.waiting import eventually, ok
from workers.faults import traps
from workers.faults.client import Client
from workers.faults.hosts import MARK, Host
from workers.faults.processes import Processes
from workers.faults.servers import Broker, Database
from workers.faults.traffic import Traffic

LEASE_S = 4
PATIENCE_S = 20
_LONG = {"api": 2, "worker": 3, "ingest": 1, "scheduler": 2}
_SHORT = {"api": 1, "worker": 2, "ingest": 1, "scheduler": 1}


class World(ExitStack):
    """A `short` one has fewer processes, and its outages last seconds."""

    def __init__(self, folder, *, short):
        super().__init__()
        self.folder, self.short = folder, short
        self.vcenter = None  # the first fault that needs one starts it

    def __enter__(self):
        try:
            self._start_servers()
            self._start_product()
            self._add_hosts()
        except BaseException:
            self.close()
            raise
        return self

    def trap(self, point):
        return traps.trap(self.database, point)

    def any_host(self, rng):
        return rng.choice(self.traffic.hosts)

    def await_launches(self, what="the end of the launched runs"):
        busy = "SELECT id FROM execution WHERE finished_at ISNULL UNION SELECT id FROM run WHERE step <> 'ingest'"
        eventually(lambda: not self.database.rows(busy), 120, what, 0.5)

    def write_run_logs(self):
        """They are in the database, which ends with the world."""
        query = "SELECT concat_ws(' ', number, run_id, at, text) AS line FROM run_log JOIN run ON run.id = run_id"
        with suppress(psycopg.OperationalError):
            rows = self.database.rows(f"{query} ORDER BY number, run_log.id")
            (self.folder / "logs/runs.log").write_text("".join(f"{row['line']}\n" for row in rows))

    def _start_servers(self):
        supervisor = self.enter_context(Supervisor(self.folder))
        shared = supervisor, Tools(supervisor), self.enter_context(socket_dir(self.folder))
        self.database = self.enter_context(Database(*shared, self.folder / "database"))
        self.broker = self.enter_context(Broker(*shared))

    def _start_product(self):
        settings = {
            "PMEMDASH_DATABASE_URL": self.database.url,
            "PMEMDASH_REDIS_URL": self.broker.url,
            "PMEMDASH_SECRET_KEY": secrets.token_urlsafe(32),
            "PMEMDASH_LEASE_S": str(LEASE_S),
            "PMEMDASH_PATIENCE_S": str(PATIENCE_S),
        }
        self.processes = self.enter_context(Processes(self.folder, settings, _SHORT if self.short else _LONG))
        self.processes.fork("first-start", "workers.faults.first_start").join()
        assert self.processes.running.pop("first-start").exitcode == 0, "the database could not be migrated"
        traps.install(self.database)
        for name in self.processes.names:
            self.processes.start(name)
        self.client = Client(self.processes.ports.values(), (self.folder / "first-start/token").read_text())
        self.callback(self.client.http.close)

    def _add_hosts(self):
        names = ["a", "b"] if self.short else ["a", "b", "c"]
        self.hosts = {name: self.enter_context(Host(name, self.folder / f"host-{name}")) for name in names}
        for name, host in self.hosts.items():
            register(self.client, host.login, host.folder, name)
            trust(self.client, host.sshd.fingerprint, name)
        for name in names:
            host = checked(self.client, name)
            assert host["state"] == "ready", host["report"]
        ok(self.client.post("/commands", json={"name": "mark", "definition": MARK}), 201)
        self.traffic = Traffic(self.client, names)

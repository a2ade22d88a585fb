"""The built-in plans, unchanged and at quick scale. They run side by side, each on hosts of its own."""

import tempfile
from pathlib import Path

import pytest

from pmemdash import bootstrap
from pmemdash.core.database import transaction
from pmemdash.published.loading import load_published
from testing.cli import Cli, Outcome, Server
from testing.fixtures import admin_client, start_empty
from testing.hosts import checked, ready_guest, register, settled, trust
from testing.sshd import Sshd
from testing.studies import finished_study
from testing.vcsim import serving
from testing.waiting import ok
from workers.lab.vsphere.simulator import Knobs

GUEST = "db-1"  # a VM of the vSphere simulator
BINDINGS = {
    "mysql-2018": {"vms": "sql-1,sql-2"},
    "pgbench": {"vm": "postgres"},
    "redis-2018": {"vm": "redis"},
    "java-pairs-2020": {"small": "java-1,java-2"},
    "fio-2018": {"vm": GUEST, "native": "metal"},
}
SWEEP = "study apply fio-sweep --study s --bind target=local --scale quick --wait"
LIMIT_S = 600


class Lab:
    """Hosts on one sshd. Each has a volume called nvme on the disk, and one called pmem in memory."""

    def __init__(self, client, sshd, disk, memory):
        self.client, self.sshd, self.disk, self.memory = client, sshd, disk, memory
        self.studies = {}

    def add_hosts(self, names):
        for name in names:
            volumes = [
                {"name": storage, "path": str(self._folder(root / name / "volume")), "storage": storage}
                for storage, root in (("nvme", self.disk), ("pmem", self.memory))
            ]
            register(self.client, self.sshd.login, self.disk / name, name, volumes=volumes)
            trust(self.client, self.sshd.fingerprint, name)
        for name in names:
            assert (host := checked(self.client, name))["state"] == "ready", host["report"]

    def add_guest(self, simulator):
        simulator.turn(Knobs(guest_address="127.0.0.1"))
        ready_guest(self.client, simulator, self.sshd, self._folder(self.disk / GUEST), ["esx-1"])
        volume = {"name": "pmem", "path": str(self._folder(self.memory / GUEST / "volume")), "storage": "pmem"}
        ok(self.client.post(f"/targets/{GUEST}/volumes", json=volume), 201)
        settled(self.client, GUEST)

    def add_local(self):
        disk, ram = (self._folder(root / "local" / "volume") for root in (self.disk, self.memory))
        bootstrap.register_local(disk_dir=disk, ram_dir=ram, work_dir=self._folder(self.disk / "local" / "work"))

    def leftovers(self):
        return [
            *self.disk.glob("*/volume/*"),
            *self.memory.glob("*/volume/*"),
            *self.disk.glob("*/work/runs/*"),
        ]

    def _folder(self, path):
        path.mkdir(parents=True)
        return path


@pytest.fixture(scope="module")
def lab(backing_services, workers, app, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plans")
    with (
        pytest.MonkeyPatch.context() as patch,
        tempfile.TemporaryDirectory(dir="/dev/shm") as memory,
        Sshd(folder / "sshd") as sshd,
        serving(tmp_path_factory.mktemp("vcenter")) as simulator,
    ):
        start_empty(backing_services, patch)
        with transaction() as db:
            load_published(db)
        lab = Lab(admin_client(app), sshd, folder, Path(memory))
        lab.add_local()
        lab.add_guest(simulator)
        for plan, bindings in BINDINGS.items():
            lab.add_hosts([name for name in ",".join(bindings.values()).split(",") if name != GUEST])
            spec = {"study": plan, "built_in": plan, "bindings": bindings, "scale": "quick"}
            ok(lab.client.post("/executions", json=spec))

        server, cli = Server(backing_services), Cli(folder)
        token = lab.client.headers["Authorization"].removeprefix("Bearer ")
        try:
            server.start()
            process = cli.start(*SWEEP.split(), env={"PMEMDASH_URL": server.url, "PMEMDASH_TOKEN": token})
            out, err = process.communicate(timeout=LIMIT_S)
            lab.sweep = Outcome(process.returncode, out, err)
        finally:
            for process in cli.started:
                process.kill()
            server.stop()
        for name in ("s", *BINDINGS):
            lab.studies[name] = finished_study(lab.client, name, LIMIT_S)
        yield lab

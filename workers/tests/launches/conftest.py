from pathlib import Path

import pytest

from pmemdash.workloads.registry import WORKLOADS
from testing.hosts import ready_host
from testing.threaded_worker import ThreadedWorker
from testing.toy import Toy
from testing.waiting import eventually, ok


class Bench:
    """Hosts on one sshd, each with folders of its own, and the toy workload."""

    def __init__(self, client, sshd, folder, worker):
        self.client, self.sshd, self.folder, self.worker = client, sshd, folder, worker

    def add(self, *names, **fields):
        for name in names:
            (self.folder / name).mkdir()
            ready_host(self.client, self.sshd, self.folder / name, name, **fields)

    def params(self, journal="journal", **params):
        return {"journal": str(self.folder / journal)} | params

    def launch(self, params=None, **spec):
        spec = {"workload": "toy", "target": "a", "study": "s", "params": self.params(**params or {})} | spec
        return [run["id"] for run in ok(self.client.post("/runs", json=spec), 202)["runs"]]

    def journal(self, name="journal"):
        return path.read_text().splitlines() if (path := self.folder / name).exists() else []

    def await_line(self, line, name="journal"):
        eventually(lambda: line in self.journal(name), what=line)

    def leftovers(self):
        """Files, and the servers' processes."""
        pids = [int(pid) for path in self.folder.glob("*.pids") for pid in path.read_text().split()]
        alive = [pid for pid in pids if Path(f"/proc/{pid}/cwd").exists()]
        return [*self.folder.glob("*/volume/*"), *self.folder.glob("*/work/runs/*"), *alive]


@pytest.fixture
def bench(client, sshd, tmp_path, monkeypatch):
    monkeypatch.setitem(WORKLOADS, "toy", Toy())
    with ThreadedWorker(monkeypatch) as worker:
        yield Bench(client, sshd, tmp_path, worker)

"""Processes that share nothing but PostgreSQL and Redis."""

import os
import re
import signal

import psutil
import pytest
from fastapi.testclient import TestClient

from pmemdash.app import create_app
from testing.hosts import artifact, launch, ready_host
from testing.sshd import Sshd
from testing.waiting import eventually, finished_run, ok
from testing.workers import Workers

pytestmark = pytest.mark.slow

FLEET = {
    "a1": ("worker", "--site", "a"),
    "a2": ("worker", "--site", "a"),
    "b": ("worker", "--site", "b"),
    "ingest": ("ingest", "--processes", "1"),
    "scheduler1": ("scheduler",),
    "scheduler2": ("scheduler",),
}


class Fleet(Workers):
    def __enter__(self):
        for name, arguments in FLEET.items():
            self.start_apart(name, *arguments)
        return self

    def listed(self, client):
        alive = {one["pid"] for one in ok(client.get("/status"))["processes"] if one["alive"]}
        return {name for name, process in self.processes.items() if process.pid in alive}

    def connected_to(self, sshd):
        """As the kernel sees it. A worker keeps its connections between steps."""
        return {
            name
            for name, process in self.processes.items()
            if any(
                each.raddr and each.raddr.port == sshd.port for each in psutil.Process(process.pid).net_connections()
            )
        }

    def that_name(self, run_id):
        return {name for name in FLEET if re.search(run_id, (self.folder / name / f"{name}.log").read_text())}


def test_each_site_is_served_by_its_own_workers_alone(backing_services, client, tmp_path):
    other_api = TestClient(create_app(), base_url=str(client.base_url), headers=client.headers)
    with Fleet(backing_services, tmp_path) as fleet, Sshd(tmp_path / "lab-a") as a, Sshd(tmp_path / "lab-b") as b:
        eventually(lambda: fleet.listed(client) == set(FLEET), what="every process's report")
        for site, sshd in (("a", a), ("b", b)):
            ready_host(client, sshd, tmp_path / f"lab-{site}", f"lab-{site}", site=site)
        assert ok(other_api.get("/status"))["problems"] == []

        os.kill(fleet.processes["b"].pid, signal.SIGTERM)
        fleet.processes["b"].join(30)
        fleet.kill("b")
        assert len(ok(client.get("/status"))["processes"]) == len(FLEET) - 1  # at once, since it withdrew
        # The parser's replacement is forked from a process that has a connection open.
        [parser] = psutil.Process(fleet.processes["ingest"].pid).children()
        parser.kill()

        [waiting] = launch(client, "lab-b")
        served = launch(other_api, "lab-a", repeat=2)
        runs = [finished_run(client, run_id) for run_id in served]

        def said():
            queued = [one for each in ok(client.get("/queue"))["machines"] for one in each["waiting"]]
            preview = ok(client.post("/runs/preview", json={"workload": "fio", "target": "lab-b"}))
            return [each["waiting_for"] for each in (ok(other_api.get(f"/runs/{waiting}")), *queued, preview)]

        words = "No worker serves the site b."
        assert said() == [words, words, f"{words} 1 earlier run is queued."]
        assert [(one["code"], one["site"]) for one in ok(client.get("/status"))["problems"]] == [("no_worker", "b")]
        assert fleet.connected_to(b) == set()

        fleet.start_apart("b", *FLEET["b"])
        runs.append(finished_run(other_api, waiting))

        assert said() == [None, None]
        assert [(run["status"], run["trial_count"]) for run in runs] == [("succeeded", 1)] * 3
        assert fleet.connected_to(b) == {"b"}
        assert set() < fleet.connected_to(a) <= {"a1", "a2"}
        assert fleet.that_name(waiting) == {"b", "ingest"}
        assert all({"ingest"} < fleet.that_name(run_id) <= {"a1", "a2", "ingest"} for run_id in served)
        assert b"fio version" in artifact(client, runs[-1], "fio.json")
        assert ok(client.get(f"/runs/{waiting}/log")) == ok(other_api.get(f"/runs/{waiting}/log")) != []

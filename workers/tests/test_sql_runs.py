"""sysbench and pgbench against real servers, through the API and the workers."""

import os
import subprocess
from contextlib import contextmanager
from dataclasses import replace

import pytest

from pmemdash.workloads.base import Placement
from pmemdash.workloads.facts import VolumeUse
from pmemdash.workloads.sql.params import ServerParams
from pmemdash.workloads.sql.private import PrivateServer
from testing.hosts import artifact, processes_of, ready_host, values
from testing.sshd import Sshd, free_port
from testing.waiting import finished_run, ok

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workers")]
PASSWORD = "it's $(a) \\ pass:word #1"


@contextmanager
def existing_server(dbms, folder):
    """Gives its port, and a function that runs statements there with every right."""
    for name in ("data", "log", ".pmemdash"):
        (folder / name).mkdir(parents=True)
    volume = VolumeUse(name="v", kind="directory", path=str(folder), storage="nvme")
    placement = Placement("t", None, {"data": volume}, port=free_port(), password="owner")
    server = PrivateServer(dbms, ServerParams(buffer_pool="32m"), placement, 4)

    def start(command):
        secrets = {f".pmemdash/{name}": text for name, text in command.secret_files.items()}
        for name, text in {**command.files, **secrets}.items():
            (folder / name).touch(0o600)
            (folder / name).write_text(text)
        found = f"{os.environ['PATH']}:/usr/sbin:{subprocess.getoutput('pg_config --bindir')}"
        env = os.environ | {"PATH": found} | command.env
        with (folder / f"{command.name}.err").open("w") as log:
            return subprocess.Popen(command.argv, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=log, text=True)

    def run(command):
        output, _ = (process := start(command)).communicate(timeout=60)
        assert process.returncode == 0, (folder / f"{command.name}.err").read_text()
        return output.split()

    def sql(*statements, database=None):
        return run(replace(server.local_login, database=database).sql(placement, "sql", "", *statements))

    create, serve, ready, _ = server.build([])
    run(create)
    with start(serve) as process:
        try:
            run(ready)
            yield placement.port, sql
        finally:
            process.terminate()


def run_once(client, workload, params, /, **more):
    spec = {"workload": workload, "target": "lab", "study": "s", "params": {"runtime": 2, "ramp_time": 0} | params}
    [queued] = ok(client.post("/runs", json=spec | more), 202)["runs"]
    run = finished_run(client, queued["id"])
    assert run["status"] == "succeeded", run["failure"]
    return run


def test_pgbench_leaves_an_existing_server_as_it_was(client, lab, tmp_path):
    with existing_server("postgresql", tmp_path / "server") as (port, sql):
        quoted = PASSWORD.replace("'", "''")
        sql(f"CREATE ROLE app LOGIN CREATEDB PASSWORD '{quoted}'", "CREATE DATABASE shop OWNER app")
        sql("SET ROLE app", "CREATE TABLE pgbench_accounts AS SELECT 'precious' AS word", database="shop")
        before = sql("SELECT datname FROM pg_database ORDER BY 1")
        login = {"port": port, "username": "app", "password": PASSWORD, "database": "shop"}
        spec = {"name": "shop", "dbms": "postgresql", "volumes": {"data": "scratch"}}
        ok(client.post("/targets/lab/databases", json=spec | login), 201)

        run = run_once(client, "pgbench", {"scale_factor": 1, "clients": 1}, database="shop")

        assert sql("SELECT * FROM pgbench_accounts", database="shop") == ["precious"]
        assert sql("SELECT datname FROM pg_database ORDER BY 1") == before
    assert values(run, "throughput")[0] > 0
    assert values(run, "latency_p50")[0] > 0
    assert not any(b"pass:word" in artifact(client, run, item["name"]) for item in run["artifacts"])


def test_sysbench_loads_a_private_server_from_a_client(client, lab, tmp_path, leftovers):
    (folder := tmp_path / "other").mkdir()
    params = {"dbms": "mariadb", "tables": 1, "rows": 1000, "threads": 2, "buffer_pool": "32m", "ramp_time": 1}
    with Sshd(folder / "sshd") as second:
        ready_host(client, second, folder, "driver")

        run = run_once(client, "sysbench", params, client="driver")

    assert {"remote_client": "yes", "mix": "read-write", "dbms": "mariadb"}.items() <= run["labels"].items()
    assert values(run, "throughput")[0] > 0
    assert {item["target"] for item in run["artifacts"] if item["name"].endswith("sysbench.out")} == {"driver"}
    [trial] = run["trials"]
    assert trial["window"]["end"] - trial["window"]["start"] == pytest.approx(2, abs=0.5)
    assert (leftovers(), processes_of(run["id"])) == ([], [])

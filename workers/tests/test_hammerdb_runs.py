"""HammerDB's stand-in on a real sshd, through the API and real workers."""

import pytest

from testing.hosts import artifact, ready_host, values
from testing.sshd import Sshd
from testing.stand_ins import hammerdb as stand_in
from testing.stand_ins.hammerdb import ADMIN_PASSWORD, PASSWORD, calls
from testing.waiting import finished_run, ok

pytestmark = pytest.mark.slow


@pytest.fixture
def sshd(tmp_path):
    """With the stand-in's folder on its PATH."""
    path = f"SetEnv HOME={tmp_path} PATH={tmp_path / 'HammerDB'}:/usr/bin:/bin:/usr/sbin"
    with Sshd(tmp_path / "sshd", [path]) as server:
        yield server


def test_sql_server_is_checked_built_and_measured_and_no_password_shows(workers, client, sshd, tmp_path, leftovers):
    files = [
        ["type_desc", kind, "physical_name", str(tmp_path / "volume" / name), "size", 128_000]
        for kind, name in (("ROWS", "tpcc.mdf"), ("LOG", "tpcc.ldf"))
    ]
    program = stand_in.install(tmp_path / "HammerDB", ticks=3, tick_ms=1000, files=files)
    ready_host(client, sshd, tmp_path)
    database = {"name": "sql", "dbms": "sqlserver", "username": "bench", "password": PASSWORD, "config": "ssd"}
    database |= {"admin_username": "sa", "admin_password": ADMIN_PASSWORD, "volumes": {"data": "scratch"}}
    ok(client.post("/targets/lab/databases", json=database), 201)
    spec = {"workload": "hammerdb", "target": "lab", "database": "sql", "params": {"ramp_time": 60, "runtime": 60}}

    def ran(**changes):
        [queued] = ok(client.post("/runs", json=spec | {"study": "s"} | changes), 202)["runs"]
        return finished_run(client, queued["id"])

    preview = client.post("/runs/preview", json=spec)
    alone = ran(workload="sqlserver-check", params={})
    assert alone["status"] == "succeeded", alone["failure"]
    assert b"In force: ssd" in artifact(client, alone, "sqlserver-config.txt")
    assert calls(program) == []
    run = ran()

    assert run["status"] == "succeeded", run["failure"]
    assert calls(program) == ["build 10", "run 4 users, 1+1 minutes"]
    assert {"dbms": "sqlserver", "warehouses": "10", "users": "4", "config": "ssd"}.items() <= run["labels"].items()
    assert values(run, "throughput") == [stand_in.NOPM / 60]
    assert len(values(run, "cpu_busy", source="mpstat")) == 1
    [trial] = run["trials"]
    assert trial["window"]["end"] - trial["window"]["start"] == pytest.approx(3)
    assert "config_in_force" in [finding["code"] for finding in trial["findings"]]
    shown = [preview.text, str(run), client.get(f"/runs/{run['id']}/log").text, workers.logs()]
    shown += [artifact(client, run, item["name"]).decode() for item in run["artifacts"]]
    assert "buildschema" in str(ok(preview))
    assert b"vurun" in artifact(client, run, "tprocc.tcl")
    assert not [text for text in shown if PASSWORD in text or ADMIN_PASSWORD in text]
    assert leftovers() == []

    mislabelled = ran(labels={"config": "tofl"})
    assert "the configuration in force is ssd" in str(mislabelled["failure"])
    assert len(calls(program)) == 2

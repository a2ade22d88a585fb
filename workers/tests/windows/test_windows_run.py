"""One whole run on a Windows target, through the API and the workers."""

import pytest

from testing.hosts import artifact, checked, launch, trust, values
from testing.waiting import finished_run, ok

pytestmark = pytest.mark.slow


def test_fio_runs_with_perfmon_beside_it(workers, client, machine, windows_sshd):
    volume = machine.root / r"F:\data"
    volume.mkdir()
    volumes = [{"name": "f", "path": volume.name, "storage": "pmem"}]
    spec = {"name": "win", "system": "windows", "ssh": windows_sshd.login, "volumes": volumes}
    ok(client.post("/hosts", json=spec), 201)
    trust(client, windows_sshd.fingerprint, "win")
    host = checked(client, "win")
    assert host["state"] == "ready", host["report"]
    assert {tool["name"] for tool in host["report"]["tools"]} & {"fio", "typeperf", "iostat"} == {"fio", "typeperf"}

    [run_id] = launch(client, "win", runtime=2)
    run = finished_run(client, run_id)

    assert run["status"] == "succeeded", run["failure"]
    assert b"ioengine=windowsaio" in artifact(client, run, "job.fio")
    assert values(run, "iops", source="fio")[0] > 0
    assert values(run, "iops", source="perfmon", device="1 F:", direction="read") == [1200]
    assert values(run, "cpu_idle", source="perfmon") == [60]
    assert values(run, "log_flushes", database="BENCH/tpcc") == [900]
    assert list(volume.iterdir()) == []

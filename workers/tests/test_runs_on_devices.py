"""Whole runs on a loop device that the test made, and from a user's job file."""

import os
import subprocess
from pathlib import Path

import pytest

from testing.hosts import artifact, checked, values
from testing.waiting import finished_run, ok

pytestmark = pytest.mark.slow
MIB = 2**20


@pytest.fixture
def device(tmp_path):
    subprocess.run(["truncate", "--size", "16M", tmp_path / "disk"], check=True)
    name = subprocess.check_output(["losetup", "--find", "--show", tmp_path / "disk"], text=True).strip()
    yield Path(name)
    subprocess.run(["losetup", "--detach", name], check=True)


def run(client, workload, volume, **params):
    spec = {"workload": workload, "target": "lab", "study": "s", "volumes": {"data": volume}, "params": params}
    return finished_run(client, ok(client.post("/runs", json=spec), 202)["runs"][0]["id"])


@pytest.mark.skipif(os.geteuid() != 0, reason="loop devices need root")
def test_a_device_is_written_until_someone_puts_a_file_system_on_it(lab, client, device):
    volume = {"name": "raw", "kind": "device", "path": str(device), "storage": "disk"}
    ok(client.post("/targets/lab/volumes", json=volume | {"confirm_overwrite": str(device)}), 201)
    checked(client)
    params = {"rw": "randwrite", "size": "4m", "numjobs": 2, "runtime": 1}

    first = run(client, "fio", "raw", **params)

    assert first["status"] == "succeeded", first["failure"]
    assert values(first, "iops", source="fio", direction="write")[0] > 0
    contents = device.read_bytes()
    assert any(contents[7 * MIB : 8 * MIB])
    assert not any(contents[8 * MIB :])

    subprocess.run(["mkfs.ext4", "-qF", device], check=True)
    contents = device.read_bytes()
    second = run(client, "fio", "raw", **params)

    assert (second["status"], second["failure"]["code"]) == ("failed", "volume_unusable")
    assert "ext4" in second["failure"]["message"]
    assert device.read_bytes() == contents


def test_each_stage_of_a_users_job_file_is_a_trial(lab, client, tmp_path):
    job_file = "[global]\nsize=4m\nruntime=1\ntime_based\n[r]\nrw=randread\n[w]\nstonewall\nrw=write\nbs=64k\n"

    done = run(client, "fio-job", "scratch", job_file=job_file)

    assert done["status"] == "succeeded", done["failure"]
    cases = [[trial["labels"][key] for key in ("workload", "storage", "rw", "bs")] for trial in done["trials"]]
    assert cases == [["fio", "nvme", "randread", "4k"], ["fio", "nvme", "write", "64k"]]
    assert b"directory=data/" in artifact(client, done, "job.fio")
    assert list((tmp_path / "volume").iterdir()) == []

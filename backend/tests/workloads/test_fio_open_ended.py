"""fio as the load under a migration."""

import subprocess
from fnmatch import fnmatchcase

import pytest

from pmemdash.workloads.base import Placement, Refusal
from pmemdash.workloads.facts import VolumeUse
from pmemdash.workloads.fio.open_ended import rates
from pmemdash.workloads.recipe import make_recipe
from pmemdash.workloads.registry import WORKLOADS
from testing.waiting import eventually

TIMED = "[global]\nsize=1m\nrate_iops=200\ntime_based\nruntime=1\n"


def open_run(job_file):
    placement = Placement("t", None, {"data": VolumeUse(name="v", kind="directory", path="/mnt", storage="nvme")})
    return make_recipe(WORKLOADS["fio-job"], {"job_file": job_file}, placement, migrating_s=100).open_run


def test_it_outlasts_its_runtime_shows_its_rate_and_ends_when_told(tmp_path):
    run = open_run(f"{TIMED}[a]\n[b]\n")
    (tmp_path / "data").mkdir()
    (tmp_path / "job.fio").write_text(run.command.files["job.fio"])
    console = tmp_path / "console"

    with console.open("w") as output, subprocess.Popen(run.command.argv, cwd=tmp_path, stdout=output) as fio:
        try:
            eventually(lambda: len(rates(console.read_text())) >= 2, what="two rates")
        finally:
            (tmp_path / run.end_file).touch()
        assert fio.wait(30) == 0

    assert rates(console.read_text())[1] == pytest.approx(400, rel=0.5)
    samples = [int(line.split(",")[0]) for line in (tmp_path / "fio_iops.1.log").read_text().splitlines()]
    assert samples[-1] - samples[0] > 1000 * run.runtime_s
    assert len(samples) > 5 * (samples[-1] - samples[0]) / 1000
    kept = {path.name for path in tmp_path.iterdir() if not any(fnmatchcase(path.name, glob) for glob in run.litter)}
    assert {name for name in kept if not name.endswith(".log")} == {"data", "job.fio", "console", "fio.json"}


def test_rates_leave_out_ramp_up_and_count_a_stall_as_zero():
    lines = [
        "Jobs: 2 (f=0)",
        "Jobs: 2 (f=1): [/(1),m(1)][0.1%][w=1KiB/s][w=0 IOPS][eta 01h:23m:20s]",
        "Jobs: 2 (f=2): [m(2)][0.1%][r=39.2MiB/s,w=39.7MiB/s][r=10.0k,w=8828 IOPS][eta 01h:23m:19s]",
        "Jobs: 2 (f=2): [m(2)][0.1%][eta 01h:23m:18s]",
        "Jobs: 1 (f=1), 0-200 IOPS: [r(1)][0.2%][r=9GiB/s][r=2.4M IOPS][eta 01h:23m:17s]",
        "Jobs: 2 (f=2): [f(2)][100.0%][eta 00m:00s]",
        "Jobs: 2 (f=2): [m(2)][0.1%][r=34.8Mi",
    ]
    assert rates("\r".join(lines)) == [18828, 0, 2.4e6]


@pytest.mark.parametrize(
    ("job_file", "reason"),
    [
        ("[a]\nsize=1m\nruntime=5\n", "a is not time-based"),
        (f"{TIMED}[a]\n[b]\nstonewall\n", "b waits for another"),
        (f"{TIMED}[a]\nsteadystate=iops:5%\n", "a ends at a steady state"),
    ],
)
def test_a_job_file_that_is_no_steady_load_is_refused(job_file, reason):
    with pytest.raises(Refusal, match=reason):
        open_run(job_file)

"""Counters from the simulator. Collectors under BusyBox over a real sshd, with stand-ins for esxtop and pcm-memory."""

import gzip
import io
import json
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from pmemdash.formats.base import Hints
from pmemdash.formats.registry import parse
from pmemdash_workers.hypervisors.esxi import counters
from pmemdash_workers.hypervisors.esxi.sdk import vim
from pmemdash_workers.hypervisors.esxi.shell_collectors import ShellCollectors
from testing.samples import SAMPLES
from testing.vcsim import busybox_shell, rig_on, vm_named
from testing.waiting import eventually

pytestmark = pytest.mark.slow

REAL_ESXTOP = SAMPLES / "esxtop" / "batch-disks-vms-trailing-comma.csv.gz"
WRITTEN_ESXTOP = Path(__file__).parents[3] / "backend/tests/formats/fixtures/esxtop/written-views.csv"


@pytest.fixture
def shell(tmp_path):
    """An SSH server whose every program is BusyBox."""
    programs, ram_disk, datastore = (tmp_path / name for name in ("bin", "tmp", "data store"))
    for folder in (ram_disk / "scratch", datastore):
        folder.mkdir(parents=True)
    (tmp_path / "scratch").symlink_to(ram_disk / "scratch")
    replayed = gzip.decompress(REAL_ESXTOP.read_bytes()) if REAL_ESXTOP.exists() else WRITTEN_ESXTOP.read_bytes()
    (tmp_path / "replayed").write_bytes(replayed)

    def install(name, script):
        (programs / name).write_text(f"#!{programs}/sh\n{script}\n")
        (programs / name).chmod(0o755)

    started = tmp_path / "started"
    with busybox_shell(tmp_path) as (sshd, transport):
        install("esxtop", f'cat {tmp_path}/replayed; echo "$$ $*" >>{started}; exec sleep 120')
        collectors = ShellCollectors(transport, uuid.uuid4(), str(ram_disk), str(tmp_path / "scratch"))
        yield SimpleNamespace(**locals())
        collectors.remove()


def launches(shell):
    eventually(lambda: shell.started.exists() and shell.started.read_text().endswith("\n"))
    return [line.split(" ", 1) for line in shell.started.read_text().splitlines()]


def test_esxtop_starts_once_outlives_its_connection_and_leaves_nothing(shell):
    shell.install("pcm-memory", "echo 'Access to PCM denied' >&2")
    for _ in range(2):
        assert shell.collectors.start(100, ["/no/such", str(shell.datastore)], pmem=True) == ["esxtop", "pcm-memory"]
    ((pid, options),) = launches(shell)
    assert options == "-b -a -d 2 -n 51"
    shell.sshd.stop()
    shell.sshd.start()
    assert psutil.pid_exists(int(pid))

    shell.collectors.stop()
    assert not psutil.pid_exists(int(pid))
    assert len(launches(shell)) == 1
    assert [path.parent.parent for path in shell.tmp_path.rglob("esxtop.gz")] == [shell.datastore]
    with shell.collectors.collect() as (esxtop, complaint):
        assert esxtop.file.read() == shell.replayed
        esxtop.file.seek(0)
        assert parse(esxtop.file, esxtop.name, Hints(**esxtop.hints)).format == "esxtop"
        assert (complaint.is_result, complaint.file.read()) == (False, b"Access to PCM denied\n")
    shell.collectors.remove()
    assert list(shell.tmp_path.rglob("pmemdash-*")) == []


def test_a_collector_ends_by_itself_at_its_deadline(shell):
    shell.install("esxtop", f'echo "$$ $*" >>{shell.started}; echo row; exec sleep 120')
    assert shell.collectors.start(3, [], pmem=False) == ["esxtop"]
    ((pid, _),) = launches(shell)
    eventually(lambda: not psutil.pid_exists(int(pid)), 20, "the end of esxtop")
    shell.collectors.stop()
    with shell.collectors.collect() as recordings:
        assert [one.name for one in recordings] == ["esxtop.csv"]


def test_without_ssh_the_counters_are_recorded(vcenter):
    rig = rig_on(vcenter)
    recorder = rig.hypervisor.recorder(uuid.uuid4(), vm_named(rig, "db-1").id)
    assert recorder.start(60) == ["vSphere counters"]
    offset_s, error_s = recorder.read_clock()
    assert abs(offset_s) <= error_s + 0.01
    recorder.stop()
    end = datetime.now(UTC)
    with recorder.collect(end - timedelta(minutes=2), end) as (recording,):
        series = parse(recording.file, recording.name).series
    # The simulator has no values for most disk counters.
    assert {(one.metric, one.unit) for one in series} >= {("cpu_busy", "%"), ("vm.cpu.usage.average", "%")}
    of_host, of_vm = (body for method, body in vcenter.take_calls() if method == "QueryPerf")
    assert "<intervalId>20</intervalId>" in of_host
    assert of_vm.count("<instance>*</instance>") == 6
    assert {(one.labels["source"], one.axis.clock) for one in series} == {("vsphere", "utc")}
    assert series[0].axis.seconds[-1] == pytest.approx(end.timestamp() + 20, abs=5)


def test_counters_come_in_base_units_with_minus_one_as_missing():
    perf, moment = vim.PerformanceManager, datetime(2026, 3, 14, 9, 30, tzinfo=UTC)
    given = [
        ("virtualDisk.read.average", "kiloBytesPerSecond", "nvme0:0", [2, -1]),
        ("virtualDisk.read.average", "kiloBytesPerSecond", "", [2, 2]),  # the sum of the disks
        ("virtualDisk.writeLatencyUS.latest", "microsecond", "nvme0:0", [250, 0]),
        ("virtualDisk.numberReadAveraged.average", "number", "nvme0:0", [7, 8]),
        ("cpu.usage.average", "percent", "", [1234, 10000]),
        ("cpu.ready.summation", "millisecond", "", [-1, -1]),
    ]
    answer, known = perf.EntityMetric(), {}
    answer.sampleInfo = [perf.SampleInfo(timestamp=moment + timedelta(seconds=s), interval=20) for s in (0, 20)]
    for key, (name, unit, instance, values) in enumerate(given):
        group, short, rollup = name.split(".")
        parts = {"groupInfo": group, "nameInfo": short, "unitInfo": unit}
        known[key] = perf.CounterInfo(rollupType=rollup, **{k: vim.ElementDescription(key=v) for k, v in parts.items()})
        answer.value.append(perf.IntSeries(id=perf.MetricId(counterId=key, instance=instance), value=values))
    document = json.dumps({"pmemdash": 1, "series": list(counters.as_series(answer, "vm", known))})
    series = {one.metric: one for one in parse(io.BytesIO(document.encode()), "counters.json").series}
    assert list(series) == ["bandwidth", "latency_mean", "iops", "vm.cpu.usage.average"]
    expected = [[2048, np.nan], [250e-6, 0], [7, 8], [12.34, 100]]
    np.testing.assert_allclose([one.values for one in series.values()], expected)
    assert list(series["bandwidth"].axis.seconds) == [moment.timestamp(), moment.timestamp() + 20]


def test_only_the_miss_rate_of_dram_is_the_dram_read_miss_rate():
    perf = vim.PerformanceManager
    parts = {"groupInfo": "mem", "nameInfo": "missrate", "unitInfo": "percent"}
    counter = perf.CounterInfo(rollupType="latest", **{k: vim.ElementDescription(key=v) for k, v in parts.items()})
    answer = perf.EntityMetric(sampleInfo=[perf.SampleInfo(timestamp=datetime(2026, 3, 14, tzinfo=UTC), interval=20)])
    for instance in ("DRAM", "PMem"):
        answer.value.append(perf.IntSeries(id=perf.MetricId(counterId=1, instance=instance), value=[1250]))
    found = [(one["metric"], one["values"]) for one in counters.as_series(answer, "host", {1: counter})]
    assert found == [("dram_read_miss_rate", [12.5]), ("host.mem.missrate.latest", [12.5])]

"""Clients, and VMs that ran together: from a run's files to its trials."""

import io
from pathlib import Path

import pytest

from pmemdash.hosts.models import Machine
from pmemdash.results import artifacts, ingest
from pmemdash.results.intake import Intake
from pmemdash.runs.models import RunTarget
from testing import factories
from testing.hosts import values
from testing.waiting import ok

T0 = 1_700_000_000  # 22:13:20 UTC
OLTP = (Path(__file__).parents[1] / "formats/applications/fixtures/sysbench-1.0.20-oltp.out").read_text()


def sysbench(rate, p95=10.0):
    return (
        "sysbench 1.0.20 (using system LuaJIT)\nRunning the test with following options:\nNumber of threads: 2\n"
        + "".join(f"[ {second}s ] thds: 2 tps: {rate}.00 qps: 1.00 \n" for second in range(1, 11))
        + f"SQL statistics:\ntransactions: {rate * 10} ({rate}.00 per sec.)\ntotal time: 10.0000s\n"
        + f"avg: {p95 / 2:.2f}\n95th percentile: {p95:.2f}\nThreads fairness:\n"
    )


def mpstat(*busy):
    """One sample a second from T0 on."""
    head = "Linux 6.1.0 (vm) \t2023-11-14 \t_x86_64_\t(2 CPU)\n\n22:13:20 CPU %usr %sys %iowait %idle\n"
    return head + "".join(f"22:13:{21 + n} all {one}.00 0.00 0.00 {100 - one}.00\n" for n, one in enumerate(busy))


def ran(start, end):
    return {"started_at": T0 + start, "ended_at": T0 + end}


def member(name, serves=None, offset_s=0.0, **columns):
    offsets = [{"at": "2023-11-14T22:13:20Z", "offset_s": offset_s, "error_s": 0}]
    return {
        "name": name,
        "part": "client" if serves else "server",
        "serves": serves,
        "clock_offsets": offsets,
    } | columns


@pytest.fixture
def ingested(db, client):
    def ingested(files, members=(), **columns):
        db.add(machine := Machine(name="m"))
        db.flush()
        targets = [RunTarget(machine_id=machine.id, **{"volumes": {}} | one) for one in members]
        run = factories.make_run(db, kind="launch" if members else "upload", targets=targets, **columns)
        with Intake() as intake:
            for name, (text, hints) in files.items():
                item = intake.take_whole(name, io.BytesIO(text.encode()))
                artifact = artifacts.new_artifact(run.id, item, hints={"zone": "UTC"} | hints)
                artifact.target = name.partition("/")[0] if members else None
                artifacts.store(db, {artifact: item})
        db.commit()
        trials = ingest.save(db, [run], ingest.read_all(ingest.result_files(db, [run.id])))[0].trials
        db.commit()
        return ok(client.get(f"/runs/{run.id}")), trials

    return ingested


def codes(run):
    return [finding["code"] for finding in run["findings"] if finding["code"] != "too_short"]


def compare(client, metric, **more):
    return ok(
        client.post(
            "/comparisons", json={"study": "s", "metric": metric, "by": "workload", "baseline": "sysbench"} | more
        )
    )


def test_the_servers_cpu_is_averaged_over_what_its_client_measured(ingested, client):
    files = {
        "load/sysbench.out": (sysbench(100), ran(500, 515)),  # five seconds to connect, on a clock that is ahead
        "load/mpstat.txt": (mpstat(*[7] * 20).replace("22:13:", "22:21:"), {"recorded_on": "client"}),
        "db/mpstat.txt": (mpstat(*[1] * 5, *[80] * 10, *[1] * 5), {}),
    }
    members = [member("db"), member("load", "db", offset_s=500)]

    run, [trial] = ingested(files, members, launch_labels={"experiment": "e"}, case_keys=["experiment"])

    assert trial.window == {"start": T0 + 5, "end": T0 + 15, "clock": "utc"}
    assert "experiment" in trial.case_keys
    assert values(run, "cpu_busy", source="mpstat") == [80]
    assert values(run, "cpu_busy", source="client-mpstat") == [7]
    assert not any("target" in one["labels"] for one in run["measurements"])
    assert [side["value"] for side in compare(client, "cpu_busy")["unpaired"]] == [80]


def test_a_clients_cpu_never_stands_in_for_the_servers(ingested, client):
    files = {
        "load/sysbench.out": (OLTP, ran(0, 15)),
        "load/mpstat.txt": (mpstat(*[7] * 20), {"recorded_on": "client"}),
    }
    ingested(files, [member("db"), member("load", "db")])

    assert compare(client, "cpu_busy")["unpaired"] == []
    assert [side["value"] for side in compare(client, "cpu_busy", source="client-mpstat")["unpaired"]] == [7]


def test_vms_that_ran_together_add_up_and_give_the_worst_percentile_as_a_bound(ingested, client):
    files = {
        "a/sysbench.out": (sysbench(100, p95=10), ran(0, 10)),
        "a/mpstat.txt": (mpstat(*[20] * 12), {}),
        "load/sysbench.out": (sysbench(300, p95=30), ran(0.5, 10.5)),
        "b/mpstat.txt": (mpstat(*[60] * 12), {}),
    }

    run, [trial] = ingested(files, [member("a"), member("b"), member("load", "b")])

    assert (run["headline"]["value"], trial.labels["vm_count"], codes(run)) == (400, "2", [])
    assert (values(run, "throughput", target="b"), values(run, "cpu_busy", target="b")) == ([300], [60])
    answer = compare(client, "latency_p95")
    assert [(one["value"], one["side"]["bound"]) for one in answer["unpaired"]] == [(0.03, "upper")]
    assert "worst_vm" in codes(answer)


@pytest.mark.parametrize(
    ("second", "code", "counts"),
    [
        ((sysbench(300), ran(7, 17)), "poor_overlap", True),
        ((sysbench(300), ran(20, 30)), "vms_apart", False),
        ((mpstat(*[5] * 12), {}), "vm_missing", False),
    ],
)
def test_a_sum_that_cannot_be_trusted_says_so(ingested, second, code, counts):
    run, [trial] = ingested({"a/out": (sysbench(100), ran(0, 10)), "b/out": second}, [member("a"), member("b")])

    assert codes(run) == [code]
    assert (trial.invalid_reason is None) == counts


@pytest.mark.parametrize(("together", "path"), [("file", "{trial}/{vm}.log"), ("folder", "{trial}/{vm}/out.log")])
def test_uploads_of_several_vms_add_up_trial_by_trial(ingested, client, together, path):
    rates = {(1, "a"): 100, (1, "b"): 200, (2, "a"): 110, (2, "b"): 220}
    files = {path.format(trial=n, vm=vm): (sysbench(rate), {"together": together}) for (n, vm), rate in rates.items()}

    ingested(files)

    [found] = compare(client, "throughput")["unpaired"]
    assert ([trial["value"] for trial in found["side"]["trials"]], found["side"]["labels"]["vm_count"]) == (
        [300, 330],
        "2",
    )


def test_uploads_of_several_vms_are_not_averaged_in_silence(ingested, client):
    ingested({"a.log": (sysbench(100), {}), "b.log": (sysbench(200), {})}, user_labels={"vm_count": "2"})

    assert "vms_not_summed" in codes(compare(client, "throughput"))


def test_a_commands_own_number_heads_its_run_and_a_file_of_no_format_is_only_kept(ingested):
    files = {
        "db/command.out": ("Score : 3.25\n", {"numbers": "score:Score"}),
        "db/notes.txt": ("All went well.\n", {}),
        "db/iostat.txt": ("Device r/s w/s rkB/s wkB/s\nsda 1.00 2.00 4.00 8.00\n\n" * 3, {}),
    }

    run, _ = ingested(files, [member("db")], definition={"run": {"argv": ["mark"]}})

    assert (run["headline"]["metric"], run["headline"]["value"]) == ("score", 3.25)
    assert "file_only_kept" in codes(run)
    assert "unreadable_file" not in codes(run)


def test_a_device_with_data_and_log_has_both_roles_and_the_breakdown_says_so(ingested, client):
    def on(device):
        return {"name": device, "kind": "directory", "path": "/x", "storage": "ssd", "facts": {"device": device}}

    iostat = "Device r/s w/s rkB/s wkB/s\nsda 1.00 2.00 4.00 8.00\nsdb 1.00 2.00 4.00 8.00\n\n" * 3
    members = [
        member("noisy", volumes={"data": on("sdb")}) | {"part": "neighbour"},
        member("db", volumes={"log": on("sda"), "data": on("sda")}),
    ]

    run, _ = ingested({"db/out": (sysbench(100), {}), "db/iostat.txt": (iostat, {})}, members)

    roles = {
        one["labels"]["device"]: one["labels"].get("role") for one in run["measurements"] if one["metric"] == "iops"
    }
    assert roles == {"sda": "data+log", "sdb": None}
    asked = {"study": "s", "metric": "iops", "by": "workload", "baseline": "sysbench", "chart": "breakdown"}
    assert "roles_share_device" in codes(ok(client.post("/figures/data", json=asked)))


@pytest.mark.parametrize(("filesystem", "expected"), [("tmpfs", []), ("overlay", [1, 2])])
def test_the_disks_io_is_not_taken_for_that_of_a_volume_in_memory(ingested, filesystem, expected):
    volume = {"name": "v", "kind": "directory", "path": "/x", "storage": "pmem", "facts": {"filesystem": filesystem}}
    iostat = "Device r/s w/s rkB/s wkB/s\nsda 1.00 2.00 4.00 8.00\n\n" * 3
    files = {"db/out": (sysbench(100), {}), "db/iostat.txt": (iostat, {})}

    run, _ = ingested(files, [member("db", volumes={"data": volume})])

    assert (sorted(values(run, "iops")), values(run, "throughput")) == (expected, [100])

"""Real fio, on a real sshd, through real workers."""

import json
from itertools import pairwise

import pytest

from testing.hosts import artifact, launch, processes_of, ready_host, values
from testing.waiting import eventually, finished_run, ok, run_when

pytestmark = pytest.mark.slow


def fio_is_running(run_id):
    return any("job.fio" in process.info["cmdline"] for process in processes_of(run_id))


def test_stored_figures_equal_those_in_fios_own_file(client, lab, leftovers):
    [run_id] = launch(client, rw="randrw", rwmixread=70, numjobs=2, runtime=4, ramp_time=1)
    run = finished_run(client, run_id)

    assert run["status"] == "succeeded", run["failure"]
    of_a_shared_machine = {"other_io", "cpu_steal", "swapping", "client_saturated", "native_is_virtual"}
    assert {one["code"] for one in run["findings"]} - of_a_shared_machine <= {"too_short"}
    [job] = json.loads(artifact(client, run, "fio.json"))["jobs"]
    for direction in ("read", "write"):
        assert job[direction]["iops"] > 0
        assert values(run, "iops", source="fio", direction=direction) == [pytest.approx(job[direction]["iops"], 1e-6)]
        latency_s = job[direction]["lat_ns"]["mean"] / 1e9
        assert values(run, "latency_mean", source="fio", direction=direction) == [pytest.approx(latency_s)]
    assert run["headline"]["value"] == pytest.approx(job["read"]["iops"] + job["write"]["iops"], 1e-6)
    formats = {item["format"] for item in run["artifacts"] if item["format"]}
    assert formats == {"fio", "fio-log", "iostat", "mpstat", "sar"}
    assert len(values(run, "swap_out", source="sar")) == 1
    assert len(values(run, "cpu_busy", source="mpstat")) == 1
    [trial] = run["trials"]
    assert trial["window"]["end"] - trial["window"]["start"] == pytest.approx(4, abs=0.5)
    assert {"platform": "native", "storage": "nvme", "threads": "2", "rwmixread": "70"}.items() <= run["labels"].items()
    assert [len(target["clock_offsets"]) for target in run["targets"]] == [2]
    assert leftovers() == []
    assert processes_of(run_id) == []


def test_a_launch_is_labelled_as_its_own_file_would_be(client, lab):
    """Or an upload would not pair with a launched run."""
    run = finished_run(client, launch(client, rw="rw", bs="8192", sync=True)[0])
    files = {"file": ("fio.json", artifact(client, run, "fio.json"))}
    [uploaded] = ok(client.post("/uploads", data={"study": "other"}, files=files))["runs"]

    from_file = finished_run(client, uploaded["id"])["labels"]
    from_host = {"platform": "native", "storage": "nvme", "machine": "lab", "host": "lab"}
    assert run["labels"] == from_file | from_host
    assert from_file["bs"] == "8k"


@pytest.mark.parametrize(
    "params",
    [
        {"ioengine": "psync", "cpus_allowed": "0"},
        {"ioengine": "io_uring", "iodepth": 4},
        {"ioengine": "mmap", "rw": "randwrite"},
        {"ioengine": "libpmem", "rw": "randwrite", "emulate_pmem": True},
        {"ioengine": "libaio", "rw": "read", "bs": "512k", "direct": False},
    ],
    ids=lambda params: params["ioengine"],
)
def test_engines_run(client, lab, params):
    run = finished_run(client, launch(client, **params)[0])

    assert run["status"] == "succeeded", run["failure"]
    assert json.loads(artifact(client, run, "fio.json"))["jobs"][0]["job options"]["ioengine"] == params["ioengine"]
    assert run["labels"].get("emulated") == ("pmem" if "emulate_pmem" in params else None)
    is_cached = params["ioengine"] in ("mmap", "libpmem") or params.get("direct") is False
    assert [bool(one["why"]) for one in run["findings"] if one["code"] == "page_cache"] == [True] * is_cached


def test_runs_on_one_machine_take_turns_in_order(client, lab, sshd, tmp_path):
    ready_host(client, sshd, tmp_path, "other-side", machine="lab")
    ids = [*launch(client, repeat=2), *launch(client, "other-side"), *launch(client)]

    runs = [finished_run(client, run_id) for run_id in ids]

    assert [run["status"] for run in runs] == ["succeeded"] * 4
    windows = [run["trials"][0]["window"] for run in runs]
    assert all(earlier["end"] < later["start"] for earlier, later in pairwise(windows))


def test_cancel_stops_fio_on_the_host_and_lets_the_next_run_in(client, lab, leftovers):
    [long], [following] = launch(client, runtime=600, ramp_time=0, numjobs=2), launch(client)
    eventually(lambda: fio_is_running(long))
    assert (
        "is using lab" in run_when(client, following, lambda run: "using" in (run["waiting_for"] or ""))["waiting_for"]
    )
    eventually(
        lambda: any("IOPS" in entry["text"] for entry in ok(client.get(f"/runs/{long}/log"))), what="live output"
    )

    ok(client.post(f"/runs/{long}/cancel"), 202)
    run = finished_run(client, long, timeout_s=30)

    assert (run["status"], run["failure"], run["headline"]) == ("cancelled", None, None)
    assert processes_of(long) == []
    assert "fio.json" in [item["name"] for item in run["artifacts"]]
    assert finished_run(client, following)["status"] == "succeeded"
    assert leftovers() == []


def test_a_failure_shows_the_step_and_the_tools_words(client, lab, tmp_path, leftovers):
    # More memory than any machine has: fio fails when it sets up its buffers.
    run = finished_run(client, launch(client, size="1g", bs="1g", iodepth=4096, ioengine="libaio")[0])

    assert run["status"] == "failed"
    assert (run["failure"]["code"], run["failure"]["step"]) == ("tool_failed", "run")
    assert "fio" in run["failure"]["output"]
    assert run["failure"]["advice"]
    assert leftovers() == []
    assert ok(client.get("/hosts/lab"))["hold"] is None


def test_a_volume_that_has_gone_is_found_before_anything_is_written(client, lab, tmp_path):
    (tmp_path / "volume").rmdir()

    run = finished_run(client, launch(client)[0])

    assert (run["failure"]["code"], run["failure"]["step"]) == ("volume_unusable", "check")
    assert not (tmp_path / "volume").exists()


def test_a_withdrawn_volume_is_not_written_by_a_run_that_was_queued(client, lab):
    [first], [queued] = launch(client, runtime=2), launch(client)
    run_when(client, first, lambda run: run["status"] == "running")
    ok(client.delete("/targets/lab/volumes/scratch"))

    assert finished_run(client, first)["status"] == "succeeded"
    assert finished_run(client, queued)["failure"]["code"] == "volume_withdrawn"


def test_odd_paths_stay_text_and_other_files_stay(workers, client, sshd, tmp_path):
    folder = tmp_path / "a b:c $(touch pwned) ${HOME} 'q\" ;#*"
    folder.mkdir()
    ready_host(client, sshd, folder)
    (folder / "volume" / "fio.0").write_text("precious")

    run = finished_run(client, launch(client, rw="randwrite")[0])

    assert run["status"] == "succeeded", run["failure"]
    assert [(path.name, path.read_text()) for path in (folder / "volume").iterdir()] == [("fio.0", "precious")]

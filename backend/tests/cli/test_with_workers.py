import json
import platform

import pytest

from testing.waiting import eventually, ok, run_when

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workers")]
LAUNCH = ("run", "fio", "--target=local", "--study=s", "--param=size=16m", "--param=ramp_time=0", "--param=direct=0")


def test_from_launch_to_comparison(cli, client, server, local):
    on_disk = cli(*LAUNCH, "--param=runtime=1", "--repeat=2", "--wait", "--json")
    assert [run["status"] for run in on_disk.json["runs"]] == ["succeeded"] * 2
    number = on_disk.json["runs"][0]["number"]
    assert f"Run {number}: succeeded" in on_disk.err
    shown = cli.on_terminal(*LAUNCH, "--param=runtime=5", "--volume=ram", "--wait")
    assert "s left" in shown
    assert f"{server.url}/runs/{number + 2}" in shown

    cli("download", number, "--to", "raw")
    own = json.loads((cli.folder / "raw/fio.json").read_text())["jobs"][0]["read"]["iops"]
    assert f"direction=read {own:,.0f}/s" in cli("show", number).words
    assert f"Kernel {platform.release()}" in cli("show", number, "--all").words

    question = {"study": "s", "metric": "iops", "by": "storage", "baseline": "disk"}
    answer = cli.json("compare", *(f"--{name}={value}" for name, value in question.items()))
    assert answer == ok(client.post("/comparisons", json=question))
    assert [(cell["n"], cell["baseline_n"]) for cell in answer["cells"]] == [(1, 2)]

    [case] = ok(client.get("/histories", params={"run": number}))["items"]
    assert (case["metric"]["name"], case["source"], case["point_count"]) == ("iops", "fio", 1)
    assert case["last_value"] == answer["cells"][0]["baseline_value"]


def test_a_failed_run_is_status_1_with_its_step_words_and_advice(cli, local):
    # fio cannot get a terabyte for its buffers.
    params = [f"--param={pair}" for pair in ("size=256m", "bs=256m", "iodepth=4096", "ioengine=libaio", "direct=0")]
    outcome = cli("run", "fio", "--target=local", "--study=s", *params, "--wait", status=1)
    [run] = cli.json("runs")
    assert f"failed at the step {run['failure']['step']}" in outcome.out
    for field in ("message", "output", "advice"):
        assert " ".join(run["failure"][field].split()) in outcome.words


def test_cancelling_ends_the_wait_with_status_1(cli, client, local):
    [run] = cli.json(*LAUNCH, "--param=runtime=100", "--param=ioengine=psync")["runs"]
    run_when(client, run["id"], lambda latest: latest["status"] == "running")
    cli("cancel", run["number"])
    assert cli.json("show", run["number"], "--wait", status=1)["status"] == "cancelled"


def test_an_unreadable_upload_is_status_1_although_its_run_succeeds(cli, captures):
    (cli.folder / "junk").write_text("not a result\n")
    [run] = cli.json("upload", captures / "run/fio.json", "junk", "--study=s", "--wait", status=1)["runs"]
    assert run["status"] == "succeeded"
    assert "unreadable_file" in [finding["code"] for finding in run["findings"]]


def test_other_findings_leave_the_status_alone(cli, captures):
    batch = cli.json("upload", captures / "run", "--study=s", "--role=nothing*=log", "--wait")
    assert "role_unmatched" in [finding["code"] for finding in batch["runs"][0]["findings"]]
    assert batch["skipped"] == []


def test_a_worker_finds_a_change_in_uploaded_nights_and_the_decision_outlasts_parsing(cli, client):
    results = [
        {
            "labels": {"workload": "mybench", "storage": "pmem"},
            "details": {"build": "1" if day <= 6 else "2"},
            "time": f"2026-03-{day:02}T02:00:00Z",
            "measurements": [{"metric": "iops", "value": (1000 if day <= 6 else 800) + day % 3, "unit": "1/s"}],
        }
        for day in range(1, 13)
    ]
    document = json.dumps({"pmemdash": 1, "source": "mybench", "results": results})
    [run] = ok(client.post("/uploads", data={"study": "s"}, files={"file": ("nights.json", document)}))["runs"]
    [change] = eventually(lambda: ok(client.get("/change-points"))["items"])
    assert [one["id"] for one in cli("history", "changes", "--json").json] == [change["id"]]
    assert [one["case_id"] for one in cli("history", "list", "--json").json] == [change["case_id"]]
    assert "hypervisor build: 1 to 2" in cli("history", "decide", change["id"], "accepted", "--reason=Known").words

    ok(client.patch(f"/runs/{run['id']}", json={"roles": []}))
    run_when(client, run["id"], lambda latest: not latest["parsing_again"])
    shown = cli("history", "show", change["case_id"]).words
    assert "IOPS fell by 20.0% (19.9 to 20.1) on 2026-03-07" in shown
    assert "accepted by admin" in shown
    assert change["id"] in shown

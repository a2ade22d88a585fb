import json
import platform

import pytest

from testing.waiting import ok, run_when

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

"""Launching, listing and waiting. No worker runs here, so a run stays queued until it is cancelled."""

import signal
import uuid

import pytest

from testing import factories
from testing.waiting import ok

pytestmark = pytest.mark.usefixtures("local")
LAUNCH = ("run", "fio", "--target", "local", "--study", "s")


def read_until(process, words):
    assert any(words in line for line in process.stderr)


def test_launch_passes_its_options_on(cli, client):
    batch = cli.json(*LAUNCH, "--volume", "ram", "--param", "bs=8k", "--label", "build=7", "--repeat", 2)
    assert [run["status"] for run in batch["runs"]] == ["queued", "queued"]
    assert batch["runs"][0]["labels"].items() >= {"storage": "ram", "bs": "8k", "build": "7"}.items()
    run = batch["runs"][1]
    assert cli.json("show", run["number"]) == cli.json("show", run["id"]) == ok(client.get(f"/runs/{run['id']}"))
    assert cli.json("show", batch["batch"]) == batch


def test_a_batch_shows_every_error_and_the_first_warnings_of_a_kind(cli, db):
    batch, kinds = uuid.uuid4(), {"too_short": "warning", "unreadable_file": "error"}
    for n in range(5):
        findings = [{"code": code, "severity": severity, "message": f"{code} {n}."} for code, severity in kinds.items()]
        last = factories.make_run(db, batch=batch, findings=findings)
    db.commit()
    shown = cli("show", batch, status=1).words
    assert [n for n in range(5) if f"unreadable_file {n}." in shown] == [0, 1, 2, 3, 4]
    assert [n for n in range(5) if f"too_short {n}." in shown] == [0, 1, 2]
    assert f"Run {last.number - 1} and {last.number}: More of this kind" in shown


def test_a_dry_run_starts_nothing(cli):
    (cli.folder / "bs").write_text("8k\n")
    assert "bs=8k\n" in cli(*LAUNCH, "--param", "bs=@bs", "--dry-run").out
    assert cli.json(*LAUNCH, "--volume", "data=ram", "--dry-run")["volumes"]["data"]["name"] == "ram"
    assert cli.json("runs") == []


@pytest.mark.parametrize(
    ("extra", "code"),
    [
        ("--param iodeph=4", "bad_parameters"),
        ("--param bs=@absent", "unreadable_file"),
        ("--volume x", "no_such_volume"),
        ("--volume disk --volume ram", "usage"),
    ],
)
def test_a_refused_launch_is_status_2(cli, extra, code):
    assert cli.json(*LAUNCH, *extra.split(), status=2)["code"] == code


def test_a_timeout_is_status_1_and_the_run_goes_on(cli):
    outcome = cli(*LAUNCH, "--wait", "--timeout", 0.5, "--json", status=1)
    [run] = outcome.json["runs"]
    assert outcome.json["code"] == "timeout"
    assert f"Run {run['number']} goes on" in outcome.err
    assert cli.json("show", run["id"])["status"] == "queued"


def test_ctrl_c_stops_waiting_and_says_how_to_resume(cli):
    process = cli.start(*LAUNCH, "--repeat", 2, "--wait", "--json")
    read_until(process, "queued")
    process.send_signal(signal.SIGINT)
    batch = cli.finish(process, status=130).json
    assert f"pmemdash show {batch['batch']} --wait" in batch["detail"]
    assert [(run["status"], run["cancel_requested"]) for run in cli.json("runs")] == [("queued", False)] * 2


def test_waiting_rides_out_a_restart_of_the_server(cli, client, server):
    [run] = cli.json(*LAUNCH)["runs"]
    process = cli.start("show", run["number"], "--wait", "--json")
    read_until(process, "queued")
    server.stop()
    try:
        read_until(process, "does not answer")
    finally:
        server.start()
    ok(client.post(f"/runs/{run['id']}/cancel"))
    assert cli.finish(process, status=1).json["status"] == "cancelled"


def test_cancel_takes_a_run_or_a_batch(cli):
    batch = cli.json(*LAUNCH, "--repeat", 3)
    first = batch["runs"][0]["number"]
    assert cli.json("cancel", first)["status"] == "cancelled"
    assert len(cli.json("runs", "--status", "queued")) == 2
    assert cli("cancel", batch["batch"]).out.count("cancelled") == 3
    assert "Cancelled by admin." in cli("show", first, "--log", status=1).out
    assert cli.json("cancel", 10**9, status=2)["code"] == "no_such_run"


def test_runs_filters_and_pages(cli, db):
    for _ in range(501):
        factories.make_run(db, "old")
    db.commit()
    batch = cli.json(*LAUNCH, "--label", "build=7")
    for wanted in ("--study=s", "--kind=launch", "--label=build=7", "--search=fio", f"--batch={batch['batch']}"):
        assert cli.json("runs", wanted) == batch["runs"]
    assert len({run["id"] for run in cli.json("runs", "--limit", 0)}) == 502
    assert "newest 50" in cli("runs").err
    assert "old 501" in cli("study", "list").words

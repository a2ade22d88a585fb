import uuid
from itertools import count

import pytest
from sqlalchemy import func, update

from pmemdash import bootstrap
from pmemdash.core.database import transaction
from pmemdash.hosts.models import Host, Volume
from pmemdash.plans.advancing import advance
from pmemdash.plans.controls import get_execution
from pmemdash.plans.models import Execution
from pmemdash.published.loading import load_published
from pmemdash.runs.models import Run
from testing.waiting import ok

BLOCKS = """
trials: 2
blocks: [{by: KEY, step: "Set it to {value}."}]
experiments:
  - {name: e, workload: fio, target: target, matrix: {KEY: ["on", "off"]}}
"""
ON, OFF = (
    {"mitigations": {"spectre_v2": word}, "tools": {"fio": "3.33"}, "fio_engines": ["libaio", "psync"]}
    for word in ("Mitigation: IBRS", "Vulnerable")
)


def labels(stage, key):
    return [(run.launch_labels | run.user_labels)[key] for run in stage.runs()]


def test_runs_are_queued_one_ahead_and_never_twice(stage):
    assert stage.apply()["doing"].startswith("Checking the hosts. No ")
    assert stage.runs() == []
    assert len(stage.end_checks()["current"]) == 2
    for _ in range(3):
        with transaction() as db:
            advance(db, get_execution(db, uuid.UUID(stage.id), lock=True))
    assert len(stage.runs()) == 2

    noise = count()
    shown = stage.end_runs(lambda labels: {"disk": 1000, "ram": 5000}[labels["storage"]] + next(noise))
    assert (shown["status"], shown["counts"]["succeeded"], shown["left_s"]) == ("finished", 4, None)
    storages = labels(stage, "storage")
    assert set(storages[:2]) == set(storages[2:]) == {"disk", "ram"}
    assert all("experiment" in run.case_keys for run in stage.runs())
    for query in ({}, {"batch": stage.id}):
        assert [claim["verdict"] for claim in ok(stage.client.get("/studies/s/claims", params=query))] == ["shown"]

    stage.apply()
    assert ok(stage.client.get("/studies/s/claims", params={"batch": stage.id}))[0]["verdict"] == "undecided"


def test_applying_again_updates_only_the_plans_own_figures(stage, client):
    with transaction() as db:
        load_published(db)
    ok(client.post("/figures", json={"study": "s", "title": "IOPS", "caption": "Mine", "spec": {}}))
    stage.apply()
    assert ok(client.post("/executions", json=stage.request()), 409)["code"] == "plan_unfinished"
    assert stage.act("cancel")["status"] == "cancelled"
    changed = stage.request()["text"].replace("title: IOPS,", "title: IOPS, caption: New,")
    ok(client.post("/executions", json=stage.request(text=changed)), 201)

    mine, planned = ok(client.get("/studies/s/figures"))
    assert (mine["caption"], mine["published"], planned["caption"]) == ("Mine", [], "New")
    assert [link["figure"]["key"] for link in planned["published"]] == ["fio-bandwidth"]
    assert ok(client.get("/studies/s/plan"))["text"] == changed


def test_a_preview_says_what_is_left_out_and_stores_nothing(stage, client):
    plan = """
until: {metric: iops, within_percent: 1, max_trials: 10}
experiments:
  - {name: e, workload: fio, target: target, params: {runtime: 100, ramp_time: 0}, matrix: {storage: [disk, pmem]}}
figures: [{title: PMEM, metric: iops, by: storage, baseline: disk}]
"""
    shown = ok(client.post("/plans/preview", json=stage.request(plan)))
    assert (shown["runs"], shown["most_runs"], shown["obstacle"]) == (5, 10, None)
    assert 500 < shown["expected_s"] < 1000 < shown["longest_s"]
    assert "pmem" in shown["left_out"][0]["reason"]
    assert [figure["name"] for figure in shown["missing_figures"]] == ["PMEM"]
    assert "The study s is created." in shown["creates"]
    nothing = stage.request(plan.replace("[disk, pmem]", "[pmem]"))
    assert ok(client.post("/executions", json=nothing), 422)["code"] == "no_cases"
    ok(client.get("/studies/s"), 404)


def test_failed_and_refused_runs_end_nothing_and_can_be_run_again(stage):
    stage.apply()
    with transaction() as db:
        db.execute(update(Volume).where(Volume.name == "ram").values(name="away"))
    stage.end_checks()
    stage.end_run(lambda labels: None)
    shown = stage.end_runs()
    assert (shown["status"], shown["counts"]["succeeded"], shown["counts"]["failed"]) == ("finished", 1, 3)
    assert sorted(failed["run_id"] is None for failed in shown["failures"]) == [False, True, True]

    with transaction() as db:
        db.execute(update(Volume).where(Volume.name == "away").values(name="ram"))
    stage.act("retry")
    stage.end_checks()
    shown = stage.end_runs()
    assert shown["counts"] == {"total": 4, "succeeded": 4, "failed": 0, "skipped": 0, "left": 0}
    assert ok(stage.client.post(f"/executions/{stage.id}/retry"), 409)["code"] == "nothing_failed"


def test_pausing_lets_the_running_run_finish_and_cancelling_does_not(stage):
    stage.apply()
    stage.end_checks()
    stage.start_run()
    assert [run["status"] for run in stage.act("pause")["current"]] == ["running"]
    shown = stage.end_run(took_s=100)
    assert (shown["status"], shown["current"], len(stage.runs())) == ("paused", [], 1)
    assert shown["left_s"] == pytest.approx(300, rel=0.2)  # not the 10 s that the plan asks of each

    assert len(stage.act("resume")["current"]) == 2
    stage.start_run()
    shown = stage.act("cancel")
    assert (shown["status"], [run["cancel_requested"] for run in shown["current"]]) == ("cancelling", [True])
    shown = stage.end_run()
    assert (shown["status"], shown["counts"]["skipped"]) == ("cancelled", 2)


def test_a_run_that_a_shutdown_cancels_is_run_again(stage):
    stage.apply()
    stage.end_checks()
    stage.start_run()
    bootstrap.cancel_local_runs(timeout_s=0)
    with transaction() as db:
        db.execute(update(Run).values(status="cancelled", step=None, due_at=None))
    assert len(stage.tick()["current"]) == 1  # nothing new is queued while it stops
    with transaction() as db:
        db.execute(update(Execution).values(lease_until=func.now()))
    stage.tick()
    assert stage.end_runs()["counts"] == {"total": 4, "succeeded": 4, "failed": 0, "skipped": 0, "left": 0}


def test_a_block_starts_only_when_the_kernel_agrees(stage):
    assert stage.apply(BLOCKS.replace("KEY", "mitigations"))["manual_step"]["text"] == "Set it to on."
    stage.act("resume")
    assert stage.end_checks(failure="No route.")["manual_step"]["problem"] == "No route."
    stage.act("resume")
    stage.end_checks(ON)
    stage.end_run(lambda labels: None)
    assert stage.end_runs()["manual_step"] == {"text": "Set it to off.", "problem": None}
    stage.act("resume")
    assert "Mitigations are not off on local" in stage.end_checks(ON)["manual_step"]["problem"]
    assert labels(stage, "mitigations") == ["on", "on"]
    stage.act("resume")
    stage.end_checks(OFF)
    assert stage.end_runs()["status"] == "finished"

    assert stage.act("retry")["manual_step"]["text"] == "Set it to on."
    stage.act("resume")
    stage.end_checks(ON)
    assert stage.end_runs()["counts"]["succeeded"] == 4
    assert labels(stage, "mitigations") == ["on", "on", "off", "off", "on"]


def test_a_run_that_finds_its_block_undone_is_excluded(stage):
    stage.apply(BLOCKS.replace("KEY", "mitigations"))
    stage.act("resume")
    stage.end_checks(ON)
    shown = stage.end_run(environment=OFF)
    assert (shown["status"], shown["current"]) == ("waiting", [])
    [failed] = shown["failures"]
    [trial] = ok(stage.client.get(f"/runs/{failed['run_id']}"))["trials"]
    assert trial["excluded_reason"] == shown["manual_step"]["problem"] == failed["failure"]["message"]


def test_a_bios_profile_is_held_against_the_hosts_record(stage):
    def record(profile):
        with transaction() as db:
            db.execute(update(Host).values(bios_profile=profile))
        stage.act("resume")
        return stage.end_checks()

    stage.apply(BLOCKS.replace("KEY", "bios_profile"))
    assert "on record as off, not on" in record("off")["manual_step"]["problem"]
    assert len(record("on")["current"]) == 2


def test_until_adds_rounds_before_the_next_experiment_and_stops_at_the_cap(stage):
    stage.apply("""
experiments:
  - name: first
    workload: fio
    target: target
    until: {metric: iops, within_percent: 2, max_trials: 7}
    matrix: {storage: [disk], rw: [read, write, randread]}
  - {name: second, workload: fio, target: target, trials: 1}
""")
    stage.end_checks()
    noise = count()
    shown = stage.end_runs(lambda labels: 1000 + next(noise) ** 2 * (0.01 if labels["rw"] == "read" else 10))
    assert [case["counts"]["succeeded"] for case in shown["cases"]] == [5, 7, 7, 1]
    assert "within ±2%" in shown["cases"][0]["until"]
    assert "cap of 7" in shown["cases"][1]["until"]
    patterns = labels(stage, "rw")
    assert set(patterns[15:17]) == set(patterns[17:19]) == {"write", "randread"}
    assert labels(stage, "experiment")[-1] == "second"


def test_an_experiment_goes_on_at_the_knee(stage):
    stage.apply("""
trials: 1
experiments:
  - {name: sweep, workload: fio, target: target, matrix: {numjobs: [1, 2, 4, 8]}}
  - {name: then, workload: fio, target: target, params: {rw: write}, knee: {of: sweep, params: [numjobs]}}
""")
    stage.end_checks()
    shown = stage.end_runs(lambda labels: 1000 * min(int(labels["threads"]), 2))
    assert stage.runs()[-1].params["numjobs"] == 2
    assert "numjobs=2, the knee of sweep" in shown["notes"][-1]

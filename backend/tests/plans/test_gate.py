"""Executions under the gate, and their deadline for the queue."""

from datetime import timedelta
from itertools import count

import pytest
from sqlalchemy import update

from backend.tests.plans.conftest import HEAD, TWO_STORAGES
from pmemdash.core.database import transaction
from pmemdash.jobs.models import Job
from pmemdash.runs.models import Run
from testing.waiting import ok


def check(stage, **asked):
    report = ok(stage.client.post("/checks", json={"batch": stage.id} | (asked or {"claims": True})))
    return report["exit_status"], report["sentence"]


def iops(ram):
    noise = count()
    return lambda labels: {"disk": 1000, "ram": ram}[labels["storage"]] + next(noise)


def test_claims_are_judged_on_one_execution_once_it_has_ended(stage):
    for ram, status in ((5000, 0), (1500, 4), (2002, 5)):
        stage.apply()
        assert check(stage) == (1, "Error. The plan is still running.")
        stage.end_checks()
        stage.end_runs(iops(ram))
        assert check(stage)[0] == status
    plan = HEAD + TWO_STORAGES
    assert check(stage, plan=plan.replace("ratio_above: 2", "ratio_above: 1.5"))[0] == 0
    assert check(stage, plan=plan.partition("claims:")[0]) == (3, "Error. Nothing to compare: the plan has no claims.")
    assert check(stage, plan=plan.replace("metric: iops", "metric: bandwidth"))[0] == 3


def test_a_claim_with_a_case_that_has_no_baseline_does_not_pass(stage):
    more = "  - {name: writes, workload: fio, target: target, params: {rw: randwrite}, matrix: {storage: [ram]}}\n"
    stage.apply(TWO_STORAGES.replace("figures:", more + "figures:"))
    stage.end_checks()
    stage.end_runs(iops(5000))
    assert check(stage)[0] == 5


def test_a_failed_run_is_an_error_until_it_is_run_again(stage):
    stage.apply()
    stage.end_checks()
    stage.end_run(lambda _: None)
    figures = iops(5000)
    stage.end_runs(figures)
    status, sentence = check(stage)
    assert (status, sentence.endswith("failed. fio gave up.")) == (1, True)
    stage.act("retry")
    stage.end_checks()
    stage.end_runs(figures)
    assert check(stage)[0] == 0


@pytest.mark.parametrize("checked", [False, True])
def test_a_plan_gives_up_as_a_whole_at_its_deadline_and_can_be_retried(stage, checked):
    def after(seconds):
        with transaction() as db:
            for column in (Job.created_at, Run.created_at, Run.start_by):
                db.execute(update(column.class_).values({column: column - timedelta(seconds=seconds)}))
        return stage.tick()

    stage.id = ok(stage.client.post("/executions", json=stage.request(queue_timeout_s=60)), 201)["id"]
    stage.tick()
    if checked:
        stage.end_checks()
    assert after(50)["status"] == "running"
    shown = after(11)
    assert (shown["status"], shown["counts"]["failed"]) == ("finished", 4)
    assert {one["failure"]["code"] for one in shown["failures"]} == {"queue_timeout"}
    status, sentence = check(stage)
    assert (status, "No worker of the site local" in sentence) == (1, True)

    stage.act("retry")
    stage.end_checks()
    assert stage.end_runs(iops(5000))["counts"]["succeeded"] == 4

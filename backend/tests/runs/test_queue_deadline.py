"""No worker runs here, as on a site that has none."""

from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from pmemdash import bootstrap
from pmemdash.core.database import transaction
from pmemdash.runs import holds
from pmemdash.runs.models import Run
from pmemdash_workers.runs.machine import advance
from pmemdash_workers.scheduler import sweep
from testing.waiting import ok


@pytest.fixture
def launch(client, tmp_path):
    bootstrap.register_local(disk_dir=tmp_path, ram_dir=tmp_path / "ram", work_dir=tmp_path / "work")
    spec = {"workload": "fio", "target": "local", "study": "s"}
    return lambda **more: [run["number"] for run in ok(client.post("/runs", json=spec | more), 202)["runs"]]


@pytest.fixture
def after(client):
    """Let time pass, and show a run once the scheduler has looked."""

    def after(seconds, number):
        pass_time(seconds)
        sweep()
        return ok(client.get(f"/runs/{number}"))

    return after


def pass_time(seconds):
    columns = (Run.created_at, Run.start_by, Run.due_at, Run.started_at, Run.finished_at)
    with transaction() as db:
        db.execute(update(Run).values({column: column - timedelta(seconds=seconds) for column in columns}))


def take_a_step(number):
    with transaction() as db:
        run = db.scalars(select(Run).where(Run.number == number)).one()
    advance(run.id, run.queue)


def test_a_run_that_no_worker_takes_fails_at_its_deadline_and_no_other_does(launch, after):
    [patient], [number] = launch(), launch(queue_timeout_s="2m")
    assert after(110, number)["status"] == "queued"
    run = after(11, number)
    assert (run["status"], run["failure"]["code"], run["step"]) == ("failed", "queue_timeout", None)
    assert "No worker of the site local" in run["failure"]["message"]
    assert after(10**6, patient)["status"] == "queued"


def test_the_reason_names_the_run_in_the_way(launch, after):
    [first], [second] = launch(queue_timeout_s=5), launch(queue_timeout_s=5)
    take_a_step(first)
    take_a_step(second)
    message = after(6, second)["failure"]["message"]
    assert f"Run {first} is using" in message
    assert "No worker" not in message
    assert after(0, first)["status"] == "preparing"


def test_a_worker_that_comes_too_late_does_not_start_it(launch, after):
    [number] = launch(queue_timeout_s=5)
    pass_time(6)
    take_a_step(number)
    run = after(0, number)
    assert (run["status"], run["started_at"]) == ("failed", None)


def test_waiting_behind_its_own_batch_does_not_count(launch, after):
    first, second = launch(queue_timeout_s=60, repeat=2)
    take_a_step(first)
    assert after(3600, second)["status"] == "queued"
    with transaction() as db:
        run = db.scalars(select(Run).where(Run.number == first)).one()
        run.status, run.step, run.finished_at = "succeeded", None, func.now()
        holds.release(db, run)
    assert after(50, second)["status"] == "queued"
    assert after(11, second)["status"] == "failed"

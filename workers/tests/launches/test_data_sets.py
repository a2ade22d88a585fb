"""Data sets are built once, reused, evicted and discarded, over a real sshd."""

import uuid

import pytest
from sqlalchemy import func, select, update

from pmemdash.core.database import transaction
from pmemdash.plans.models import Execution
from pmemdash.runs.launch import queue_run
from pmemdash.runs.launch_schemas import PreviewIn
from pmemdash.runs.models import DataSet
from pmemdash.runs.orders import check_order
from pmemdash.studies.service import get_or_create_study
from testing.waiting import eventually, finished_run

pytestmark = pytest.mark.slow


def queue(bench, batch, *cases):
    with transaction() as db:
        specs = [PreviewIn(workload="toy", target="a", params=bench.params(served=False, **case)) for case in cases]
        return [
            str(queue_run(db, check_order(db, spec), get_or_create_study(db, "s"), batch, None).id) for spec in specs
        ]


def kept():
    with transaction() as db:
        return db.scalars(select(DataSet.sound)).all()


def deeds(bench):
    return " ".join(line.split()[0] for line in bench.journal())


def test_a_batch_reuses_a_sound_set_rebuilds_after_a_failure_and_evicts_for_another(client, bench):
    bench.add("a")
    bench.worker.forget_each_step_once()

    runs = queue(bench, uuid.uuid4(), {}, {"status": 1}, {}, {"rows": 2})

    assert [finished_run(client, run)["status"] for run in runs] == ["succeeded", "failed", "succeeded", "succeeded"]
    assert deeds(bench) == "build load load drop build load drop build load drop"
    assert (kept(), bench.leftovers()) == ([], [])


def test_a_plan_keeps_its_set_between_runs_and_a_job_discards_it_at_the_end(client, bench):
    bench.add("a")
    with transaction() as db:
        blank = {"title": "", "text": "", "bindings": {}, "scale": "full", "seed": 1, "cases": [], "queue": ""}
        plan = Execution(id=uuid.uuid4(), study_id=get_or_create_study(db, "s").id, status="paused", **blank)
        db.add(plan)
    finished_run(client, *queue(bench, plan.id, {}))
    assert (kept(), deeds(bench), len(bench.leftovers())) == ([True], "build load", 1)

    with transaction() as db:
        db.execute(update(Execution).values(finished_at=func.now()))

    eventually(lambda: not kept())
    assert (deeds(bench), bench.leftovers()) == ("build load drop", [])

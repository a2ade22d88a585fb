"""Holds, leases and crashes, with the steps taken by hand on a real database."""

import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select, update

from pmemdash import bootstrap
from pmemdash.core.database import transaction
from pmemdash.core.leases import LeaseLost, claim, from_now
from pmemdash.hosts.models import Hold, Machine
from pmemdash.runs import holds
from pmemdash.runs.models import Run, RunTarget
from pmemdash_workers.leasing import leased
from pmemdash_workers.runs.machine import advance
from pmemdash_workers.scheduler import sweep
from testing import factories
from testing.hosts import launch
from testing.waiting import eventually, ok

QUEUE = "site.local"


@pytest.fixture
def queued(client, tmp_path):
    bootstrap.register_local(disk_dir=tmp_path, ram_dir=None, work_dir=tmp_path / "work")
    return [uuid.UUID(run_id) for run_id in launch(client, "local", repeat=3)]


def change(run_id, **values):
    with transaction() as db:
        db.execute(update(Run).where(Run.id == run_id).values(**values))


def try_claim(run_id, queue=QUEUE):
    with transaction() as db:
        return claim(db, Run, run_id, queue)


def test_one_of_many_claims_wins(queued):
    with ThreadPoolExecutor(8) as pool:
        leases = list(pool.map(try_claim, [queued[0]] * 8))

    assert sum(lease is not None for lease in leases) == 1


def test_a_claim_needs_the_step_to_be_due_and_on_that_queue(queued):
    assert try_claim(queued[0], "ingest") is None
    change(queued[0], due_at=from_now(60))
    assert try_claim(queued[0]) is None


def test_a_worker_that_lost_its_lease_cannot_write(queued):
    stale = try_claim(queued[0])
    change(queued[0], lease_until=from_now(-1))
    assert try_claim(queued[0]) is not None

    with pytest.raises(LeaseLost), transaction() as db:
        stale.lock(db)


def test_a_run_does_not_pass_an_older_one(client, queued):
    advance(queued[1], QUEUE)
    advance(queued[0], QUEUE)

    statuses = [ok(client.get(f"/runs/{run_id}"))["status"] for run_id in queued]
    assert statuses == ["preparing", "queued", "queued"]


def test_cancelling_a_queued_run_makes_the_next_one_due(client, queued):
    advance(queued[1], QUEUE)
    assert try_claim(queued[1]) is None

    assert ok(client.post(f"/runs/{queued[0]}/cancel"))["status"] == "cancelled"

    assert try_claim(queued[1]) is not None


def test_a_step_that_kills_its_worker_three_times_fails_the_run(client, queued):
    advance(queued[0], QUEUE)
    for _ in range(3):
        assert try_claim(queued[0])
        change(queued[0], lease_until=from_now(-1))

    for queue in (QUEUE, QUEUE, "ingest"):
        advance(queued[0], queue)

    run = ok(client.get(f"/runs/{queued[0]}"))
    assert (run["status"], run["failure"]["code"], run["failure"]["step"]) == ("failed", "worker_crashed", "check")
    assert ok(client.get("/hosts/local"))["hold"] is None


def test_a_step_that_loses_its_database_counts_no_crash(queued):
    with leased(Run, queued[0], QUEUE), transaction() as db:
        db.execute(select(func.pg_terminate_backend(func.pg_backend_pid())))

    eventually(lambda: try_claim(queued[0]), 10, "the lease's return")
    with transaction() as db:
        assert db.get_one(Run, queued[0]).crashes == 0


def test_the_scheduler_wakes_what_is_overdue_once(queued):
    sweep()
    for run_id in queued:
        change(run_id, due_at=from_now(-10), resent_at=None)
    try_claim(queued[2])
    with transaction() as db:
        sweep()
        resent = set(db.scalars(select(Run.id).where(Run.resent_at.is_not(None))))

    assert resent == set(queued[:2])
    assert sweep() == 0


def test_racing_runs_get_all_their_machines_or_none(database):
    with transaction() as db:
        machines = [Machine(id=uuid.uuid4(), name=name) for name in "abc"]
        db.add_all(machines)
        db.flush()
        pairs = [(machines[0], machines[1]), (machines[1], machines[2]), (machines[2], machines[0])] * 2
        run_ids = [
            factories.make_run(
                db, targets=[RunTarget(machine_id=each.id, name=each.name, part="server", volumes={}) for each in pair]
            ).id
            for pair in pairs
        ]
    together = threading.Barrier(len(run_ids))

    def race(run_id):
        with transaction() as db:
            run = db.get_one(Run, run_id)
            together.wait()
            return holds.acquire(db, run) is None

    with ThreadPoolExecutor(len(run_ids)) as pool:
        winners = [run_id for run_id, won in zip(run_ids, pool.map(race, run_ids), strict=True) if won]

    with transaction() as db:
        assert len(winners) == 1
        assert db.scalars(select(Hold.owner_id)).all() == winners * 2

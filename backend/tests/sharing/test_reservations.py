"""The test plays the site's worker, and takes each run's first step itself."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import func, select, update

from pmemdash import bootstrap
from pmemdash.core.database import transaction
from pmemdash.hosts.models import Host, Machine
from pmemdash.jobs.service import start_job
from pmemdash.runs import holds
from pmemdash.runs.models import Run
from pmemdash.sharing.models import Reservation
from pmemdash_workers.runs.machine import advance
from pmemdash_workers.scheduler import sweep
from testing.factories import make_token, make_user
from testing.texts import HOSTILE
from testing.waiting import ok

RUN_S = 65  # a minute of fio, and the work around it


def later(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def seconds_to(moment):
    return (datetime.fromisoformat(moment) - datetime.now(UTC)).total_seconds()


def spec(runtime=60):
    return {"workload": "fio", "target": "local", "params": {"runtime": runtime, "ramp_time": 0, "size": "4m"}}


class Member:
    def __init__(self, app, name):
        with transaction() as db:
            headers = {"Authorization": f"Bearer {make_token(db, make_user(db, name, 'member'))}"}
        self.client = TestClient(app, base_url="http://testserver/api/v1", headers=headers)

    def launch(self, runtime=60):
        return ok(self.client.post("/runs", json=spec(runtime) | {"study": "s"}), 202)["runs"][0]["number"]

    def reserve(self, start_s, end_s, **more):
        body = {"starts_at": later(start_s), "ends_at": later(end_s)}
        return self.client.post("/hosts/local/reservations", json=body | more)


@pytest.fixture
def people(client, app, tmp_path, list_process):
    list_process("worker", "default", "local")
    bootstrap.register_local(disk_dir=tmp_path, ram_dir=tmp_path / "ram", work_dir=tmp_path / "work")
    return Member(app, "holder"), Member(app, "other")


def admit():
    """Only runs that are due, so one that nothing woke stays as it is. Returns what each open run waits for."""
    sweep()
    with transaction() as db:
        queued = db.scalars(select(Run).where(Run.status == "queued").order_by(Run.number)).all()
    for run in queued:
        advance(run.id, run.queue)
    with transaction() as db:
        runs = db.scalars(select(Run).where(Run.finished_at.is_(None)))
        return {run.number: run.waiting_for if run.status == "queued" else "started" for run in runs}


def finish(number):
    with transaction() as db:
        run = db.scalars(select(Run).where(Run.number == number)).one()
        run.status, run.step, run.due_at, run.finished_at = "succeeded", None, None, func.now()
        holds.release(db, run)


def queue(client):
    [machine] = ok(client.get("/queue", params={"host": "local"}))["machines"]
    return machine


def test_the_holders_runs_pass_older_ones_which_start_once_it_ends(people, client):
    holder, other = people
    reservation = ok(holder.reserve(0, 3600, note=HOSTILE), 201)
    older, first, second = other.launch(), holder.launch(), holder.launch()
    states = admit()
    assert states[first] == "started"
    assert f"reserved for holder until {reservation['ends_at'][:16].replace('T', ' ')} UTC ({HOSTILE})" in states[older]

    shown = queue(client)
    assert (shown["holder"]["number"], shown["holder"]["person"]) == (first, "holder")
    assert [one["note"] for one in shown["reservations"]] == [HOSTILE]
    assert [one["number"] for one in shown["waiting"]] == [second, older]
    assert [seconds_to(one["expected_start"]) for one in shown["waiting"]] == pytest.approx([RUN_S, 3600], abs=15)
    assert "reserved for holder" in ok(other.client.post("/runs/preview", json=spec()))["waiting_for"]
    own = ok(holder.client.post("/runs/preview", json=spec()))["waiting_for"]
    assert own == f"Run {first} is using {shown['machine']}. 1 earlier run is queued."

    finish(first)
    assert admit()[second] == "started"
    finish(second)
    assert other.client.delete(f"/reservations/{reservation['id']}").status_code == 403
    assert admit()[older] != "started"
    assert holder.client.delete(f"/reservations/{reservation['id']}").status_code == 204
    assert admit()[older] == "started"


def test_a_run_starts_before_a_reservation_only_if_it_fits_and_after_it_expires(people):
    holder, other = people
    ok(holder.reserve(600, 1200), 201)
    long, short = other.launch(runtime=900), other.launch()
    states = admit()
    assert "might not end before" in states[long]
    assert states[short] == "started"
    finish(short)
    assert admit()[long] != "started"
    with transaction() as db:
        times = (Reservation.starts_at, Reservation.ends_at, Reservation.wake_at)
        db.execute(update(Reservation).values({each: each - timedelta(seconds=1201) for each in times}))
    assert admit()[long] == "started"


def test_overlaps_are_refused_also_in_a_race(people, client):
    holder, other = people
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda one: one.reserve(100, 200), people * 4))
    assert sorted(answer.status_code for answer in answers) == [201] + [409] * 7
    [won] = ok(client.get("/hosts/local"))["reservations"]
    ok(other.reserve(0, 300, starts_at=won["ends_at"]), 201)
    assert "already passed" in holder.reserve(-20, -10).json()["detail"]
    assert "after the start" in holder.reserve(900, 800).json()["detail"]
    assert client.delete(f"/reservations/{won['id']}").status_code == 204
    ok(holder.reserve(100, 150), 201)


def test_maintenance_stops_every_start_but_no_run_and_no_job(people, client):
    holder, _ = people
    ok(holder.reserve(0, 3600), 201)
    running, waiting = holder.launch(), holder.launch()
    admit()
    maintenance = ok(client.put("/hosts/local/maintenance", json={"reason": "New DIMM"}))
    assert admit()[running] == "started"
    finish(running)
    assert "in maintenance until further notice (New DIMM)" in admit()[waiting]
    assert queue(client)["waiting"][0]["expected_start"] is None
    assert holder.client.delete(f"/reservations/{maintenance['id']}").status_code == 404
    with transaction() as db:
        job = start_job(db, "remove_leftover", db.scalars(select(Host)).one())
        assert holds.acquire(db, job) is None
    assert queue(client)["holder"]["title"] == "A job for removing a leftover"
    with transaction() as db:
        job = db.merge(job)
        job.status, job.due_at = "succeeded", None
        holds.release(db, job)
    assert client.delete("/hosts/local/maintenance").status_code == 204
    assert admit()[waiting] == "started"


def test_a_migrations_destination_counts(people):
    holder, other = people
    migrating, plain = other.launch(), other.launch()
    reservation = ok(holder.reserve(0, 3600), 201)
    with transaction() as db:
        db.add(there := Machine(id=uuid.uuid4(), name="there"))
        db.flush()
        db.get_one(Reservation, reservation["id"]).machine_id = there.id
        run, younger = (db.scalars(select(Run).where(Run.number == each)).one() for each in (migrating, plain))
        assert holds.has_older_run_waiting(db, younger)
        run.migration = {"machine_ids": [str(run.targets[0].machine_id), str(there.id)]}
        assert holds.bar_of(db, run).machine.name == "there"
        assert not holds.has_older_run_waiting(db, younger)


@pytest.mark.parametrize(
    ("patch", "told"),
    [
        ({"active": False}, "deactivated person holder"),
        ({"role": "viewer"}, "changed the role of person holder from member to viewer"),
    ],
)
def test_reservations_end_with_the_right_to_launch(people, client, patch, told):
    holder, other = people
    ok(holder.reserve(0, 3600), 201)
    ok(holder.reserve(7200, 9000), 201)
    kept = ok(other.reserve(9000, 9900), 201)
    waiting = other.launch()
    assert admit()[waiting] != "started"
    ok(client.patch("/users/holder", json=patch))
    assert admit()[waiting] == "started"
    assert [one["id"] for one in queue(client)["reservations"]] == [kept["id"]]
    assert ok(client.get("/audit"))["items"][0]["summary"] == f"{told} and ended 2 reservations of theirs"


def test_only_an_admin_reserves_for_more_than_90_days(people, client):
    holder, day = people[0], 86_400
    assert "at most 90 days" in str(ok(holder.reserve(0, 90 * day + 60), 422))
    ok(holder.reserve(0, 90 * day - 60), 201)
    ok(client.post("/hosts/local/reservations", json={"starts_at": later(91 * day), "ends_at": later(999 * day)}), 201)


def test_the_audit_log_tells_a_reservations_times_once(people, client):
    ok(people[0].reserve(0, 0, starts_at="2131-03-14T10:00+01:00", ends_at="2131-03-14T13:00Z"), 201)
    [entry] = ok(client.get("/audit", params={"action": "reserve_host"}))["items"]
    assert entry["summary"] == "reserved local from 2131-03-14 09:00 UTC until 2131-03-14 13:00 UTC"
    names = [field["name"] for change in entry["changes"] for field in change["fields"]]
    assert sorted(name for name in names if name.endswith("_at")) == ["ends_at", "starts_at"]

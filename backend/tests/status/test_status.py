"""The status, what waiting work says, and the metrics. Real workers are in workers/tests/test_fleet.py."""

from datetime import timedelta

import pytest
from celery import Celery
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import func, select, update

from pmemdash.core import queue
from pmemdash.core.database import transaction
from pmemdash.core.leases import from_now
from pmemdash.runs.models import Run
from pmemdash.status.models import Process
from testing.factories import make_run, make_token, make_user
from testing.hosts import register
from testing.waiting import ok

METRICS = "http://testserver/metrics"
LOGIN = {"address": "127.0.0.1", "username": "u", "password": "a password"}


@pytest.fixture
def staffed(list_process):
    return [list_process("worker", "default"), list_process("ingest"), list_process("scheduler")]


def problems(client):
    return {(one["code"], one["site"]) for one in ok(client.get("/status"))["problems"]}


def queues(client):
    return {one["name"]: one for one in ok(client.get("/status"))["queues"]}


def last_seen(who, seconds_ago):
    with transaction() as db:
        db.execute(update(Process).where(Process.id == who.id).values(seen_at=from_now(-seconds_ago)))


def waiting_run(queue_name, waited_s, **columns):
    since = func.now() - timedelta(seconds=waited_s)
    fields = {"status": "queued", "step": "wait", "created_at": since, "due_at": since} | columns
    with transaction() as db:
        return make_run(db, queue=queue_name, **fields).id


def test_each_absence_is_a_problem_until_that_process_comes(client, list_process, tmp_path):
    register(client, LOGIN, tmp_path, site="b")
    ok(client.post("/channels", json={"name": "team", "address": "json://127.0.0.1/hook"}), 201)
    left = [("no_worker", "b"), ("no_ingest", None), ("no_scheduler", None), ("no_notifier", None)]
    assert "--site b`" in str(ok(client.get("/status"))["problems"])

    for process in (("worker", "b"), ("ingest",), ("scheduler",), ("worker", "default")):
        assert problems(client) == set(left)
        list_process(*process)
        left.pop(0)
    assert problems(client) == set()


def test_a_silent_process_serves_nothing_and_is_later_dropped(client, staffed, list_process, db):
    last_seen(staffed[1], 21)
    assert problems(client) == {("no_ingest", None)}
    assert [one["kind"] for one in ok(client.get("/status"))["processes"] if not one["alive"]] == ["ingest"]

    last_seen(staffed[1], 3601)
    list_process("scheduler")
    assert sorted(db.scalars(select(Process.kind))) == ["scheduler", "scheduler", "worker"]


def test_another_version_is_named_while_it_runs(client, staffed, list_process):
    old = list_process("worker", "default", version="0.0.1", machine="attic")
    [problem] = ok(client.get("/status"))["problems"]
    assert (problem["code"], "0.0.1 on attic" in problem["message"]) == ("mixed_versions", True)
    last_seen(old, 60)
    assert problems(client) == set()


def test_a_queue_counts_what_waits_and_not_what_is_at_work(client, staffed):
    waiting_run("site.default", 600, due_at=from_now(5))  # for its machine
    waiting_run("site.default", 900, status="running", step="run", lease_until=from_now(30))
    waiting_run("site.default", 900, deleted_at=func.now())
    waiting_run("site.default", 900, status="succeeded", step=None, due_at=None)
    shown = queues(client)["site.default"]
    assert (shown["waiting_runs"], shown["worker_count"], shown["overdue_s"]) == (1, 1, None)
    assert shown["oldest_waiting_run_s"] == pytest.approx(600, abs=15)
    assert problems(client) == set()

    waiting_run("site.default", 300, status="running", step="run")
    assert queues(client)["site.default"]["waiting_runs"] == 2
    assert problems(client) == {("queue_behind", "default")}


def test_it_answers_without_redis(client, monkeypatch, tmp_path):
    monkeypatch.setattr(queue, "get_celery", lambda: Celery(broker=f"redis+socket://{tmp_path}/nothing.sock"))
    assert problems(client) == {("redis_away", None)}
    assert samples(client)["pmemdash_redis_up"] == 0


@pytest.mark.parametrize(
    ("name", "process", "words"),
    [
        ("site.b", ("worker", "a", "b"), "No worker serves the site b."),
        ("ingest", ("ingest",), "No ingest worker is running."),
    ],
)
def test_a_run_says_that_it_has_no_worker_until_one_comes(client, list_process, name, process, words):
    run_id = waiting_run(name, 5, waiting_for="Its turn.")
    list_process("worker", "a")

    def said():
        [listed] = ok(client.get("/runs"))["items"]
        return {listed["waiting_for"], ok(client.get(f"/runs/{run_id}"))["waiting_for"]}

    assert said() == {words}
    for lease_s, expected in ((30, "Its turn."), (-1, words)):  # a worker that is stopping has it, then had it
        with transaction() as db:
            db.execute(update(Run).values(lease_until=from_now(lease_s)))
        assert said() == {expected}
    list_process(*process)
    assert said() == {"Its turn."}


def test_a_job_says_so_too(client, list_process, tmp_path):
    register(client, LOGIN, tmp_path, site="b")
    path = f"/jobs/{ok(client.post('/hosts/lab/host-key/fetch'), 202)['id']}"
    assert ok(client.get(path))["doing"] == "No worker serves the site b."
    assert queues(client)["site.b"]["waiting_jobs"] >= 1
    list_process("worker", "b")
    assert ok(client.get(path))["doing"] is None


def samples(client, **options):
    response = client.get(METRICS, **options)
    assert response.status_code == 200
    return {
        " ".join([one.name, *(value for _, value in sorted(one.labels.items()))]): one.value
        for family in text_string_to_metric_families(response.text)
        for one in family.samples
    }


def test_metrics_need_only_a_read_token(client, anonymous, staffed):
    waiting_run("site.b", 100)
    with transaction() as db:
        make_run(db)
        token = make_token(db, make_user(db, "prometheus", "viewer"), "read")
    assert anonymous.get(METRICS).status_code == 401

    found = samples(anonymous, headers={"Authorization": f"Bearer {token}"})

    assert [found[f"pmemdash_runs {status}"] for status in ("queued", "succeeded", "failed")] == [1, 1, 0]
    assert (found["pmemdash_queue_waiting_runs site.b"], found["pmemdash_queue_workers site.b"]) == (1, 0)
    assert found["pmemdash_queue_oldest_waiting_run_seconds site.b"] == pytest.approx(100, abs=15)
    assert (found["pmemdash_processes worker"], found["pmemdash_problems error"]) == (1, 1)
    assert (found["pmemdash_holds"], found["pmemdash_notification_failures failed"]) == (0, 0)
    assert found["pmemdash_database_size_bytes"] > 2**20


def test_requests_are_counted_by_template_and_never_by_what_was_typed(client):
    counted = "pmemdash_http_requests_total GET /runs/{run} 404"
    before = samples(client).get(counted, 0)
    for path in ("/runs/987654", "/runs/987655", "/typed", "http://testserver/typed"):
        client.get(path)
    client.request("TYPED", "/runs")

    found = samples(client)

    assert found[counted] == before + 2
    assert found["pmemdash_http_request_duration_seconds_count GET /runs/{run}"] >= 2
    assert [name for name in found if "98765" in name or "typed" in name.lower()] == []

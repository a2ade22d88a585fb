"""What may be launched, and in whose name."""

import uuid
from datetime import timedelta

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import func, update

from pmemdash.core.database import transaction
from pmemdash.plans.models import Schedule
from pmemdash.workloads.registry import WORKLOADS
from pmemdash_workers.plans import fire_schedule
from testing.factories import make_token, make_user
from testing.waiting import ok

OWN_PROGRAM = "experiments: [{name: e, workload: stream, target: target, matrix: {path: [/tmp/stream]}}]"
PROGRAMS = [
    ("redis", "server", "/tmp/redis-server"),
    ("redis-recovery", "server", "/tmp/redis-server"),
    ("specjbb", "path", "/tmp/specjbb.jar"),
    ("stream", "path", "/tmp/stream"),
    ("mlc", "path", "/tmp/mlc"),
]


@pytest.fixture
def tester(stage, app):
    with transaction() as db:
        token = make_token(db, make_user(db, "tester", "member"))
    return TestClient(app, base_url=stage.client.base_url, headers={"Authorization": f"Bearer {token}"})


def fire(client):
    with transaction() as db:
        db.execute(update(Schedule).values(due_at=func.now() - timedelta(days=1)))
    fire_schedule(uuid.UUID(ok(client.get("/studies/s/schedules"))[0]["id"]), "ingest")
    return ok(client.get("/studies/s/schedules"))[0]["last_result"]


def save(caller, stage, *plan):
    request = stage.request(*plan)
    caller.post("/studies", json={"name": request.pop("study")})
    ok(caller.put("/studies/s/plan", json=request))


def test_every_parameter_that_takes_a_program_is_listed_here():
    found = [
        (workload.name, name)
        for workload in WORKLOADS.values()
        for name, field in workload.params.model_fields.items()
        if "program_path" in repr((field.annotation, field.metadata))
    ]
    assert found == [(workload, name) for workload, name, _ in PROGRAMS]


def test_only_an_admin_names_a_program_in_a_launch(client, tester):
    for workload, name, path in PROGRAMS:
        load = {"workload": workload, "target": "local", "params": {name: path}}
        for field, body in {
            "": load,
            "neighbours.0.": {"workload": "fio", "target": "local", "neighbours": [load]},
        }.items():
            problem = ok(tester.post("/runs", json=body | {"study": "s"}), 403)
            assert (problem["code"], list(problem["fields"])) == ("program_needs_admin", [f"{field}params.{name}"])
    launch = {"study": "s", "workload": "stream", "target": "local"}
    ok(client.post("/runs", json=launch | {"params": {"path": "/tmp/stream"}}), 202)
    ok(tester.post("/runs", json=launch | {"params": {"path": "/usr/local/bin/stream"}}), 202)


def test_a_member_cannot_get_a_program_launched_by_a_plan(stage, client, tester):
    assert ok(tester.post("/executions", json=stage.request(OWN_PROGRAM)), 403)["code"] == "program_needs_admin"
    save(client, stage)
    ok(client.post("/studies/s/schedules", json={"cron": "0 2 1 1 *"}), 201)
    save(tester, stage, OWN_PROGRAM)
    assert "a member saved it last" in fire(client)
    save(client, stage, OWN_PROGRAM)
    ok(tester.post("/studies/s/schedules", json={"cron": "0 2 1 1 *"}), 403)
    assert fire(client) == "Started."


@pytest.mark.parametrize(("change", "why"), [({"active": False}, "is deactivated"), ({"role": "viewer"}, "a viewer")])
def test_a_schedule_stops_with_its_owner_until_someone_takes_it_over(stage, client, tester, change, why):
    save(tester, stage)
    schedule = ok(tester.post("/studies/s/schedules", json={"cron": "0 2 1 1 *"}), 201)
    ok(client.patch("/users/tester", json=change))
    assert why in fire(client)
    assert ok(client.get("/executions")) == []
    ok(client.patch(f"/schedules/{schedule['id']}", json={"enabled": True}))
    assert fire(client) == "Started."


def test_a_plan_pauses_with_its_owner_until_someone_takes_it_over(stage, client, tester):
    stage.id = ok(tester.post("/executions", json=stage.request()), 201)["id"]
    stage.tick()
    stage.end_checks()
    stage.start_run()
    ok(client.patch("/users/tester", json={"active": False}))
    shown = stage.end_run()
    assert (shown["status"], len(stage.runs())) == ("paused", 1)
    assert "tester, who is deactivated" in shown["notes"][-1]
    stage.act("resume")
    assert stage.end_runs()["counts"]["succeeded"] == 4

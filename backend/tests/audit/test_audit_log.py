import inspect
from pathlib import Path

import pytest
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient
from sqlalchemy import func, select

from pmemdash import bootstrap
from pmemdash.accounts.access import identify
from pmemdash.audit import wording
from pmemdash.audit.recording import changes_something, remember_caller
from pmemdash.core.database import request_session
from pmemdash.studies.models import Study
from testing.factories import make_run, make_trial
from testing.hosts import register
from testing.texts import HOSTILE
from testing.waiting import ok


def entries(client, **query):
    return ok(client.get("/audit", params=query))["items"]


def told(client, **query):
    return [entry["summary"] for entry in reversed(entries(client, **query))]


def fields(entry):
    return {each["name"]: (each["old"], each["new"]) for change in entry["changes"] for each in change["fields"]}


def _needs(dependant):
    return {dependant.call}.union(*map(_needs, dependant.dependencies))


def test_no_changing_route_can_go_unrecorded(app):
    routes = [route for route in iter_route_contexts(app.routes) if route.methods and route.path.startswith("/api/")]
    changing = [route for route in routes if any(changes_something(each, route.route) for each in route.methods)]
    assert len(changing) > 60
    assert [route.name for route in changing if request_session not in _needs(route.dependant)] == []
    assert [route.name for route in changing if "transaction()" in inspect.getsource(route.endpoint)] == []
    known = [route for route in changing if identify in _needs(route.dependant)]
    assert [route.name for route in known if remember_caller not in _needs(route.dependant)] == []
    refined = {"exclude_trial", "include_trial"}
    assert wording._WORDS.keys() - {route.name for route in routes} == refined


def test_launching_and_uploading_read_well(client, tmp_path):
    bootstrap.register_local(disk_dir=tmp_path, ram_dir=tmp_path / "ram", work_dir=tmp_path / "work")
    spec = {"workload": "fio", "target": "local", "study": "X", "repeat": 5}
    ok(client.post("/runs/preview", json={"workload": "fio", "target": "local"}))
    ok(client.post("/runs", json=spec | {"workload": "none"}), 422)
    for _ in range(2):
        batch = ok(client.post("/runs", json=spec, headers={"Idempotency-Key": "once"}), 202)
    first = batch["runs"][0]
    ok(client.post(f"/runs/{first['number']}/cancel"), 202)
    ok(client.post(f"/batches/{batch['batch']}/cancel"), 202)
    fio = (Path(__file__).parents[1] / "formats/fixtures/run/fio.json").read_bytes()
    ok(client.post("/uploads", data={"study": "Y"}, files={"file": ("fio.json", fio)}), 202)

    assert told(client) == [
        "launched 5 runs of fio in study X",
        f"cancelled run {first['number']}",
        "cancelled 4 runs in study X",
        "uploaded 1 file as 1 run to study Y",
    ]
    assert told(client, subject=first["id"]) == told(client)[:2]
    assert told(client, subject=first["study"]["id"]) == told(client)[:3]
    launch = entries(client, action="launch_runs")[0]
    assert (launch["person"], launch["token"], launch["subject"]["name"]) == ("admin", "test", "study X")


def test_edits_keep_old_and_new_values_and_the_names_of_the_time(client, db):
    run = make_run(db, user_labels={"kept": "1", "build": "a"})
    trial = [make_trial(db, run, {}, []) for _ in range(2)][1]
    db.commit()
    ok(client.patch(f"/runs/{run.number}", json={"labels": {"kept": "1", "build": HOSTILE}}))
    for reason in (HOSTILE + " {row}", None):
        ok(client.patch(f"/trials/{trial.id}", json={"excluded_reason": reason}))
    ok(client.patch("/studies/s", json={"name": "t"}))

    renamed, included, excluded, relabelled = entries(client, subject=run.study_id)
    assert fields(relabelled) == {"labels.build": ("a", HOSTILE)}
    assert excluded["summary"] == f"excluded trial 2 of run {run.number}: {HOSTILE} {{row}}"
    assert (excluded["action"], included["action"]) == ("exclude_trial", "include_trial")
    assert excluded["subject"]["page"] == f"/runs/{run.id}"
    assert (renamed["summary"], fields(renamed)) == ("edited study t", {"name": ("s", "t")})


def test_a_removed_host_keeps_its_entries_but_never_its_password(client, tmp_path):
    login = {"address": "127.0.0.1", "username": "bench"}
    host = register(client, login | {"password": "first"}, tmp_path)
    ok(client.patch("/hosts/lab", json={"ssh": login | {"password": "second"}}))
    ok(client.patch("/targets/lab/volumes/scratch", json={"storage": "pmem"}))
    assert client.delete("/hosts/lab").status_code == 204

    assert told(client, subject=host["id"]) == [
        "registered host lab",
        "edited host lab",
        "edited volume scratch of target lab",
        "removed host lab",
    ]
    [change] = entries(client, action="edit_host")[0]["changes"]
    assert change["fields"] == [{"name": "credentials", "old": None, "new": None, "secret": True}]


def test_a_change_whose_entry_fails_is_not_stored(client, app, db, monkeypatch):
    monkeypatch.setattr(wording, "summarise", lambda *_: None)  # the table refuses that
    answer = TestClient(app, headers=client.headers, raise_server_exceptions=False).post(
        "/api/v1/studies", json={"name": "s"}
    )
    assert answer.is_error
    assert db.scalar(select(func.count(Study.id))) == 0


def test_signing_in_and_out(anonymous, client, db):
    link = ok(client.post("/invitations", json={"role": "member"}), 201)["link"]
    login = {"username": "ana", "password": "a long password"}
    ok(anonymous.post("/auth/join", json=login | {"token": link.partition("token=")[2]}), 201)
    ok(anonymous.post("/auth/sign-in", json=login | {"password": "wrong"}), 401)
    csrf = ok(anonymous.post("/auth/sign-in", json=login))["csrf_token"]
    ok(anonymous.get("/audit"), 403)
    anonymous.post("/auth/sign-out", headers={"X-CSRF-Token": csrf})

    assert told(client, person="Ana") == ["accepted an invitation", "signed in", "signed out"]


@pytest.mark.parametrize(
    ("query", "names"),
    [({"q": "%"}, "a%"), ({"since": "2999-01-01"}, ""), ({"until": "2999-01-01"}, "a% b"), ({"person": "bo"}, "")],
)
def test_filters(client, query, names):
    for name in ("a%", "b"):
        ok(client.post("/studies", json={"name": name}), 201)
    assert told(client, **query) == [f"created study {name}" for name in names.split()]


def test_paging_and_choices(client):
    for name in "abc":
        ok(client.post("/studies", json={"name": name}), 201)
    cursor = ok(client.get("/audit", params={"limit": 2}))["next_cursor"]
    assert told(client, cursor=cursor) == ["created study a"]
    assert ok(client.get("/audit/choices")) == {"people": ["admin"], "actions": ["create_study"]}


def test_a_mistyped_action_is_refused_with_near_names(client):
    assert "Did you mean exclude_trial?" in str(ok(client.get("/audit", params={"action": "exclude"}), 422))
    assert "launch_runs" in str(ok(client.get("/audit", params={"action": "lanch_runs"}), 422))
    assert entries(client, action="exclude_trial") == entries(client, action="launch_runs") == []

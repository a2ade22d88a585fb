"""Relabelling and moving many runs."""

import uuid
from datetime import UTC, datetime
from pathlib import Path

import pytest
from sqlalchemy import delete, select

from pmemdash.history.models import Touch
from pmemdash.plans.models import Execution
from pmemdash.results.models import Trial
from pmemdash.studies.models import Study
from testing.factories import make_run
from testing.texts import HOSTILE
from testing.uploads import ingested, upload
from testing.waiting import ok

FIO = (Path(__file__).parents[1] / "formats/fixtures/fio/3.33-text-around.out").read_bytes()


def shown(client, run):
    return ok(client.get(f"/runs/{run['id']}"))


def studies(client):
    return [run["study"]["name"] for run in ok(client.get("/runs"))["items"]]


def test_trials_findings_and_histories_follow_new_labels(client, db):
    [run] = upload(client, {"a.json": FIO}, label=["draft=yes", "kept=yes"])
    [bystander] = upload(client, {"a.json": FIO}, study="other")
    case_of = select(Trial.case_id).where(Trial.run_id == run["id"])
    old_case = db.scalar(case_of)
    db.execute(delete(Touch))
    db.commit()
    body = {"filter": {"study": ["s"]}, "set": {"bs": "1024k", "note": HOSTILE}, "remove": ["Draft", "rw"]}

    preview = ok(client.post("/runs/relabel/preview", json=body))
    assert shown(client, run)["user_labels"] == {"draft": "yes", "kept": "yes"}
    assert ok(client.post("/runs/relabel", json=body | {"expected_count": 1})) == preview

    after = shown(client, run)
    assert [note.split()[:2] for note in preview["notes"]] == [["bs=1m", "overrides"], ["The", "files"]]
    assert after["user_labels"] == {"kept": "yes", "bs": "1m", "note": HOSTILE}
    assert after["trials"][0]["labels"].items() >= after["user_labels"].items()
    assert "label_overridden" in [one["code"] for one in after["findings"]]
    assert after["parsing_again"]
    assert set(db.scalars(select(Touch.case_id))) == {old_case, db.scalar(case_of)} != {old_case}
    assert shown(client, bystander)["user_labels"] == {}
    assert ok(client.post("/runs/relabel", json=body))["changed_count"] == 0


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"filter": None, "runs": ["FIRST", 10**9]}, "no_such_run"),
        ({"expected_count": 1}, "selection_changed"),
        ({"set": {"role": "log"}}, "reserved_label"),
        ({"set": {"a": "1", "b": "2"}}, "invalid"),  # too many for the second run
        ({"remove": ["a"]}, "invalid"),
        ({"set": {}}, "invalid"),
        ({"filter": {"study": [""]}}, "invalid"),
        ({"filter": {"status": []}}, "invalid"),
        ({"filter": {"stuyd": ["s"]}}, "invalid"),
        ({"runs": ["FIRST"]}, "invalid"),
    ],
)
def test_a_refusal_changes_no_run(client, db, change, code):
    first = make_run(db)
    make_run(db, user_labels={f"k{n}": "v" for n in range(63)})
    db.commit()
    body = {"filter": {}, "set": {"a": "1"}} | change
    body |= {"runs": [first.number, *body["runs"][1:]]} if "runs" in body else {}

    assert client.post("/runs/relabel", json=body).json()["code"] == code
    assert ok(client.get(f"/runs/{first.id}"))["user_labels"] == {}


def test_a_move_makes_its_study_only_when_it_is_done(client):
    [run] = upload(client, {"a.json": FIO})
    body = {"runs": [run["number"], run["id"]], "to": HOSTILE}

    assert ok(client.post("/runs/move/preview", json=body))["notes"][0] == f"{HOSTILE} is a new study."
    assert len(ok(client.get("/studies"))["items"]) == 1
    assert ok(client.post("/runs/move", json=body))["changed_count"] == 1
    assert shown(client, run)["study"]["name"] == HOSTILE
    assert shown(client, run)["measurements"] == run["measurements"]
    assert ok(client.post("/runs/move", json=body))["changed_count"] == 0


def test_one_file_never_comes_twice_into_a_study(client):
    [one], [other] = upload(client, {"a.json": FIO}), upload(client, {"b.json": FIO}, study="t", label="x=y")

    for body in ({"runs": [one["id"]], "to": "t"}, {"filter": {}, "to": "new"}):
        problem = client.post("/runs/move", json=body).json()
        assert problem["code"] == "same_file"
        assert f"runs {one['number']} and {other['number']}" in problem["detail"]
    assert studies(client) == ["t", "s"]
    assert len(ok(client.get("/studies"))["items"]) == 2


def test_a_result_in_another_file_is_noticed_while_they_share_a_study(client):
    upload(client, {"a.json": FIO})
    [copy] = upload(client, {"b.json": FIO + b"\n\n"}, study="t")

    def move(to):
        notes = ok(client.post("/runs/move", json={"runs": [copy["id"]], "to": to}))["notes"]
        codes = [one["code"] for one in ingested(client, copy)["findings"]]
        return "more than one file" in notes[0], "repeated_result" in codes

    assert move("s") == (True, True)
    assert move("t") == (False, False)


def test_what_has_not_ended_stays_and_a_published_study_takes_nothing(client, db):
    done, running = make_run(db), make_run(db, status="running")
    plan = {"title": "p", "text": "", "bindings": {}, "scale": "full", "seed": 1, "cases": [], "queue": "ingest"}
    execution = Execution(id=uuid.uuid4(), study_id=done.study_id, status="paused", **plan)
    db.add_all([execution, Study(name="paper", citation="A paper")])
    planned = make_run(db, batch=execution.id)
    db.commit()

    def move(*runs, to="t"):
        return client.post("/runs/move", json={"runs": [run.number for run in runs], "to": to}).json()

    assert move(done, running)["code"] == "not_finished"
    assert move(done, planned)["code"] == "plan_not_finished"
    assert move(done, to="paper")["code"] == "published"
    assert studies(client) == ["s"] * 3
    execution.status, execution.finished_at = "finished", datetime.now(UTC)
    db.commit()
    assert f"The plan that made run {planned.number} stays" in move(done, planned)["notes"][1]
    assert studies(client) == ["t", "s", "t"]


@pytest.mark.parametrize(("route", "body"), [("relabel", {"set": {"a": "b"}}), ("move", {"to": "t"})])
def test_a_run_in_the_bin_is_said_to_be_there(client, route, body):
    [run] = upload(client, {"a.json": FIO})
    ok(client.delete(f"/runs/{run['id']}"))
    refusal = client.post(f"/runs/{route}", json=body | {"runs": [run["id"]]})
    assert refusal.status_code == 404
    assert "run_in_bin" in refusal.text
    assert f"run {run['number']}" in refusal.text


def test_the_preview_names_the_figures_that_need_a_removed_label(client):
    [run] = upload(client, {"a.json": FIO}, label=["side=a"])
    figures = [("s", "By", {"by": "side"}), ("s", "Where", {"where": {"side": "a"}}), ("s", "Not", {"by": "bs"})]
    for study, title, spec in [*figures, ("other", "Elsewhere", {"by": "side"})]:
        ok(client.post("/figures", json={"study": study, "title": title, "spec": spec}), 201)
    notes = ok(client.post("/runs/relabel/preview", json={"runs": [run["id"]], "remove": ["side"]}))["notes"]
    assert [note for note in notes if "figure" in note] == [
        'The figure "By" of s compares by side, so a trial without it is on no side.',
        'The figure "Where" of s uses side, so it may change.',
    ]

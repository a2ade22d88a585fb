"""The search box, facets and saved filters."""

import pytest

from pmemdash import bootstrap
from pmemdash.results.labelling import apply_labels
from testing.factories import make_run, make_token, make_user
from testing.statements import statements
from testing.texts import HOSTILE
from testing.waiting import ok


def add(db, study, title="t", status="succeeded", user=None, kind="upload", **labels):
    run = make_run(db, study, title=title, status=status, kind=kind, user_labels=labels, created_by=user)
    apply_labels(run, [])
    db.commit()
    return run


def found(client, q, **query):
    return [(hit["kind"], hit["title"]) for hit in ok(client.get("/search", params={"q": q} | query))]


def counts(client, **query):
    answer = ok(client.get("/facets", params=query))
    return answer["run_count"], {one["key"]: {v["value"]: v["runs"] for v in one["values"]} for one in answer["facets"]}


def as_user(db, name, role):
    token = make_token(db, make_user(db, name, role))
    db.commit()
    return {"Authorization": f"Bearer {token}"}


def test_each_kind_of_thing_is_found(client, db, tmp_path):
    bootstrap.register_local(disk_dir=tmp_path, ram_dir=tmp_path / "ram", work_dir=tmp_path / "work")
    run = add(db, "Local disks", "fio on LOCAL", place="local", bs="4k", storage="pmem")
    other = add(db, "other", f"try {run.number}", place="far")
    title = f"#{run.number} fio on LOCAL"

    assert found(client, "loca") == [
        ("study", "Local disks"),
        ("host", "local"),
        ("label", "place=local"),
        ("run", title),
    ]
    assert (
        found(client, "local fio") == found(client, str(run.id)) == found(client, str(run.id)[:8]) == [("run", title)]
    )
    assert found(client, str(run.number))[:2] == [("run", title), ("run", f"#{other.number} try {run.number}")]
    assert found(client, "place") == [("label", "place=far"), ("label", "place=local")]
    assert found(client, "place", study="other") == [("label", "place=far")]
    assert found(client, "bs=4096") + found(client, "vPMEM") == [("label", "bs=4k"), ("label", "storage=pmem")]
    assert found(client, " ") == found(client, "9" * 30) == found(client, "a" * 36) == []
    assert client.get("/search", params={"q": "a\0"}).status_code in (400, 422)


@pytest.mark.parametrize("text", ["100%", "a_c", "x\\y", "\\", "%", HOSTILE])
def test_no_character_is_a_wildcard(client, db, text):
    add(db, "100 abc xy", "100 abc xy", note="100 abc xy")
    run = add(db, text, text, note=text)

    assert found(client, text) == [("study", text), ("label", f"note={text}"), ("run", f"#{run.number} {text}")]
    assert counts(client, q=text)[1]["note"] == {text: 1}


def test_a_facet_follows_every_choice_but_its_own(client, db):
    ann = make_user(db, "ann", "member")
    add(db, "a", storage="nvme", bs="4k", user=ann)
    add(db, "a", storage="pmem", bs="4k", kind="launch")
    add(db, "a", storage="ram", bs="8k")
    add(db, "a", storage="nvme", bs="8k", status="failed")
    add(db, "b", storage="nvme", bs="4k", user=ann)
    query = {"study": "a", "status": "succeeded", "label": ["storage=NVMe", "storage=pmem", "storage=san"]}

    assert counts(client, **query) == (
        2,
        {
            "status": {"succeeded": 2, "failed": 1},
            "kind": {"launch": 1, "upload": 1},
            "person": {"ann": 1},
            "bs": {"4k": 2},
            "storage": {"nvme": 1, "pmem": 1, "ram": 1, "san": 0},
        },
    )
    assert counts(client, **query, facet="study") == (2, {"study": {"a": 2, "b": 1}})
    assert len(ok(client.get("/runs", params={"study": ["a", "b"], "person": "ann"}))["items"]) == 2
    assert "no filter 'stauts'" in client.get("/facets", params={"stauts": "failed"}).json()["detail"]


def test_more_runs_take_no_more_statements(client, db):
    def sent():
        with statements() as seen:
            counts(client, label="k=v")
            found(client, "s")
            ok(client.post("/runs/relabel/preview", json={"filter": {}, "set": {"a": "b"}}))
            ok(client.post("/runs/move/preview", json={"filter": {}, "to": "new"}))
        return len(seen)

    add(db, "s", k="v")
    sent()  # a token's first use is recorded
    few = sent()
    for n in range(5):
        add(db, f"s{n}", k="v", user=make_user(db, f"u{n}"), **{f"k{n}": "v"})

    assert sent() == few


def test_a_saved_filter_is_personal_until_shared_and_follows_a_renamed_study(client, db):
    add(db, "a")
    ann, vic = as_user(db, "ann", "member"), as_user(db, "vic", "viewer")
    spec = {"name": HOSTILE, "filter": {"study": ["a"], "label": [f"note={HOSTILE}"]}}
    path = f"/saved-filters/{ok(client.post('/saved-filters', json=spec, headers=ann), 201)['id']}"

    assert ok(client.get("/saved-filters")) == []
    assert client.delete(path).status_code == 404
    assert client.post("/saved-filters", json=spec, headers=ann).json()["code"] == "name_taken"
    assert client.post("/saved-filters", json=spec | {"shared": True}, headers=vic).status_code == 403
    ok(client.post("/saved-filters", json=spec, headers=vic), 201)
    ok(client.patch(path, json={"shared": True}, headers=ann))
    add(db, "a").study.name = "renamed"
    db.commit()

    [shared] = ok(client.get("/saved-filters"))
    assert (shared["name"], shared["owner"], shared["mine"]) == (HOSTILE, "ann", False)
    assert (shared["filter"]["study"], shared["filter"]["label"]) == (["renamed"], [f"note={HOSTILE}"])
    assert client.patch(path, json={"name": "x"}).status_code == client.delete(path, headers=vic).status_code == 403
    assert client.delete(path).status_code == 204


@pytest.mark.parametrize("bad", [{}, {"stauts": ["failed"]}, {"label": ["no value"]}, {"status": ["odd"]}])
def test_a_filter_that_would_not_work_is_not_saved(client, bad):
    assert client.post("/saved-filters", json={"name": "n", "filter": bad}).status_code == 422

import pytest

from testing.factories import make_run
from testing.texts import HOSTILE
from testing.waiting import ok

pytestmark = pytest.mark.slow


def test_entries_of_a_study_with_their_values(cli, client):
    for name in ("s", "other"):
        ok(client.post("/studies", json={"name": name}), 201)
    ok(client.patch("/studies/s", json={"notes": HOSTILE}))

    listed = cli.json("audit", "--study", "s")
    assert [entry["summary"] for entry in listed] == ["edited study s", "created study s"]
    assert HOSTILE in cli("audit", "--limit", "1", "--changes").words


def test_a_study_tells_what_was_relabelled_and_moved_out(cli, client, db):
    run = make_run(db, "a/b", user_labels={"draft": "yes"})
    db.commit()
    runs = {"runs": [str(run.number)]}
    ok(client.post("/runs/relabel", json=runs | {"set": {"build": "7"}, "remove": ["draft"]}))
    ok(client.post("/runs/move", json=runs | {"to": "t"}))

    assert [entry["summary"] for entry in cli.json("audit", "--study", "a/b")] == [
        f"moved run {run.number} from a/b to study t",
        f"relabelled run {run.number}: set build=7; removed draft",
    ]
    words = cli("audit", "--study", "t", "--changes").words
    assert f"runs from a/b: {run.number}" in words
    assert "noted" not in words

import pytest

from testing.factories import make_run, make_token, make_user
from testing.histories import Nights
from testing.texts import HOSTILE
from testing.waiting import ok


@pytest.fixture
def person(db):
    def headers(name, role):
        token = make_token(db, make_user(db, name, role))
        db.commit()
        return {"Authorization": f"Bearer {token}"}

    return headers


def test_each_subject_has_its_own_comments_and_count(client, db):
    nights = Nights(db, client)
    run = nights.step()[0].run_id
    (change,) = nights.get("/change-points")["items"]
    figure = ok(client.post("/figures", json={"study": "s", "title": "t", "spec": {"metric": "iops"}}))
    assert change["comment_count"] == figure["comment_count"] == 0
    totals = {f"/runs/{run}": 1, f"/figures/{figure['id']}": 2, f"/change-points/{change['id']}": 3}
    for subject, total in totals.items():
        for n in range(total):
            ok(client.post(f"{subject}/comments", json={"text": f"{HOSTILE} {n}"}), 201)

    for subject, total in totals.items():
        assert [one["text"] for one in nights.get(f"{subject}/comments")] == [f"{HOSTILE} {n}" for n in range(total)]
    assert nights.get("/studies/s/figures")[0]["comment_count"] == 2
    assert nights.get("/change-points")["items"][0]["comment_count"] == 3
    assert client.delete(f"/figures/{figure['id']}").status_code == 204
    assert "text" in ok(client.post(f"/runs/{run}/comments", json={"text": " \n"}), 422)["fields"]


def test_authors_edit_admins_delete_and_viewers_read(client, db, person):
    path = f"/runs/{make_run(db).id}/comments"
    author, other, viewer = person("author", "member"), person("other", "member"), person("viewer", "viewer")
    first, second = (f"/comments/{ok(client.post(path, json={'text': 'a'}, headers=author))['id']}" for _ in range(2))

    assert client.post(path, json={"text": "a"}, headers=viewer).status_code == 403
    assert client.patch(first, json={"text": "b"}, headers=other).status_code == 403
    assert client.patch(first, json={"text": "b"}).status_code == 403
    assert client.delete(first, headers=other).status_code == 403
    ok(client.patch(first, json={"text": "c"}, headers=author))
    seen = [(one["text"], one["created_by"], bool(one["edited_at"])) for one in ok(client.get(path, headers=viewer))]
    assert seen == [("c", "author", True), ("a", "author", False)]
    assert client.delete(first, headers=author).status_code == client.delete(second).status_code == 204
    assert ok(client.get(path)) == []


def test_comments_go_into_the_bin_and_out_with_their_run(client, db):
    run = str(make_run(db).id)
    db.commit()
    comment = ok(client.post(f"/runs/{run}/comments", json={"text": "a"}))
    ok(client.delete(f"/runs/{run}"))
    assert ok(client.get(f"/runs/{run}/comments"), 404)["code"] == "run_in_bin"
    assert ok(client.delete(f"/comments/{comment['id']}"), 404)["code"] == "run_in_bin"
    ok(client.post("/bin/runs/restore", json={"runs": [run]}))
    assert ok(client.get(f"/runs/{run}/comments")) == [comment]

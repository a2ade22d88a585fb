import pytest

from testing.waiting import ok

SPEC = {"metric": "iops", "by": "storage"}


def save(client, title="t"):
    return ok(client.post("/figures", json={"study": "s", "title": title, "spec": SPEC}))


@pytest.mark.parametrize(
    ("kind", "field", "theirs", "mine"),
    [
        ("studies", "name", "theirs", "mine"),
        ("studies", "notes", "theirs", "mine"),
        ("figures", "title", "theirs", "mine"),
        ("figures", "caption", "theirs", ""),
        ("figures", "spec", SPEC | {"by": "bs"}, SPEC | {"by": "rw"}),
    ],
)
def test_the_later_edit_is_refused_until_it_has_seen_the_first(client, kind, field, theirs, mine):
    figure = save(client)
    path = f"/{kind}/{figure['id' if kind == 'figures' else 'study_id']}"
    began = {f"previous_{field}": ok(client.get(path))[field]}
    stored = ok(client.patch(path, json=began | {field: theirs}))[field]

    assert ok(client.patch(path, json=began | {field: mine}), 409)["code"] == f"{field}_changed"

    assert ok(client.patch(path, json=began | {field: theirs}))[field] == stored
    assert ok(client.patch(path, json={f"previous_{field}": stored, field: mine}))[field] != stored


def test_edits_to_different_fields_do_not_meet(client):
    path = f"/figures/{save(client)['id']}"
    ok(client.patch(path, json={"title": "theirs", "previous_title": "t", "pinned": True}))
    figure = ok(client.patch(path, json={"caption": "mine", "previous_caption": ""}))
    assert (figure["title"], figure["caption"]) == ("theirs", "mine")


def test_an_order_does_not_undo_another(client):
    a, b, c = (save(client, title)["id"] for title in "abc")
    path, began = "/studies/s/figures/order", {"previous_figures": [a, b, c]}
    ok(client.put(path, json=began | {"figures": [b, a, c]}))
    assert ok(client.put(path, json=began | {"figures": [a, c, b]}), 409)["code"] == "figures_changed"
    assert [figure["title"] for figure in ok(client.get("/studies/s/figures"))] == ["b", "a", "c"]

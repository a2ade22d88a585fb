import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from backend.tests.analysis.builders import row
from pmemdash.figures.models import Figure
from pmemdash.studies.models import Study
from testing.factories import make_run, make_trial

SPEC = {"chart": "ratio", "metric": "iops", "by": "storage", "baseline": "nvme"}


def save(client, title, study="s", spec=SPEC, **more):
    response = client.post("/figures", json={"study": study, "title": title, "spec": spec, **more})
    assert response.status_code == 201, response.text
    return response.json()


def listed(client, path="/studies/s/figures"):
    return [(figure["number"], figure["title"]) for figure in client.get(path).json()]


def refusal(response):
    return response.status_code, response.json()["code"]


def test_figures_are_numbered_in_the_order_that_people_set(client):
    a, b, c = (save(client, title)["id"] for title in "abc")
    for title in "xyz":
        save(client, title, study="other")
    assert listed(client) == [(1, "a"), (2, "b"), (3, "c")]

    assert client.put("/studies/s/figures/order", json={"figures": [c, a, b]}).status_code == 200
    assert client.delete(f"/figures/{a}").status_code == 204
    save(client, "d")

    assert listed(client) == [(1, "c"), (2, "b"), (3, "d")]
    assert listed(client, "/studies/other/figures") == [(1, "x"), (2, "y"), (3, "z")]
    assert refusal(client.get(f"/figures/{a}")) == (404, "no_such_figure")


def test_an_order_must_name_each_figure_once(client):
    a, b = (save(client, title)["id"] for title in "ab")
    foreign = save(client, "x", study="other")["id"]
    for ids in ([b], [b, b], [b, a, a], [b, foreign]):
        assert refusal(client.put("/studies/s/figures/order", json={"figures": ids})) == (409, "figures_changed")
    assert listed(client) == [(1, "a"), (2, "b")]


def test_figures_saved_at_once_get_a_number_each(client):
    save(client, "first")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda title: save(client, title), "abcdefgh"))
    assert [number for number, _ in listed(client)] == list(range(1, 10))


def test_an_edit_changes_only_what_it_names(client):
    figure = save(client, "a", caption="why", spec=SPEC | {"claim": {"overhead_under_percent": 0}})
    path = f"/figures/{figure['id']}"
    assert figure["spec"]["claim"] == {"overhead_under_percent": 0}
    assert listed(client, "/figures/pinned") == []

    assert client.patch(path, json={"pinned": True}).json() == figure | {"pinned": True}
    assert listed(client, "/figures/pinned") == [(1, "a")]

    client.patch(path, json={"title": "b", "caption": "", "spec": {"chart": "latency"}})
    edited = client.get(path).json()
    assert (edited["title"], edited["caption"], edited["pinned"]) == ("b", "", True)
    assert (edited["request"]["chart"], edited["request"]["metric"]) == ("latency", None)


@pytest.mark.parametrize("ticked", [False, True])
def test_a_saved_figure_draws_its_renamed_study_or_ticked_runs_of_any_study(client, db, ticked):
    runs = {}
    for study, storage, iops in (("s", "nvme", 100), ("s", "pmem", 200), ("other", "pmem", 700)):
        runs[iops] = make_run(db, study)
        make_trial(db, runs[iops], {"storage": storage}, [row(iops)])
    db.commit()
    figure = save(client, "a", spec=SPEC | ({"runs": [str(runs[100].id), str(runs[700].id)]} if ticked else {}))
    client.patch("/studies/s", json={"name": "renamed"})

    drawn = client.post("/figures/data", json=client.get(f"/figures/{figure['id']}").json()["request"]).json()

    assert [cell["ratio"] for cell in drawn["comparisons"][0]["cells"]] == [7 if ticked else 2]


def test_a_figure_of_a_run_that_does_not_exist_is_refused(client):
    response = client.post("/figures", json={"study": "s", "title": "a", "spec": {"runs": [str(uuid.uuid4())]}})
    assert refusal(response) == (404, "no_such_run")
    assert client.get("/studies/s").status_code == 404


def test_a_published_study_refuses_every_change_to_figures(client, db):
    study = Study(name="paper", citation="A paper, 2018")
    db.add(study)
    db.flush()
    figure = Figure(study_id=study.id, position=0, title="a", spec={})
    db.add(figure)
    db.commit()
    answers = [
        client.post("/figures", json={"study": "paper", "title": "b", "spec": {}}),
        client.patch(f"/figures/{figure.id}", json={"pinned": True}),
        client.delete(f"/figures/{figure.id}"),
        client.put("/studies/paper/figures/order", json={"figures": [str(figure.id)]}),
    ]
    assert [refusal(answer) for answer in answers] == [(409, "published")] * 4

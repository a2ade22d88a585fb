import pytest

from pmemdash import bootstrap
from testing.waiting import ok

SPEC = {"workload": "fio", "target": "local", "study": "s"}


@pytest.fixture(autouse=True)
def local(client, tmp_path):
    bootstrap.register_local(disk_dir=tmp_path, ram_dir=tmp_path / "ram", work_dir=tmp_path / "work")


def numbers(client, **query):
    return [run["number"] for run in ok(client.get("/runs", params=query))["items"]]


def test_repeats_are_runs_of_one_batch_in_a_new_study(client):
    batch = ok(client.post("/runs", json=SPEC | {"repeat": 3, "params": {"bs": "4096", "runtime": "2"}}), 202)

    assert [(run["status"], run["labels"]["bs"], run["labels"]["storage"]) for run in batch["runs"]] == [
        ("queued", "4k", "disk")
    ] * 3
    assert ok(client.get(f"/batches/{batch['batch']}")) == batch
    assert ok(client.get("/studies/s"))["run_count"] == 3


@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        ({"workload": "dd"}, "no_such_workload", "fio"),
        ({"target": "absent"}, "no_such_target", "local"),
        ({"volumes": {"data": "tape"}}, "no_such_volume", "disk, ram"),
        ({"volumes": {"log": "disk"}}, "no_such_role", "data"),
        ({"params": {"threads": 2}}, "bad_parameters", "Did you mean numjobs?"),
        ({"params": {"bs": "big"}}, "bad_parameters", "bs: give a size"),
        ({"labels": {"bs": "8k"}}, "false_label", "bs=4k"),
        ({"labels": {"role": "log"}}, "reserved_label", "roles"),
        ({"labels": {"a b": "c"}}, "invalid", "not a label name"),
        ({"repeat": 0}, "invalid", "repeat"),
    ],
)
def test_a_refusal_names_the_cause_and_stores_nothing(client, change, code, words):
    problem = client.post("/runs", json=SPEC | change).json()

    assert problem["code"] == code
    assert words in problem["detail"]
    assert ok(client.get("/studies"))["items"] == []


def test_the_quick_study_takes_turns(client):
    runs = ok(client.post("/quick-start"), 202)["runs"]

    assert [run["labels"]["storage"] for run in runs] == ["disk", "ram"] * 6


def test_runs_are_found_by_label_and_by_words_a_page_at_a_time(client):
    def launch(**fields):
        return ok(client.post("/runs", json=SPEC | fields))["runs"][0]["number"]

    plain = launch()
    pmem = launch(labels={"storage": "vPMEM", "note": "100% sure"})
    writes = launch(params={"rw": "write"}, study="Night shift")

    assert numbers(client, label="storage=VPMEM") == numbers(client, q="vpmem") == numbers(client, q="%") == [pmem]
    assert numbers(client, label=["rw=write", "rw=randread", "storage=disk"]) == [writes, plain]
    assert numbers(client, q="night WRITE") == numbers(client, study="Night shift") == [writes]
    assert numbers(client, q=f"#{plain}") == [plain]
    first = ok(client.get("/runs", params={"limit": 2}))
    assert numbers(client, limit=2, cursor=first["next_cursor"]) == [plain]
    facets = {facet["key"]: facet["values"] for facet in ok(client.get("/labels", params={"study": "s"}))}
    assert facets["rw"] == [{"value": "randread", "runs": 2}]


def test_a_batch_can_be_cancelled_and_twice_does_no_harm(client):
    batch = ok(client.post("/runs", json=SPEC | {"repeat": 2}))

    for _ in range(2):
        runs = ok(client.post(f"/batches/{batch['batch']}/cancel"), 202)["runs"]

    assert [(run["status"], run["step"]) for run in runs] == [("cancelled", None)] * 2

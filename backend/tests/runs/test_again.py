"""The launch that would repeat a run."""

from pathlib import Path

import pytest
from sqlalchemy import delete

from pmemdash.hosts.models import Host, Machine, Target, Volume
from pmemdash.hosts.service import get_target
from pmemdash.runs.service import get_run
from pmemdash.workloads.registry import WORKLOADS
from testing.texts import HOSTILE
from testing.toy import Toy
from testing.uploads import upload
from testing.waiting import ok

CAPTURES = Path(__file__).parents[1] / "formats/fixtures/fio"


@pytest.fixture(autouse=True)
def targets(client, db, monkeypatch):
    monkeypatch.setitem(WORKLOADS, "toy", Toy())
    for name in "abcde":
        volumes = [
            Volume(name=one, kind="directory", path=f"/{one}", storage="nvme", is_default=one == "v") for one in "vw"
        ]
        target = Target(name=name, volumes=volumes)
        db.add(Host(name=name, kind="native", site="x", machine=Machine(name=name), targets=[target]))
    db.commit()


def launch(client, spec):
    return ok(client.get(f"/runs/{ok(client.post('/runs', json=spec), 202)['runs'][0]['id']}"))


def again(client, run):
    return ok(client.get(f"/runs/{run['number']}/again"))


def test_the_draft_launches_the_same_run_on_all_its_targets(client):
    spec = {
        "study": "s",
        "workload": "toy",
        "params": {"journal": "j", "rows": 3, "runtime": 2},
        "labels": {"note": HOSTILE},
        "target": "a",
        "volumes": {"data": "w"},
        "client": "b",
        "address": "a.invalid",
        "together": [{"target": "c", "client": "d", "address": "c.invalid"}],
        "neighbours": [{"target": "e", "workload": "fio", "params": {"bs": "8k"}, "volumes": {"data": "w"}}],
    }
    first = launch(client, spec)
    ok(client.post(f"/runs/{first['id']}/cancel"))

    answer = again(client, first)
    second = launch(client, answer["launch"])

    assert answer["notes"] == []
    assert [second[part] for part in ("study", "params", "labels", "targets")] == [
        first[part] for part in ("study", "params", "labels", "targets")
    ]


def test_what_has_changed_since_is_said_and_not_swapped(client, db):
    run = launch(
        client, {"study": "s", "workload": "fio", "target": "a", "together": [{"target": "b"}, {"target": "c"}]}
    )
    ok(client.patch(f"/runs/{run['id']}", json={"labels": {"bs": "64k", "users": "4", "cache": "cold"}}))
    get_run(db, run["id"]).case_keys = ["cache"]
    renamed = get_target(db, "a")
    renamed.name, renamed.volumes[0].path = "renamed", "/elsewhere"
    db.execute(delete(Volume).where(Volume.target_id.in_([get_target(db, name).id for name in "bc"])))
    db.execute(delete(Target).where(Target.name == "b"))
    db.commit()

    answer = again(client, run)

    assert [answer["launch"]["target"], *(one["target"] for one in answer["launch"]["together"])] == [
        "renamed",
        "b",
        "c",
    ]
    assert answer["launch"]["labels"] == {"users": "4", "cache": "cold"}
    assert answer["notes"] == [
        "The target b is gone. Choose another.",
        "The volume v of renamed has changed. It was nvme storage at /v.",
        "The volume v of c is gone. Choose another.",
        "The label bs=64k contradicts what was launched, and is left out.",
        "Its plan told cases apart by cache, so the new run has another history.",
    ]


def test_an_uploaded_fio_result_gives_what_its_labels_say(client):
    labels = ["storage=san", "build=7"]
    [run] = upload(client, {"f.json": (CAPTURES / "3.33-text-around.out").read_bytes()}, label=labels)

    answer = again(client, run)
    repeated = launch(client, answer["launch"] | {"target": "a"})

    keys = ("workload", "rw", "bs", "size", "threads", "iodepth", "engine", "direct", "sync", "build")
    assert [repeated["labels"][key] for key in keys] == [run["labels"][key] for key in keys]
    assert (answer["launch"]["target"], repeated["labels"]["storage"]) == (None, "nvme")
    assert "It was labelled storage=san" in answer["notes"][-1]


def test_what_an_upload_cannot_give_is_named(client):
    [run] = upload(client, {"f.json": (CAPTURES / "3.33-stonewall.out").read_bytes()})
    [unread] = upload(client, {"notes.txt": b"nothing measured"})

    answer = again(client, run)

    assert "rw" not in answer["launch"]["params"]
    assert "Its trials differ in rw" in " ".join(answer["notes"])
    assert "no parameter for fsync=1, rate_iops=300" in " ".join(answer["notes"])
    assert again(client, unread)["launch"]["workload"] is None

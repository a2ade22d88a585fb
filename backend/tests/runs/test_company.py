"""What a launch on several targets is refused for, and what its preview says."""

import pytest
from sqlalchemy import delete, select

from pmemdash.core.database import transaction
from pmemdash.hosts.models import Host, Machine, Target, Volume
from pmemdash.runs.models import DataSet, Run
from pmemdash.workloads.registry import WORKLOADS
from testing.toy import Toy
from testing.waiting import ok


@pytest.fixture
def preview(client, monkeypatch):
    monkeypatch.setitem(WORKLOADS, "toy", Toy())
    with transaction() as db:
        for name, site, storage in (("a", "x", "nvme"), ("b", "x", "nvme"), ("ram", "x", "ram"), ("far", "y", "nvme")):
            facts = {"free_bytes": 100}
            volume = Volume(name="v", kind="directory", path="/v", storage=storage, is_default=True, facts=facts)
            target = Target(name=name, volumes=[volume])
            db.add(Host(name=name, kind="native", site=site, machine=Machine(name=name), targets=[target]))

    def ask(rows=1, **spec):
        params = {"journal": "j", "rows": rows}
        return client.post("/runs/preview", json={"workload": "toy", "target": "a", "params": params} | spec)

    return ask


def test_what_cannot_run_together_is_refused(preview):
    refused = {
        "other_site": {"together": [{"target": "far"}]},
        "cases_differ": {"together": [{"target": "ram"}]},
        "target_twice": {"together": [{"target": "a"}]},
        "false_label": {"together": [{"target": "b"}], "labels": {"vm_count": "1"}},
        "not_a_guest": {"powered_on": ["b"]},
        "no_address": {"client": "b"},
        "takes_no_client": {"workload": "fio", "params": {}, "client": "b"},
    }

    assert [preview(**spec).json().get("code") for spec in refused.values()] == list(refused)
    assert ok(preview(labels={"vm_count": "1", "neighbours": "no"}))["labels"]["vm_count"] == "1"


def test_the_footprint_has_to_fit_with_the_room_of_a_kept_set(preview):
    assert preview(rows=150).json()["code"] == "no_space"
    with transaction() as db:
        target_id = db.scalar(select(Target.id).where(Target.name == "a"))
        db.add(DataSet(batch=target_id, target_id=target_id, key="k", directories={"data": "/v"}, sizes={"/v": 60}))

    shown = ok(preview(rows=150))

    assert [(each["target"], each["path"], each["size_bytes"]) for each in shown["footprint"]] == [("a", "/v", 150)]
    assert shown["prepare_s"] == 0.01


def test_queued_runs_follow_their_host_to_another_site_unless_they_need_another_host(preview, client, db):
    spec = {"workload": "toy", "target": "a", "study": "s", "params": {"journal": "j", "rows": 1}}
    ok(client.post("/runs", json=spec))
    [both] = ok(client.post("/runs", json=spec | {"together": [{"target": "b"}]}))["runs"]

    assert f"Run {both['number']} is still using a" in client.patch("/hosts/a", json={"site": "z"}).json()["detail"]
    db.execute(delete(Run).where(Run.number == both["number"]))
    db.commit()
    ok(client.patch("/hosts/a", json={"site": "z"}))

    assert db.scalars(select(Run.queue)).all() == ["site.z"]

import pytest
from sqlalchemy import select

from pmemdash.hosts.models import Machine
from pmemdash.results.models import Artifact
from pmemdash.runs.models import RunTarget
from pmemdash.studies.models import Study
from testing.factories import make_run, make_trial
from testing.statements import statements


def refusal(response):
    return response.status_code, response.json()["code"]


def test_a_study_is_created_renamed_and_annotated(client):
    created = client.post("/studies", json={"name": " Redis/CXL ", "notes": "# Why\n"})
    assert (created.status_code, created.json()["name"], created.json()["run_count"]) == (201, "Redis/CXL", 0)
    path = f"/studies/{created.json()['id']}"

    assert client.patch(path, json={"name": "Redis"}).json()["notes"] == "# Why\n"
    assert client.patch(path, json={"notes": ""}).json()["name"] == "Redis"
    assert client.get("/studies/Redis").json()["notes"] == ""


def test_a_name_is_used_once(client):
    for name in "ab":
        client.post("/studies", json={"name": name})
    assert refusal(client.post("/studies", json={"name": "a"})) == (409, "name_taken")
    assert refusal(client.patch("/studies/b", json={"name": "a", "notes": "x"})) == (409, "name_taken")
    assert client.patch("/studies/b", json={"name": "b"}).json()["notes"] == ""


@pytest.mark.parametrize("body", [{"name": " "}, {"name": "a\nb"}, {"name": "a", "citation": "x"}])
def test_a_bad_study_is_refused(client, body):
    assert client.post("/studies", json=body).status_code == 422


def test_an_edit_does_not_overwrite_notes_that_its_author_never_saw(client):
    client.post("/studies", json={"name": "s", "notes": "first"})
    assert client.patch("/studies/s", json={"notes": "theirs", "previous_notes": "first"}).status_code == 200
    late = client.patch("/studies/s", json={"notes": "mine", "previous_notes": "first"})
    assert refusal(late) == (409, "notes_changed")
    assert client.get("/studies/s").json()["notes"] == "theirs"


def test_a_published_study_cannot_be_edited(client, db):
    db.add(Study(name="paper", citation="A paper, 2018"))
    db.commit()
    for change in ({"name": "mine"}, {"notes": "mine"}):
        assert refusal(client.patch("/studies/paper", json=change)) == (409, "published")


def test_the_test_bed_counts_each_succeeded_run_once_for_each_fact(client, db):
    machine = Machine(name="m1")
    db.add(machine)
    environment = {"os": "Debian 12", "kernel": "6.1", "cpu_model": "Xeon", "online_cpus": "0-3,8"}
    environment |= {"memory_bytes": 2**36, "tools": {"fio": "3.33"}}
    volume = {"name": "fast", "kind": "directory", "path": "/mnt", "storage": "pmem"}
    hardware = {"product": "ESXi 8", "build": "123", "cpu_model": "Gold", "threads": 96, "memory_bytes": 2**39}
    vm = {"id": "1", "name": "vm", "power": "on", "vcpus": 1, "memory_bytes": 2**36}
    under = {"host": "a", "hardware": hardware | {"pmem": {"mode": "none"}}, "vm": vm}
    moved = {"from_host": "a", "to_host": "b"}
    for free in (1, 2):
        run = make_run(db, kind="launch")
        volumes = {
            "data": volume
            | {"facts": {"filesystem": "xfs", "device": "pmem0", "dax": True, "emulated": True, "free_bytes": free}}
        }
        for name in ("vm1", "vm2"):
            target = {"name": name, "part": "server", "environment": environment, "volumes": volumes}
            db.add(RunTarget(run_id=run.id, machine_id=machine.id, host_environment=under, **target))
            make_trial(db, run, {"machine": "m1", "platform": "kvm", "storage": "pmem", "bs": name} | moved, [])
    upload = make_run(db)
    make_trial(db, upload, {"platform": "native", "workload": "sysbench", "version": "1.0.20"}, [])
    file = db.scalars(select(Artifact).where(Artifact.run_id == upload.id)).one()
    file.facts = {"hostname": "db1", "kernel": "6.1", "cpus": "48", "fio_version": "3.33", "first_report": "interval"}
    make_trial(db, make_run(db, status="failed"), {"platform": "esxi"}, [])
    make_trial(db, make_run(db, "other"), {"platform": "esxi"}, [])
    db.commit()

    with statements() as seen:
        bed = client.get("/studies/s/test-bed").json()

    assert len(seen) <= 8
    assert bed.pop("run_count") == 3
    assert {name: [tuple(one.values()) for one in values] for name, values in bed.items()} == {
        "machines": [("m1", 2)],
        "hostnames": [("db1", 1)],
        "platforms": [("kvm", 2), ("native", 1)],
        "hypervisors": [("ESXi 8, build 123", 2)],
        "host_hardware": [("Gold, 96 logical CPUs, 512 GiB of RAM", 2)],
        "vm_shapes": [("1 vCPU, 64 GiB of RAM", 2)],
        "migrations": [("a to b", 2)],
        "operating_systems": [("Debian 12", 2)],
        "kernels": [("6.1", 3)],
        "cpu_models": [("Xeon", 2)],
        "cpu_counts": [("5", 2), ("48", 1)],
        "memory": [(2**36, 2)],
        "storage": [("pmem", 2)],
        "volumes": [("fast (xfs on pmem0, DAX, emulated)", 2)],
        "tools": [("fio 3.33", 3), ("sysbench 1.0.20", 1)],
    }

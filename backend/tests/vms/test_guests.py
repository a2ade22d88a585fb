"""What the API stores, queues and refuses. No worker takes the jobs."""

import pytest
from sqlalchemy import func, select, update

from pmemdash.core.secrets import unseal
from pmemdash.hosts.models import SshEndpoint, Target
from pmemdash.hosts.service import get_target
from pmemdash.jobs.models import Job
from testing import factories
from testing.inventories import GIB, GUEST_LOGIN, HOST_KEY, add_kvm_host
from testing.waiting import ok

PMEM = {"name": "pmem", "storage": "vPMEM", "size": "20g"}
FOLDER = {"name": "v", "path": "/mnt/v", "storage": "nvme"}


@pytest.fixture(autouse=True)
def host(client, db):
    return add_kvm_host(client, db)


def create(client, **fields):
    return client.post("/hosts/kvm/vms", json={"name": "vm1", "template": "base"} | fields)


def add(client, **fields):
    return client.post("/hosts/kvm/targets", json={"vm": "db 1"} | fields)


def launch(client, target):
    return client.post("/runs", json={"workload": "fio", "target": target, "study": "s"})


def code(response):
    return response.json()["code"]


def end_jobs(db, status="succeeded"):
    db.execute(update(Job).values(status=status, due_at=None, finished_at=func.now()))
    db.commit()


def pin(db, name):
    get_target(db, name).ssh.host_key = HOST_KEY
    db.commit()


def test_a_new_vm_is_stored_before_its_job_starts(client, db):
    raw = {"name": "a", "storage": "pmem", "size": "1g", "filesystem": "none"}
    job = ok(create(client, memory="4g", volumes=[raw, PMEM | {"storage": "pmem-aware"}]), 202)

    target, stored = ok(client.get("/targets/vm1")), get_target(db, "vm1")
    assert (target["state"], target["job"]["id"], job["target_id"]) == ("provisioning", job["id"], target["id"])
    assert [
        (each["kind"], each["path"], each["is_default"], each["provision"]["dax"]) for each in target["volumes"]
    ] == [
        ("device", "", False, False),
        ("directory", "/mnt/pmemdash/pmem", True, True),
    ]
    given = db.scalars(select(Job.input)).one()
    assert (given["vm_id"], given["memory_bytes"]) == (stored.vm_id, 4 * GIB)
    assert unseal(stored.ssh.sealed_credentials) == {"password": GUEST_LOGIN["password"]}
    assert "secret" not in client.get("/hosts").text + str(given)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"name": "kvm"}, "is taken"),
        ({"image": "/a.qcow2"}, "either a template or an image"),
        ({"volumes": [PMEM, PMEM | {"name": "b"}]}, "40.0 GiB is needed"),
        ({"volumes": [PMEM, PMEM]}, "already has a volume"),
        ({"volumes": [PMEM | {"storage": "nvme", "dax": True}]}, "DAX needs an NVDIMM"),
        ({"volumes": [PMEM | {"storage": "pmem-aware", "dax": False}]}, "pmem-aware needs"),
        ({"volumes": [PMEM], "template": "win"}, "Disk Management"),
        ({"login": {"username": "u", "private_key": "top-secret"}}, "whole private key"),
    ],
)
def test_a_refused_vm_leaves_nothing_behind(client, db, change, words):
    detail = create(client, **change).json()["detail"]

    assert words in detail
    assert "top-secret" not in detail
    assert db.scalars(select(Target)).all() == db.scalars(select(Job)).all() == []


def test_room_that_a_queued_job_will_take_is_not_promised_twice(client):
    ok(create(client, volumes=[PMEM]))

    assert code(create(client, name="vm2", volumes=[PMEM])) == "not_enough_pmem"


def test_a_launch_waits_for_the_vm_its_key_and_its_volume(client, db):
    ok(create(client, volumes=[PMEM]))
    assert code(launch(client, "vm1")) == "target_not_ready"

    end_jobs(db, "failed")
    assert ok(client.get("/targets/vm1"))["state"] == "needs_attention"
    assert "pmemdash target trust vm1" in launch(client, "vm1").json()["detail"]

    pin(db, "vm1")
    assert code(launch(client, "vm1")) == "volume_not_ready"


def test_an_existing_vm_is_changed_only_when_allowed_and_one_change_at_a_time(client, db):
    target = ok(add(client), 201)
    assert (target["name"], target["vm"]["name"], target["job"]["kind"]) == ("db-1", "db 1", "check_target")
    assert code(add(client, name="again")) == "already_a_target"
    assert code(client.post("/targets/db-1/power", json={"state": "off"})) == "changes_not_allowed"
    assert code(client.post("/targets/db-1/storage", json=PMEM)) == "changes_not_allowed"

    ok(client.patch("/targets/db-1", json={"changes_allowed": True}))
    ok(client.post("/targets/db-1/storage", json=PMEM), 202)
    assert code(client.post("/targets/db-1/power", json={"state": "off"})) == "target_busy"
    assert code(client.delete("/targets/db-1?forget=true")) == "target_busy"
    assert code(client.delete("/hosts/kvm?force=true")) == "host_busy"

    end_jobs(db)
    assert code(client.patch("/targets/db-1", json={"changes_allowed": False})) == "not_restored"
    assert code(client.delete("/hosts/kvm")) == "host_has_vms"
    assert ok(client.delete("/targets/db-1/volumes/pmem"), 202)["kind"] == "remove_storage"
    end_jobs(db)
    ok(client.delete("/hosts/kvm?force=true"), 204)
    assert db.scalars(select(SshEndpoint.id)).all() == []


def test_a_target_that_a_run_waits_for_stays(client, db):
    ok(add(client))
    ok(client.post("/targets/db-1/volumes", json=FOLDER))
    pin(db, "db-1")
    [run] = ok(launch(client, "db-1"))["runs"]

    assert code(client.delete("/targets/db-1")) == code(client.delete("/targets/db-1?forget=true")) == "target_busy"
    ok(client.post(f"/runs/{run['id']}/cancel"))
    ok(client.delete("/targets/db-1?forget=true"), 204)
    assert ok(client.get("/targets"))["items"] == []


def test_stored_credentials_go_to_a_new_address_only_behind_a_pin(client, db):
    ok(create(client))
    assert code(client.patch("/targets/vm1", json={"address": "127.0.0.2"})) == "credentials_needed"
    ok(client.patch("/targets/vm1", json={"address": "127.0.0.2", "login": GUEST_LOGIN}))

    pin(db, "vm1")
    moved = ok(client.patch("/targets/vm1", json={"address": "127.0.0.3"}))["ssh"]
    assert moved["address"] == "127.0.0.3"
    assert moved["host_key"]


def test_only_what_this_instance_made_and_no_target_uses_is_a_leftover(client, db):
    def remove(leftover):
        return client.post("/hosts/kvm/leftovers/remove", json={"id": leftover})

    assert [each["id"] for each in ok(client.get("/hosts/kvm/inventory"))["leftovers"]] == ["id-orphan", "/pool/ours"]
    ok(add(client, vm="orphan"))
    assert ok(client.get("/hosts/kvm"))["leftover_count"] == 1
    assert {code(remove(each)) for each in ("id-orphan", "id-foreign", "id-base", "/pool/theirs")} == {
        "no_such_leftover"
    }

    job = ok(remove("/pool/ours"), 202)
    assert db.get(Job, job["id"]).input == {"kind": "file", "id": "/pool/ours"}
    assert code(remove("/pool/ours")) == "host_busy"


def test_only_an_admin_changes_guests_and_servers(client, db, app):
    member = {"Authorization": f"Bearer {factories.make_token(db, factories.make_user(db, 'member', 'member'))}"}
    db.commit()
    changes = [
        (method, path.removeprefix("/api/v1").replace("{", "").replace("}", ""))
        for path, methods in app.openapi()["paths"].items()
        for method, route in methods.items()
        if method != "get" and {"hosts", "vms", "vsphere"} & set(route.get("tags", []))
    ]

    assert {client.request(*change, headers=member).status_code for change in changes} == {403}

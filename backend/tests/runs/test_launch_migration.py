"""What a launch with a migration stores and refuses, and which machines it waits for. No worker takes the runs."""

import pytest

from pmemdash.hosts.inventory import HostPmem, Limit, VmDevice
from pmemdash.hosts.service import get_host, get_target
from pmemdash.runs import holds
from pmemdash.runs.service import get_run
from testing.inventories import GIB, GUEST_LOGIN, HOST_KEY, make_inventory, make_vm
from testing.waiting import ok

SSH = {"address": "127.0.0.1", "port": 1, "username": "bench", "password": "unused"}
NVDIMM = VmDevice(key="dimm0", kind="nvdimm", size_bytes=16 * GIB)
LITTLE_PMEM = make_inventory().hardware.model_copy(update={"pmem": HostPmem(mode="app_direct", free_bytes=GIB)})


def add_host(client, db, name, inventory=None, **fields):
    """With the running guest `on-NAME`."""
    spec = {"name": name, "kind": "kvm", "site": "unserved", "ssh": SSH, "guest_login": GUEST_LOGIN}
    ok(client.post("/hosts", json=spec | fields))
    vm = make_vm(f"on-{name}", power="on", memory_bytes=8 * GIB, devices=[NVDIMM])
    host = get_host(db, name)
    host.ssh.host_key, host.inventory = HOST_KEY, make_inventory(vms=[vm], **inventory or {}).model_dump()
    db.commit()
    ok(client.post(f"/hosts/{name}/targets", json={"vm": vm.name, "changes_allowed": True}))
    ok(client.post(f"/targets/{vm.name}/volumes", json={"name": "v", "path": "/mnt/v", "storage": "nvme"}))
    get_target(db, vm.name).ssh.host_key = HOST_KEY
    db.commit()


@pytest.fixture(autouse=True)
def source(client, db):
    add_host(client, db, "a")


def launch(client, migration, target="on-a", **fields):
    spec = {"workload": "fio", "target": target, "study": "s", "migration": migration}
    return client.post("/runs", json=spec | fields)


def test_the_defaults_are_filled_in_and_echoed(client, db):
    add_host(client, db, "b")
    migration = {"to": "b", "bandwidth": "100MiB", "deadline_s": "2m"}

    [run] = ok(launch(client, migration, params={"runtime": 90}), 202)["runs"]

    assert run["labels"]["migration"] == "live"
    assert ok(client.get(f"/runs/{run['id']}"))["migration"] == {
        "source": "a",
        "to": "b",
        "after_s": 30,
        "count": 1,
        "deadline_s": 120,
        "recovery_limit_s": 300,
        "storage": "auto",
        "datastore": None,
        "bandwidth": "100m",
        "auto_converge": False,
    }
    preview = ok(client.post("/runs/preview", json={"workload": "fio", "target": "on-a", "migration": migration}))
    assert "log_avg_msec=100\n" in preview["files"]["job.fio"]
    assert (preview["migration"]["after_s"], preview["expected_s"]) == (10, 35)


@pytest.mark.parametrize(
    ("host", "migration", "code", "field"),
    [
        ({}, {"to": "a"}, "same_host", "to"),
        ({"machine": "a"}, {}, "same_machine", "to"),
        ({"site": "elsewhere"}, {}, "other_site", "to"),
        ({"inventory": {"limits": [Limit(ability="migrate", reason="No.")]}}, {}, "cannot_migrate", "to"),
        ({"inventory": {"limits": [Limit(ability="pmem", reason="None.")]}}, {}, "no_pmem", "to"),
        ({"inventory": {"free_memory_bytes": 7 * GIB}}, {}, "not_enough_memory", "to"),
        ({"inventory": {"hardware": LITTLE_PMEM}}, {}, "not_enough_pmem", "to"),
        ({}, {"datastore": "nowhere"}, "no_such_datastore", "datastore"),
        ({}, {"datastore": "disks", "storage": "shared"}, "bad_migration", "datastore"),
    ],
)
def test_what_the_inventories_rule_out_is_refused(client, db, host, migration, code, field):
    add_host(client, db, "b", **host)

    refusal = ok(launch(client, {"to": "b"} | migration), 422)

    assert refusal["code"] == code
    assert f"migration.{field}" in str(refusal)
    assert ok(client.get("/runs"))["items"] == []


def test_only_a_guest_that_may_be_changed_moves_and_only_to_its_own_kind(client, db):
    add_host(client, db, "b")
    volumes = [{"name": "v", "path": "/mnt/v", "storage": "nvme"}]
    ok(client.post("/hosts", json={"name": "bare", "site": "unserved", "ssh": SSH, "volumes": volumes}))
    get_host(db, "bare").ssh.host_key = HOST_KEY
    db.commit()

    assert launch(client, {"to": "b"}, target="bare").json()["code"] == "not_a_guest"
    assert launch(client, {"to": "bare"}).json()["code"] == "other_kind"
    ok(client.patch("/targets/on-a", json={"changes_allowed": False}))
    assert launch(client, {"to": "b"}).json()["code"] == "changes_not_allowed"


def test_the_run_needs_the_destinations_machine_too(client, db):
    add_host(client, db, "b")
    add_host(client, db, "c")
    moving, on_b, on_c = (
        get_run(db, ok(launch(client, migration, target), 202)["runs"][0]["id"])
        for migration, target in (({"to": "b"}, "on-a"), (None, "on-b"), (None, "on-c"))
    )

    assert [holds.has_older_run_waiting(db, run) for run in (moving, on_b, on_c)] == [False, True, False]
    assert holds.acquire(db, moving) is None
    assert holds.acquire(db, on_b) == f"Run {moving.number} is using b."
    assert holds.acquire(db, on_c) is None
    db.rollback()
    ok(client.post(f"/runs/{on_b.id}/cancel"))
    assert client.delete("/hosts/b").json()["code"] == "host_busy"


def test_a_kvm_host_takes_a_migration_address(client):
    assert (
        ok(client.patch("/hosts/a", json={"migration_address": "root@fast:22"}))["migration_address"] == "root@fast:22"
    )
    ok(client.patch("/hosts/a", json={"migration_address": "-oProxyCommand=x"}), 422)
    assert ok(client.patch("/hosts/a", json={"migration_address": None}))["migration_address"] is None


def test_run_again_moves_a_guest_back_from_where_it_is_now(client, db):
    add_host(client, db, "b")
    [run] = ok(launch(client, {"to": "b", "count": 3, "bandwidth": "100m"}), 202)["runs"]
    path = f"/runs/{run['id']}/again"

    [repeat] = ok(client.post("/runs", json=ok(client.get(path))["launch"]), 202)["runs"]
    assert get_run(db, repeat["id"]).migration == get_run(db, run["id"]).migration

    get_target(db, "on-a").host_id = get_host(db, "b").id
    db.commit()
    assert ok(client.get(path))["launch"]["migration"]["to"] == "a"

"""No worker takes these jobs, so each command stops waiting at once."""

from pmemdash.hosts.service import get_target
from testing.inventories import GIB, HOST_KEY, add_kvm_host
from testing.waiting import ok


def test_create_turns_volume_specs_into_a_request(cli, client, db):
    add_kvm_host(client, db)
    create = ("target", "create", "vm1", "--host=kvm", "--template=base", "--timeout=0")

    assert "no key 'sise'" in cli(*create, "--volume=p,storage=pmem,sise=1g", status=2).err
    spec = "--volume=p,storage=pmem,size=1g,filesystem=devdax,default=true"
    assert cli.json(*create, spec, status=1)["code"] == "timeout"

    [volume] = ok(client.get("/targets/vm1"))["volumes"]
    assert (volume["kind"], volume["is_default"], volume["provision"]["spec"]["size_bytes"]) == ("device", True, GIB)
    assert "not prepared" in cli("target", "show", "vm1").out


def test_destroying_asks_first(cli, client, db):
    add_kvm_host(client, db)
    ok(client.post("/hosts/kvm/targets", json={"vm": "db 1"}))

    shown = cli("host", "inventory", "kvm").words
    assert "db 1 on db-1" in shown
    assert "/pool/ours file" in shown
    assert cli.json("host", "leftovers", "kvm", "--remove", status=2)["code"] == "not_confirmed"
    assert cli.json("target", "remove", "db-1", status=2)["code"] == "not_confirmed"
    assert cli.json("target", "remove", "db-1", "--forget", "--yes") == {"removed": "db-1"}


def test_cancel_flags_the_job_at_work(cli, client, db):
    add_kvm_host(client, db)
    job = ok(client.post("/hosts/kvm/vms", json={"name": "vm1", "template": "base"}))

    assert cli.json("target", "cancel", "vm1", "--timeout=0", status=1)["code"] == "timeout"
    assert ok(client.get(f"/jobs/{job['id']}"))["cancel_requested"]


def test_a_launch_on_a_vm_that_is_off_says_so(cli, client, db):
    add_kvm_host(client, db)
    ok(client.post("/hosts/kvm/targets", json={"vm": "base"}))
    ok(client.post("/targets/base/volumes", json={"name": "v", "path": "/mnt/v", "storage": "nvme"}))

    assert "The VM of base is off" in cli("run", "fio", "--target=base", "--study=s", status=2).err


def test_the_options_of_a_migration_reach_the_launch(cli, client, db):
    add_kvm_host(client, db)
    ok(client.post("/hosts/kvm/targets", json={"vm": "db 1", "changes_allowed": True}))
    ok(client.post("/targets/db-1/volumes", json={"name": "v", "path": "/mnt/v", "storage": "nvme"}))
    get_target(db, "db-1").ssh.host_key = HOST_KEY
    db.commit()
    run = ("run", "fio", "--target=db-1", "--study=s", "--migrate-after=30", "--migrate-deadline=2m", "--auto-converge")

    assert "need --migrate-to" in cli(*run, status=2).err
    assert cli.json(*run, "--migrate-to=kvm", status=2)["code"] == "same_host"

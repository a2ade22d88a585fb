"""The jobs on hypervisors and guests: through the API, with real workers, against the vSphere simulator.

A guest's sshd is this very machine. So a guest that is given storage here has a port on which nothing listens, and the
job ends before anything could be prepared. The lab's tests take storage the rest of the way.
"""

import getpass
from contextlib import contextmanager

import pytest
from pyVim.connect import Disconnect, SmartConnect
from pyVmomi import vim
from sqlalchemy import delete, insert, select, update

from pmemdash.core.database import transaction
from pmemdash.core.leases import MAX_CRASHES, from_now
from pmemdash.hosts.models import Hold, Host, Machine, Target
from pmemdash.jobs.models import Job
from testing.hosts import checked, failure_of, ready_vsphere, settled, succeeded
from testing.sshd import free_port
from testing.waiting import eventually, finished_job, ok
from testing.workers import Workers
from workers.lab.vsphere.simulator import Knobs

pytestmark = pytest.mark.slow
LOOPBACK = "127.0.0.1"
PMEM = {"name": "pmem", "storage": "pmem", "size": "1g"}
NEW_VM = {"name": "new", "template": "linux-template"}


@pytest.fixture(scope="module")
def workers(backing_services, tmp_path_factory):
    with Workers(backing_services | {"PMEMDASH_BOOT_PATIENCE_S": "3"}, tmp_path_factory.mktemp("workers")) as started:
        yield started


@pytest.fixture
def esx(workers, client, vcenter, sshd):
    """The simulator, with esx-1 registered. Its running guests answer at `sshd`."""
    turn(vcenter)
    ready_vsphere(client, vcenter, guest_login={key: value for key, value in sshd.login.items() if key != "address"})
    yield vcenter
    eventually(lambda: not rows(select(Job.id).where(Job.due_at.is_not(None))), what="the end of all jobs")
    assert rows(select(Hold.owner_id)) == []


def turn(simulator, **knobs):
    simulator.turn(Knobs(**{"guest_address": LOOPBACK} | knobs))


def rows(query):
    with transaction() as db:
        return db.scalars(query).all()


def write(statement):
    with transaction() as db:
        db.execute(statement)


def silent_login():
    return {"username": getpass.getuser(), "password": "unused", "port": free_port()}


def add_target(client, vm, **fields):
    ok(client.post("/hosts/esx-1/targets", json={"vm": vm} | fields), 201)
    return settled(client, vm)


def vms(client, host="esx-1"):
    """By name, as the host has them now."""
    succeeded(client, client.post(f"/hosts/{host}/check"))
    listed = ok(client.get(f"/hosts/{host}/inventory"))["vms"]
    return {vm["name"]: vm for vm in listed}


def methods(simulator):
    return [method for method, _ in simulator.take_calls()]


def job_when(client, job, words):
    eventually(lambda: words in (ok(client.get(f"/jobs/{job['id']}"))["doing"] or ""), what=words)


def restart_worker(workers, job):
    workers.kill("worker")
    write(update(Job).where(Job.id == job["id"]).values(lease_until=from_now(-1)))  # sooner than by itself
    workers.start("worker")


@contextmanager
def behind_our_back(simulator):
    """Gives vSphere's own objects by their names."""
    server = SmartConnect(
        host=simulator.address,
        port=simulator.port,
        user=simulator.username,
        pwd=simulator.password,
        disableSslCertValidation=True,
    )
    content = server.content
    view = content.viewManager.CreateContainerView(content.rootFolder, [vim.VirtualMachine, vim.HostSystem], True)
    yield {each.name: each for each in view.view}
    Disconnect(server)


def test_a_server_gets_no_login_before_its_certificate_is_confirmed(workers, client, vcenter):
    login = {name: getattr(vcenter, name) for name in ("address", "port", "username", "password")}
    ok(client.post("/vsphere-servers", json={"name": "vc"} | login), 201)
    vcenter.take_calls()

    fetched = succeeded(client, client.post("/vsphere-servers/vc/certificate/fetch"))["result"]
    assert "Login" not in methods(vcenter)
    ok(client.post("/vsphere-servers/vc/certificate/confirm", json={"fingerprint": fetched["fingerprint"]}))

    report = succeeded(client, client.post("/vsphere-servers/vc/check"))["result"]
    assert [host["name"] for host in report["hosts"]] == ["esx-1", "esx-2"]


def test_a_check_changes_nothing_and_outlives_its_login(client, esx):
    esx.expire_logins()
    esx.take_calls()

    report = succeeded(client, client.post("/hosts/esx-1/check"))["result"]

    called = methods(esx)
    assert "Login" in called
    assert not {"ReconfigVM_Task", "PowerOnVM_Task", "PowerOffVM_Task", "CloneVM_Task", "Destroy_Task"} & {*called}
    assert {check["passed"] for check in report["contract"]} == {True}

    turn(esx, disconnected=["esx-1"])
    assert failure_of(client, client.post("/hosts/esx-1/check"))["code"] == "host_unreachable"
    assert checked(client, "esx-1")["state"] == "unreachable"


def test_an_existing_guest_gets_no_login_before_its_key_is_confirmed(client, esx, sshd):
    target = add_target(client, "db-1")
    assert (target["state"], target["offered_key"]["fingerprint"]) == ("needs_host_key", sshd.fingerprint)
    assert "Accepted" not in (sshd.folder / "log").read_text()

    ok(client.post("/targets/db-1/host-key/confirm", json={"fingerprint": sshd.fingerprint}))
    target = settled(client, "db-1")
    assert (target["ssh"]["address"], target["facts"]["user"]) == (LOOPBACK, getpass.getuser())

    turn(esx, guest_address="")
    failure = failure_of(client, client.post("/targets/db-1/check"))
    assert failure["code"] == "no_address"
    assert "VMware Tools" in failure["advice"]


def test_a_killed_worker_leaves_one_clone_which_is_destroyed_with_its_target(workers, client, esx, sshd):
    turn(esx, task_delay_ms={"CloneVM_Task": 2000})
    job = ok(client.post("/hosts/esx-1/vms", json=NEW_VM | {"vcpus": 4}), 202)
    eventually(lambda: "CloneVM_Task" in methods(esx), what="the clone's start")
    restart_worker(workers, job)

    assert finished_job(client, job)["failure"] is None
    target = settled(client, "new")
    assert (target["vm"]["vcpus"], target["ssh"]["host_key"]["fingerprint"]) == (4, sshd.fingerprint)
    succeeded(client, client.post("/hosts/esx-1/check"))
    assert [vm["name"] for vm in ok(client.get("/hosts/esx-1/inventory"))["vms"]].count("new") == 1

    sshd.stop()
    sshd.change_host_key()
    sshd.start()
    assert failure_of(client, client.post("/targets/new/check"))["code"] == "host_key_changed"

    succeeded(client, client.delete("/targets/new"))
    assert client.get("/targets/new").status_code == 404
    assert "new" not in vms(client)


def test_a_job_that_keeps_killing_its_worker_is_undone(workers, client, esx):
    turn(esx, task_delay_ms={"CloneVM_Task": 1000})
    job = ok(client.post("/hosts/esx-1/vms", json=NEW_VM), 202)
    eventually(lambda: "CloneVM_Task" in methods(esx), what="the clone's start")
    write(update(Job).where(Job.id == job["id"]).values(crashes=MAX_CRASHES - 1))
    restart_worker(workers, job)

    failure = finished_job(client, job)["failure"]
    assert (failure["code"], "has been destroyed" in failure["message"]) == ("worker_crashed", True), failure
    assert "new" not in vms(client)


def test_a_failed_creation_has_vspheres_words_and_says_what_is_left(client, esx):
    turn(esx, fail_tasks={"PowerOnVM_Task": "The swap file cannot be made."})
    failure = failure_of(client, client.post("/hosts/esx-1/vms", json=NEW_VM))
    assert "The swap file cannot be made." in str(failure)
    assert "has been destroyed" in failure["message"]
    assert "new" not in vms(client)
    assert ok(client.get("/targets/new"))["report"]["failure"] == failure
    succeeded(client, client.delete("/targets/new"))

    turn(esx, fail_tasks={"PowerOnVM_Task": "No swap file.", "Destroy_Task": "A file is locked."})
    assert "half-made VM is left" in failure_of(client, client.post("/hosts/esx-1/vms", json=NEW_VM))["message"]
    assert "new" in vms(client)
    turn(esx)
    succeeded(client, client.delete("/targets/new"))
    assert "new" not in vms(client)


def test_a_job_waits_for_its_machine_and_then_asks_for_permission_again(client, esx):
    add_target(client, "spare", changes_allowed=True, login=silent_login())
    with transaction() as db:
        machine_id = db.scalars(select(Machine.id).where(Machine.name == "esx-1")).one()
        db.add(Hold(machine_id=machine_id, owner_kind="reservation", owner_id=machine_id))
    job = ok(client.post("/targets/spare/power", json={"state": "on"}), 202)

    job_when(client, job, "esx-1 is in use")
    assert rows(select(Job.status).where(Job.id == job["id"], Job.lease_until.is_(None), Job.crashes == 0)) == [
        "queued"
    ]
    with transaction() as db:
        db.execute(update(Target).values(changes_allowed=False))
        db.delete(db.get_one(Hold, machine_id))

    assert finished_job(client, job)["failure"]["code"] == "changes_not_allowed"
    assert "PowerOnVM_Task" not in methods(esx)


def test_an_existing_vm_is_put_back_and_never_has_its_power_cut(client, esx):
    add_target(client, "db-1", changes_allowed=True, login=silent_login())
    turn(esx, guest_address="")  # without VMware Tools it cannot be asked to shut down
    failure_of(client, client.post("/targets/db-1/power", json={"state": "off"}))
    assert vms(client)["db-1"]["power"] == "on"

    turn(esx)
    succeeded(client, client.post("/targets/db-1/power", json={"state": "off"}))
    target = settled(client, "db-1")
    assert (target["state"], target["changed"]) == ("off", True)

    succeeded(client, client.delete("/targets/db-1"))
    assert vms(client)["db-1"]["power"] == "on"
    assert not {"PowerOffVM_Task", "Destroy_Task"} & {*methods(esx)}


def test_storage_that_fails_is_taken_back_also_after_a_killed_worker(workers, client, esx):
    before = add_target(client, "spare", changes_allowed=True, login=silent_login())["vm"]
    turn(esx, task_delay_ms={"ReconfigVM_Task": 700})
    job = ok(client.post("/targets/spare/storage", json=PMEM), 202)
    eventually(lambda: "ReconfigVM_Task" in methods(esx), what="the device's attachment")
    restart_worker(workers, job)

    def running():
        vm = ok(client.get("/targets/spare"))["vm"]
        return vm["power"] == "on" and vm

    assert [device["kind"] for device in eventually(running)["devices"]].count("nvdimm") == 1
    failure = finished_job(client, job)["failure"]
    assert "Connection refused" in failure["message"]
    assert "was taken back" in failure["message"]
    target = settled(client, "spare")
    assert (target["volumes"], target["changed"], target["job"]["id"]) == ([], False, job["id"])
    assert vms(client)["spare"] == before | {"target": "spare"}


def test_a_worker_that_lost_its_lease_stops_and_what_is_stuck_can_be_put_back(workers, client, esx):
    before = add_target(client, "spare", changes_allowed=True, login=silent_login())["vm"]
    job = ok(client.post("/targets/spare/storage", json=PMEM), 202)
    job_when(client, job, "for the guest to answer")
    this_job = update(Job).where(Job.id == job["id"])
    write(this_job.values(attempt=Job.attempt + 1, lease_until=from_now(600)))

    eventually(lambda: f"{job['id']} was taken over" in workers.logs(), what="the worker's giving up")
    assert "ShutdownGuest" not in methods(esx)

    turn(esx, fail_tasks={"ReconfigVM_Task": "The VM is locked."})
    write(this_job.values(lease_until=from_now(-1)))
    assert "Undoing it failed too" in finished_job(client, job)["failure"]["message"]
    target = settled(client, "spare")
    assert (target["changed"], target["vm"]["power"], len(target["volumes"])) == (True, "off", 1)

    turn(esx)
    succeeded(client, client.post("/targets/spare/restore"))
    assert not settled(client, "spare")["changed"]
    assert vms(client)["spare"] == before | {"target": "spare"}


def test_a_silent_guest_is_refused_storage_and_a_wait_for_a_boot_can_be_cancelled(client, esx):
    add_target(client, "db-1", changes_allowed=True, login=silent_login())
    assert ok(client.post("/targets/db-1/storage", json=PMEM), 409)["code"] == "guest_check_failed"

    before = add_target(client, "spare", changes_allowed=True, login=silent_login())["vm"]
    job = ok(client.post("/targets/spare/storage", json=PMEM), 202)
    job_when(client, job, "Waiting up to 3 s")
    ok(client.post(f"/jobs/{job['id']}/cancel"), 202)

    failure = finished_job(client, job)["failure"]
    assert (failure["code"], "was taken back" in failure["message"]) == ("cancelled", True)
    target = settled(client, "spare")
    assert (target["state"], target["volumes"], target["changed"]) == ("off", [], False)
    assert vms(client)["spare"] == before | {"target": "spare"}


def test_a_queued_job_is_cancelled_without_its_machine(client, esx):
    add_target(client, "spare", changes_allowed=True, login=silent_login())
    machine_id = rows(select(Machine.id).where(Machine.name == "esx-1"))[0]
    write(insert(Hold).values(machine_id=machine_id, owner_kind="reservation", owner_id=machine_id))
    esx.take_calls()

    for change, body in (("storage", PMEM), ("power", {"state": "on"})):
        job = ok(client.post(f"/targets/spare/{change}", json=body), 202)
        ok(client.post(f"/jobs/{job['id']}/cancel"), 202)
        assert finished_job(client, job)["failure"]["code"] == "cancelled"

    assert ok(client.get("/targets/spare"))["volumes"] == []
    assert not {"ReconfigVM_Task", "PowerOnVM_Task"} & {*methods(esx)}
    assert rows(select(Hold.owner_id)) == [machine_id]
    write(delete(Hold))


def test_only_marked_vms_are_leftovers_or_destroyed(client, esx):
    succeeded(client, client.post("/hosts/esx-1/vms", json=NEW_VM))
    ok(client.delete("/targets/new?forget=true"), 204)
    add_target(client, "db-1", login=silent_login())
    write(update(Target).values(created=True))  # the database alone is not believed
    esx.take_calls()

    assert failure_of(client, client.delete("/targets/db-1"))["code"] == "not_ours"
    assert not {"PowerOffVM_Task", "ShutdownGuest", "Destroy_Task"} & {*methods(esx)}

    findings = succeeded(client, client.post("/hosts/esx-1/check"))["result"]["findings"]
    assert "leftovers" in [finding["code"] for finding in findings]
    [leftover] = ok(client.get("/hosts/esx-1/inventory"))["leftovers"]
    succeeded(client, client.post("/hosts/esx-1/leftovers/remove", json={"id": leftover["id"]}))
    assert checked(client, "esx-1")["state"] == "ready"
    assert vms(client).keys() == {"db-1", "spare", "old", "linux-template"}


def done(task):
    """pyvmomi's WaitForTask crashes on the simulator's tasks while they run."""
    eventually(lambda: task.info.state in ("success", "error"))
    assert task.info.state == "success", task.info.error


def test_a_target_follows_its_vm_and_notices_when_it_is_gone(client, esx):
    spec = {"name": "esx-2", "kind": "esxi", "vsphere_server": "vc", "vsphere_host": "esx-2"}
    ok(client.post("/hosts", json=spec), 201)
    checked(client, "esx-2")
    add_target(client, "spare", login=silent_login())

    # The simulator does not update a host's list of VMs after a move, so the first move is made in the database.
    write(update(Target).values(host_id=select(Host.id).where(Host.name == "esx-2").scalar_subquery()))
    moved = succeeded(client, client.post("/hosts/esx-1/check"))["result"]["findings"]
    assert settled(client, "spare")["host"] == "esx-1"

    with behind_our_back(esx) as named:
        done(named["spare"].Relocate(vim.vm.RelocateSpec(host=named["esx-2"])))
        succeeded(client, client.post("/targets/spare/check"))
        target = settled(client, "spare")
        done(named["spare"].Destroy())
    gone = succeeded(client, client.post("/hosts/esx-2/check"))["result"]["findings"]

    assert "vm_moved" in [finding["code"] for finding in moved]
    assert (target["host"], target["state"]) == ("esx-2", "off")
    assert "vm_missing" in [finding["code"] for finding in gone]
    assert settled(client, "spare")["report"]["failure"]["code"] == "vm_missing"
    succeeded(client, client.delete("/targets/spare"))

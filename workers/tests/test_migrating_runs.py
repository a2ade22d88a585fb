"""Runs that carry a vMotion: through the API, with real workers and real fio, against the vSphere simulator.

The guest's sshd is this very machine, and its volume a plain folder.
"""

import json

import pytest
from sqlalchemy import select, update

from pmemdash.core.database import transaction
from pmemdash.core.leases import from_now
from pmemdash.hosts.models import Hold, Target
from pmemdash.runs.models import LogEntry, Run
from pmemdash.timelines.models import Leg
from testing.bundles import everything, import_bundle, runs_of
from testing.hosts import SMALL, artifact, processes_of, ready_guest, succeeded, values
from testing.vcsim import rig_on, vm_named
from testing.waiting import eventually, finished_run, ok
from workers.lab.vsphere.simulator import Knobs

pytestmark = pytest.mark.slow
RELOCATE = "RelocateVM_Task"
HOSTS = ("esx-1", "esx-2")


@pytest.fixture
def esx(workers, client, vcenter, sshd, tmp_path, leftovers):
    """Both hosts, and db-1 on the first as a target that may be changed."""
    turn(vcenter)
    ready_guest(client, vcenter, sshd, tmp_path, HOSTS)
    yield vcenter
    eventually(lambda: not rows(select(Hold.owner_id)), what="the release of both machines")
    assert leftovers() == []


def turn(simulator, delay_ms=500, **knobs):
    simulator.turn(Knobs(guest_address="127.0.0.1", task_delay_ms={RELOCATE: delay_ms}, **knobs))


def rows(query):
    with transaction() as db:
        return db.scalars(query).all()


def write(statement):
    with transaction() as db:
        db.execute(statement)


def launch(client, repeat=1, runtime=1, **migration):
    migration = {"to": "esx-2", "recovery_limit_s": 1} | migration
    spec = {"workload": "fio", "target": "db-1", "study": "s", "params": SMALL | {"runtime": runtime}, "repeat": repeat}
    return [run["id"] for run in ok(client.post("/runs", json=spec | {"migration": migration}), 202)["runs"]]


def log_of(run_id):
    return "\n".join(rows(select(LogEntry.text).where(LogEntry.run_id == run_id).order_by(LogEntry.id)))


def in_mid_migration(run_id):
    started = select(Leg.id).where(Leg.run_id == run_id, Leg.intent["started_at"].astext.is_not(None))
    eventually(lambda: rows(started), what="the migration's start")


def journal(client, run, number=1):
    return json.loads(artifact(client, run, f"migration-{number}.json"))


def relocations(simulator):
    return [method for method, _ in simulator.take_calls()].count(RELOCATE)


def assert_runs_on(client, simulator, host):
    """By vSphere, by the target, and by both stored inventories."""
    assert vm_named(rig_on(simulator, host), "db-1").power == "on"
    assert ok(client.get("/targets/db-1"))["host"] == host
    listing = [
        one for one in HOSTS if "db-1" in {vm["name"] for vm in ok(client.get(f"/hosts/{one}/inventory"))["vms"]}
    ]
    assert listing == [host]


def codes(run):
    return {finding["code"] for finding in run["findings"]}


def test_an_existing_vm_moves_under_load_outlives_its_worker_and_goes_home(workers, client, esx):
    turn(esx, delay_ms=2000)
    job_file = "[steady]\nsize=1m\nrate_iops=200\ntime_based\nruntime=2\n"
    spec = {"workload": "fio-job", "target": "db-1", "study": "s", "params": {"job_file": job_file}}
    for option in ({"bandwidth": "1g"}, {"auto_converge": True}):
        refusal = client.post("/runs", json=spec | {"migration": {"to": "esx-2"} | option})
        assert refusal.json()["code"] == "option_unavailable"
    run_id = ok(client.post("/runs", json=spec | {"migration": {"to": "esx-2"}}), 202)["runs"][0]["id"]
    in_mid_migration(run_id)
    moving = ok(client.get(f"/runs/{run_id}"))
    assert (moving["waiting_for"], moving["expected_end"]) == ("Migrating, 1 of 1", None)
    assert len(rows(select(Hold.machine_id).where(Hold.owner_id == run_id))) == 2
    assert client.delete("/hosts/esx-2").json()["code"] == "host_busy"

    workers.kill("worker")
    write(update(Run).where(Run.id == run_id).values(lease_until=from_now(-1)))  # sooner than by itself
    workers.start("worker")
    run = finished_run(client, run_id)

    assert run["status"] == "succeeded", (run["failure"], log_of(run_id))
    assert relocations(esx) == 2  # there, and home
    assert_runs_on(client, esx, "esx-1")
    told = journal(client, run)
    assert (told["outcome"], told["source"], told["destination"]) == ("completed", "esx-1", "esx-2")
    assert told["start"] - told["steady_since"] >= run["migration"]["after_s"] == 3
    assert values(run, "migration_duration") == [pytest.approx(told["end"] - told["start"], abs=0.01)]
    assert values(run, "migration_downtime") == []  # vSphere's API has none
    assert run["labels"]["migration"] == "live"
    assert "Throughput has recovered from migration 1." in log_of(run_id)
    assert not codes(run) & {"interrupted", "vm_moved", "vm_not_home", "host_collectors_failed"}, run["findings"]
    assert run["trials"][0]["window"]["end"] > told["end"]
    assert [each["side"] for each in run["targets"][0]["clock_offsets"] if each["migration"]] == ["before", "after"]
    assert {each["name"].partition("/")[0] for each in run["artifacts"]} >= set(HOSTS)


def test_a_created_vm_stays_where_it_ends_and_queued_runs_follow(client, esx):
    write(update(Target).values(created=True))
    first, second = launch(client, repeat=2, runtime=8)
    in_mid_migration(first)
    spec = {"workload": "fio", "target": "db-1", "study": "s", "params": SMALL}
    [at_rest] = ok(client.post("/runs", json=spec), 202)["runs"]
    there = finished_run(client, first)
    in_mid_migration(second)
    back, at_rest = finished_run(client, second), finished_run(client, at_rest["id"])

    assert [run["status"] for run in (there, back, at_rest)] == ["succeeded"] * 3
    assert [journal(client, run)["destination"] for run in (there, back)] == ["esx-2", "esx-1"]
    assert [run["labels"]["host"] for run in (there, back, at_rest)] == ["esx-1", "esx-2", "esx-1"]
    assert json.loads(artifact(client, there, "fio.json"))["jobs"][0]["read"]["runtime"] >= 8000
    assert "migration" not in at_rest["labels"]
    assert relocations(esx) == 2
    assert_runs_on(client, esx, "esx-1")


def test_there_and_back_in_one_run(client, esx):
    [run_id] = launch(client, count=2)
    run = finished_run(client, run_id)

    assert run["status"] == "succeeded", run["failure"]
    there, back = journal(client, run, 1), journal(client, run, 2)
    assert (there["destination"], back["destination"]) == ("esx-2", "esx-1")
    assert there["end"] < back["steady_since"] <= back["start"] - 3
    assert len(values(run, "migration_duration")) == 2
    # A second is too short to tell, unless the worker is late.
    assert "recovery_limit_passed" in codes(run) or log_of(run_id).count("has recovered") == 2

    ok(client.post("/figures", json={"study": "s", "title": "Moves", "spec": {"chart": "timeline"}}))
    ok(import_bundle(client, client.get("/studies/s/bundle").content, name="copy"))
    finished_run(client, runs_of(client, "copy")[0]["id"])
    assert everything(client, "copy") == everything(client, "s")
    assert relocations(esx) == 2


def test_a_migration_that_cannot_work_fails_or_is_overdue_leaves_the_vm_where_it_was(client, esx):
    def failed(**migration):
        run = finished_run(client, launch(client, **migration)[0])
        assert run["status"] == "failed"
        assert values(run, "migration_duration") == []
        assert not processes_of(run["id"])
        assert_runs_on(client, esx, "esx-1")
        return run

    turn(esx, check_errors=["The CPUs differ."])
    run = failed()
    assert run["failure"]["step"] == "check"
    assert "The CPUs differ." in json.dumps(run["failure"])
    assert relocations(esx) == 0

    turn(esx, fail_tasks={RELOCATE: "The vMotion network is down."})
    run = failed()
    assert run["failure"]["code"] == "migration_failed"
    assert "The vMotion network is down." in run["failure"]["output"]
    assert journal(client, run)["outcome"] == "failed"

    turn(esx, delay_ms=60_000)
    run = failed(deadline_s=1)
    assert run["failure"]["code"] == "migration_deadline"
    assert journal(client, run)["outcome"] == "aborted"


def test_a_cancel_aborts_or_else_waits_for_the_true_end(client, esx):
    write(update(Target).values(created=True))
    for knobs, outcome, host in (
        ({"delay_ms": 60_000}, "aborted", "esx-1"),
        ({"delay_ms": 4000, "uncancelable": True}, "completed", "esx-2"),
    ):
        turn(esx, **knobs)
        [run_id] = launch(client)
        in_mid_migration(run_id)
        ok(client.post(f"/runs/{run_id}/cancel"))
        run = finished_run(client, run_id)

        assert (run["status"], journal(client, run)["outcome"]) == ("cancelled", outcome)
        assert ("cannot be aborted" in log_of(run_id)) == (outcome == "completed")
        assert not processes_of(run_id)
        assert_runs_on(client, esx, host)


def test_a_vpmemdisk_that_lands_on_ordinary_storage_fails_the_run(client, esx):
    rig = rig_on(esx)
    vm = vm_named(rig, "db-1")
    rig.hypervisor.power_off(vm.id, patience_s=5, force=False)
    rig.hypervisor.attach(vm.id, rig.device_spec("pmem_disk"))
    rig.hypervisor.power_on(vm.id)
    succeeded(client, client.post("/hosts/esx-1/check"))
    turn(esx, misplace_pmem=True)

    run = finished_run(client, launch(client)[0])

    assert (run["status"], run["failure"]["code"]) == ("failed", "backing_changed")
    assert "was a disk on PMEM, and is now an ordinary disk" in run["failure"]["message"]

"""Servers, clients and neighbours in one run, over a real sshd."""

import pytest

from pmemdash.core.database import transaction
from pmemdash.core.secrets import unseal
from pmemdash.runs.models import Run
from testing.hosts import artifact, processes_of, ready_guest, settled, succeeded, values
from testing.vcsim import rig_on, vm_named
from testing.waiting import eventually, finished_run, ok
from workers.lab.vsphere.simulator import Knobs

pytestmark = pytest.mark.slow


def stored(run_id):
    with transaction() as db:
        return db.get_one(Run, run_id)


def assert_clean(bench, run_id):
    assert bench.leftovers() == []
    eventually(lambda: not processes_of(run_id[:-2]), 5)  # of every target


def test_two_servers_with_clients_and_a_neighbour_outlive_a_worker_at_every_step(client, bench):
    bench.add("a", "b", "ca", "cb", "n")
    bench.worker.forget_each_step_once()
    repeated = bench.params("noise", open_ended=False, served=False, runtime=0.2)
    neighbours = [{"target": "n", "workload": "toy", "params": repeated}]

    [run_id] = bench.launch(
        {"runtime": 2.2},
        client="ca",
        address="localhost",
        together=[{"target": "b", "client": "cb"}],
        neighbours=neighbours,
    )
    run = finished_run(client, run_id)

    assert run["status"] == "succeeded", run["failure"]
    in_turns = [set(bench.journal()[n : n + 2]) for n in range(0, len(bench.journal()), 2)]
    assert in_turns == [{"build a", "build b"}, {"serve a", "serve b"}, {"load ca", "load cb"}, {"drop ca", "drop cb"}]
    assert bench.journal("noise").count("load n") > 5
    assert {"vm_count": "2", "neighbours": "yes", "remote_client": "yes"}.items() <= run["labels"].items()
    assert stored(run_id).case_keys == ["neighbours", "remote_client", "rows", "storage", "vm_count", "workload"]
    results = {each["name"]: each["hints"] for each in run["artifacts"] if each["purpose"] == "result"}
    on_servers = {f"{server}/{tool}.txt" for server in "ab" for tool in ("iostat", "mpstat", "sar")}
    assert results.keys() == on_servers | {"ca/load.out", "cb/load.out", "ca/mpstat.txt", "cb/mpstat.txt"}
    assert results["ca/mpstat.txt"]["recorded_on"] == "client"
    one, other = results["ca/load.out"], results["cb/load.out"]
    assert 2.2 <= one["ended_at"] - one["started_at"] < 4
    assert abs(one["started_at"] - other["started_at"]) < 1
    assert run["trial_count"] == 1
    assert {each["name"]: each["address"] for each in run["targets"]}["a"] == "localhost"
    assert [values(run, "throughput", target=server) for server in "ab"] == [[100], [100]]
    assert artifact(client, run, "ca/load.out").startswith(b"logged in with ********\n")
    password = unseal(stored(run_id).sealed_password)["password"]
    assert password not in client.get(f"/runs/{run_id}/log").text + client.get(f"/runs/{run_id}").text
    assert_clean(bench, run_id)


@pytest.mark.parametrize(
    ("dying", "status", "code", "where"),
    [("journal", 1, "server_died", "on a"), ("noise", 0, "neighbour_ended", "on n")],
)
def test_what_died_in_the_background_is_named_as_the_cause(client, bench, dying, status, code, where):
    bench.add("a", "n")
    neighbours = [{"target": "n", "workload": "toy", "params": bench.params("noise")}]
    [run_id] = bench.launch({"runtime": 1, "status": status}, neighbours=neighbours)
    bench.await_line("load a")
    (bench.folder / f"{dying}.die").touch()

    failure = finished_run(client, run_id)["failure"]

    assert (failure["code"], failure["output"]) == (code, "out of cheese, with ********")
    assert f"{where} (Serve) ended while it was needed: its exit status was 7" in failure["message"]
    assert_clean(bench, run_id)


def launch_beside_an_idle_neighbour(bench):
    bench.add("a", "n")
    (bench.folder / "noise.idle").touch()
    return bench.launch(neighbours=[{"target": "n", "workload": "toy", "params": bench.params("noise")}])[0]


def test_measuring_waits_until_the_neighbour_is_under_load(client, bench):
    run_id = launch_beside_an_idle_neighbour(bench)
    eventually(lambda: stored(run_id).progress.get("idle", {}).get("n", [0])[0], what="a rate of zero to be read")
    assert "load a" not in bench.journal()

    (bench.folder / "noise.idle").unlink()

    assert finished_run(client, run_id)["status"] == "succeeded"
    assert "load a" in bench.journal()


def test_a_neighbour_that_stays_idle_fails_the_run_unmeasured(client, bench, monkeypatch):
    monkeypatch.setattr("pmemdash.workloads.recipe._LEAST_PATIENCE_S", 1)
    run_id = launch_beside_an_idle_neighbour(bench)

    failure = finished_run(client, run_id)["failure"]

    assert failure["code"] == "neighbour_idle"
    assert "n (toy) reported no throughput within 1 s" in failure["message"]
    assert "load a" not in bench.journal()
    assert_clean(bench, run_id)


def test_a_cancel_stops_both_sides_and_discards_the_data_set(client, bench):
    bench.add("a", "c")
    [run_id] = bench.launch({"runtime": 50}, client="c")
    bench.await_line("load c")
    assert len(bench.leftovers()) == 5  # the data set, both folders, the server and its child

    ok(client.post(f"/runs/{run_id}/cancel"), 202)

    assert finished_run(client, run_id)["status"] == "cancelled"
    assert bench.journal() == ["build a", "serve a", "load c", "drop c"]
    assert_clean(bench, run_id)


def test_a_vm_migrates_under_a_clients_load_while_another_is_powered_on(client, bench, vcenter):
    vcenter.turn(Knobs(guest_address="127.0.0.1", task_delay_ms={"RelocateVM_Task": 500}))
    (bench.folder / "db").mkdir()
    ready_guest(client, vcenter, bench.sshd, bench.folder / "db")
    bench.add("c")
    created = {"name": "idle", "template": "linux-template"}
    succeeded(client, client.post("/hosts/esx-1/vms", json=created))
    settled(client, "idle")
    succeeded(client, client.post("/targets/idle/power", json={"state": "off"}))

    migration = {"to": "esx-2", "recovery_limit_s": 1}
    [run_id] = bench.launch(target="db-1", client="c", powered_on=["idle", "db-1"], migration=migration)
    bench.await_line("load c")
    assert vm_named(rig_on(vcenter, "esx-1"), "idle").power == "on"
    run = finished_run(client, run_id)

    assert run["status"] == "succeeded", run["failure"]
    assert bench.journal() == ["build db-1", "serve db-1", "warm-up c", "load c", "shut-down db-1", "drop c"]
    assert values(run, "migration_duration")
    assert "db-1/mpstat.txt" in {each["name"] for each in run["artifacts"]}
    assert vm_named(rig_on(vcenter, "esx-1"), "idle").power == "off"
    assert vm_named(rig_on(vcenter, "esx-1"), "db-1").power == "on"
    assert_clean(bench, run_id)

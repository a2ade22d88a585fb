"""A guest that is powered off in mid-run, on the vSphere simulator. Its sshd is this machine's."""

import pytest
from sqlalchemy import select

from pmemdash.core.database import transaction
from pmemdash.runs.models import DataSet
from testing.hosts import launch, processes_of, ready_guest, settled, succeeded
from testing.vcsim import rig_on, vm_named
from testing.waiting import eventually, finished_run, ok, run_when
from workers.lab.vsphere.simulator import Knobs

pytestmark = pytest.mark.slow


def test_its_folders_go_once_it_runs_again(workers, client, vcenter, sshd, tmp_path):
    vcenter.turn(Knobs(guest_address="127.0.0.1"))
    ready_guest(client, vcenter, sshd, tmp_path, hosts=("esx-1",))
    [run_id] = launch(client, "db-1", runtime=600)
    run_when(client, run_id, lambda run: run["step"] == "run" and processes_of(run_id))
    rig = rig_on(vcenter)

    def left():
        return [*(tmp_path / "volume").iterdir(), *(tmp_path / "work" / "runs").iterdir()]

    rig.hypervisor.power_off(vm_named(rig, "db-1").id, patience_s=5, force=True)
    sshd.stop()
    eventually(lambda: not [process.kill() for process in processes_of(run_id)])
    run = finished_run(client, run_id)

    assert run["failure"]["code"] == "vm_stopped"
    eventually(lambda: ok(client.get("/hosts/esx-1"))["hold"] is None)
    settled(client, "db-1")
    assert len(left()) == 2
    assert vm_named(rig, "db-1").power == "off"

    sshd.start()
    succeeded(client, client.post("/targets/db-1/power", json={"state": "on"}))

    eventually(lambda: not left(), what="the removal of the folders")
    settled(client, "db-1")
    with transaction() as db:
        assert db.scalars(select(DataSet)).all() == []

"""vSphere logins that expire, on the simulator. Its guests all answer at one more sshd."""

import time

from pmemdash.runs.steps import Step
from testing.hosts import ready_guest, settled
from testing.waiting import eventually, finished_job, finished_run, ok
from workers.faults.fault import Fault, NotRun
from workers.faults.hosts import Host
from workers.faults.staging import tripwires
from workers.lab.shell import LabError
from workers.lab.vsphere import simulator

_GUEST = "db-1"


def _vm_names(vcenter):
    from testing.vcsim import rig_on  # pyvmomi is large

    return sorted(vm.name for vm in rig_on(vcenter).hypervisor.inventory().vms)


def no_vm_is_left(seen):
    if (vcenter := seen.world.vcenter) and (names := _vm_names(vcenter)) != seen.world.first_vms:
        yield f"vSphere has the VMs {names}, and had {seen.world.first_vms}"


def _vcenter_of(world):
    if world.vcenter is None:
        try:
            vcenter = simulator.start(world.folder / "vcenter")
        except LabError as error:
            raise NotRun(f"there is no vSphere simulator: {error}") from error
        world.callback(vcenter.stop)
        world.vcenter, world.first_vms = vcenter, _vm_names(vcenter)
        vcenter.turn(simulator.Knobs(guest_address=simulator.ADDRESS))
        world.hosts[_GUEST] = guest = world.enter_context(Host(_GUEST, world.folder / "guest"))
        ready_guest(world.client, vcenter, guest, guest.folder, hosts=("esx-1",))
    world.vcenter.take_calls()
    return world.vcenter


def _was_called(vcenter, method):
    return any(called == method for called, _ in vcenter.take_calls())


def _expire_in_run(world, rng):
    vcenter = _vcenter_of(world)

    def expire():
        vcenter.expire_logins()
        vcenter.take_calls()

    steps = {step: (rng.randint(1, 2), expire) for step in (Step.CHECK, Step.RUN)}
    with tripwires(world, world.hosts[_GUEST], steps) as launch:
        run = finished_run(world.client, launch())
    assert _was_called(vcenter, "Login"), "no worker had to log in again"
    names = [file["name"] for file in run["artifacts"]]
    assert any(name.startswith("esx-1/") for name in names), f"the host's counters are missing from {names}"


def _expire_in_vm_job(world, rng):
    """While a VM is cloned, and again while it is destroyed."""
    vcenter = _vcenter_of(world)
    slow = dict.fromkeys(("CloneVM_Task", "Destroy_Task"), 2000)
    vcenter.turn(simulator.Knobs(guest_address=simulator.ADDRESS, task_delay_ms=slow))

    def expire_during(method, response):
        job = ok(response, 202)
        eventually(lambda: _was_called(vcenter, method), what=method)
        time.sleep(rng.uniform(0, 1))
        vcenter.expire_logins()
        job = finished_job(world.client, job, 120)
        assert job["status"] == "succeeded", f"the job failed: {job['failure']}"
        assert _was_called(vcenter, "Login"), "no worker had to log in again"

    spec = {"name": "new", "template": "linux-template"}
    expire_during("CloneVM_Task", world.client.post("/hosts/esx-1/vms", json=spec))
    settled(world.client, "new")
    assert _vm_names(vcenter).count("new") == 1, "the VM was not made exactly once"
    expire_during("Destroy_Task", world.client.delete("/targets/new"))


FAULTS = [
    Fault("vsphere-login-expires-in-run", _expire_in_run),
    Fault("vsphere-login-expires-in-job", _expire_in_vm_job),
]

"""What is asked of the VM, both hosts and vCenter before a vMotion. It changes nothing."""

from collections.abc import Iterator

from pmemdash.metrics.records import Finding
from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.esxi import tasks
from pmemdash_workers.hypervisors.esxi.faults import fault_text
from pmemdash_workers.hypervisors.esxi.hardware import MIB, free_memory
from pmemdash_workers.hypervisors.esxi.host import Host
from pmemdash_workers.hypervisors.esxi.machines import Machine, size_of
from pmemdash_workers.hypervisors.esxi.properties import read
from pmemdash_workers.hypervisors.esxi.vmotion.plan import Plan, is_thin, pmem_bytes
from pmemdash_workers.hypervisors.migrator import Move

VPXA_LEVEL = "Vpx.Vpxa.config.log.level"
_AFFINITIES = {"config.cpuAffinity": "CPU affinity", "config.memoryAffinity": "memory affinity"}


def require_movable(vm: Machine, source: Host, destination: Host) -> None:
    if not source.holds(vm):
        raise HostError("vm_moved", f"{vm.name} is no longer on {source.name}.", "Check the host again.")
    if vm.power != "on":
        raise HostError("vm_not_running", f"Cannot migrate {vm.name} live: it is {vm.power}.", "Power it on.")
    if source.ref == destination.ref:
        raise HostError("same_host", f"{vm.name} is on {destination.name} already.", "Choose another host.")
    destination.require("migrate", f"run {vm.name}")
    for host in (source, destination):
        if not read(host.session, host.ref, ["summary.config.vmotionEnabled"])["summary.config.vmotionEnabled"]:
            advice = "In vSphere, turn on the vMotion service of one of its VMkernel adapters."
            raise HostError("vmotion_off", f"vMotion is not enabled on {host.name}.", advice)
    found = read(source.session, vm.ref, list(_AFFINITIES))
    for path, name in _AFFINITIES.items():
        if found[path] and found[path].affinitySet:
            message = f"{vm.name} has {name} set, which blocks vMotion."
            raise HostError("affinity_set", message, "Clear it in the VM's settings in vSphere.")


def require_room(vm: Machine, destination: Host, plan: Plan) -> None:
    needs = [("memory", vm.hardware.memoryMB * MIB, free_memory(destination.found))]
    if pmem := pmem_bytes(vm):
        destination.require("pmem", f"run {vm.name}")
        needs.append(("PMEM", pmem, destination.hardware.pmem.free_bytes))
    if plan.store:
        # Only vCenter's own check knows what a thin disk needs.
        thick = sum(size_of(disk) for disk in plan.copied_disks if not is_thin(disk))
        needs.append((f"space on {plan.store.name}", thick, plan.store["summary"].freeSpace))
    for what, needed, free in needs:
        if free is not None and needed > free:
            there = f"{destination.name} has {free // MIB} MiB free"
            message = f"{vm.name} needs {needed // MIB} MiB of {what}, and {there}."
            raise HostError("no_capacity", message, "Make room there, or choose another host.")


def ask_vcenter(vm: Machine, destination: Host, plan: Plan) -> list[Finding]:
    """The task succeeds whatever it finds."""
    session, doing = destination.session, f"check the move of {vm.name}"
    checker = session.content.vmProvisioningChecker
    task = tasks.run_task(session, lambda: checker.CheckRelocate_Task(vm.ref, plan.spec), doing)
    results = read(session, task, ["info.result"])["info.result"] or ()
    if errors := [fault_text(fault) for result in results for fault in result.error]:
        message = f"vCenter will not move {vm.name} to {destination.name}: {' '.join(dict.fromkeys(errors))}"
        raise HostError("migration_refused", message, "Put that right in vSphere, or choose another host.")
    warnings = dict.fromkeys(fault_text(fault) for result in results for fault in result.warning)
    return [Finding("migration_warning", "warning", f"vCenter warns about the move: {text}") for text in warnings]


def unused_options(move: Move) -> Iterator[Finding]:
    if move.bandwidth_bytes_per_s or move.auto_converge:
        message = "vSphere takes no bandwidth cap or auto-converge for one vMotion, so they have no effect."
        yield Finding("migration_option_unused", "warning", message)


def what_logs_will_lack(host: Host, *, has_ssh: bool) -> Iterator[Finding]:
    if not has_ssh:
        message = (
            f"pmemdash has no SSH login to {host.name}. Downtime, switch-over and bandwidth are only in the hosts' "
            "logs, and stay unknown without them. Give the host an SSH login, or upload its logs afterwards."
        )
        yield Finding("migration_logs_unavailable", "info", message)
    elif (level := host.option(VPXA_LEVEL)) not in ("verbose", "trivia"):
        state = f"logs at the level {level}" if level else "does not show its log level"
        message = (
            f"vpxa on {host.name} {state}. It writes the downtime only at verbose, so that may stay unknown. "
            f"Set {VPXA_LEVEL} to verbose in the host's advanced settings."
        )
        yield Finding("migration_log_level", "warning", message)

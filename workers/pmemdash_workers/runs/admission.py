"""The steps before anything runs: waiting for the machines, and a fresh look at the targets."""

from dataclasses import asdict

from sqlalchemy import func
from sqlalchemy.orm import Session

from pmemdash.core.database import transaction
from pmemdash.core.errors import AppError
from pmemdash.core.leases import now_of
from pmemdash.databases.service import use_of
from pmemdash.hosts.inventory import HostEnvironment
from pmemdash.hosts.models import Volume
from pmemdash.metrics.labels import Labels
from pmemdash.results.labelling import apply_labels
from pmemdash.runs import holds
from pmemdash.runs.data_sets import require_room
from pmemdash.runs.deadlines import is_late
from pmemdash.runs.labels import ServerLabels, launch_labels
from pmemdash.runs.loads import ssh_address
from pmemdash.runs.log import write_log
from pmemdash.runs.models import Run, RunTarget
from pmemdash.runs.steps import STATUS, Step
from pmemdash.sharing.bars import why_it_waits
from pmemdash.workloads.base import Placement, Refusal, Tool
from pmemdash.workloads.facts import VolumeUse
from pmemdash.workloads.registry import collectors_for, workload_of
from pmemdash_workers.errors import HostError
from pmemdash_workers.runs import data_sets, guests
from pmemdash_workers.runs.boots import boot_needed
from pmemdash_workers.runs.clocks import measure_offset
from pmemdash_workers.runs.context import Next, RunContext, live_target
from pmemdash_workers.runs.loads import Load, placement_of

# A run that ends wakes the next, so these only make up for a lost message.
_FIRST_IN_LINE_S = 2
_FURTHER_BACK_S = 30
_AWAITING_BOOT_S = 5


def wait(context: RunContext) -> Next:
    with context.edit() as (db, run):
        for member in run.targets:  # a launch can cross with a migration of its guest
            if member.target:
                member.machine_id = member.target.host.machine_id
        if barred := _barred(db, run):
            return barred
        if not run.awaits_boot and holds.has_older_run_waiting(db, run):
            return Next(Step.WAIT, _FURTHER_BACK_S, waiting_for="Earlier runs are queued for the same machine.")
        if holder := holds.holder(db, run):  # knocking at a host would disturb what is being measured
            return Next(Step.WAIT, _FIRST_IN_LINE_S, waiting_for=run.waiting_for if run.awaits_boot else holder)
    if boot := boot_needed(context):
        return Next(Step.WAIT, _AWAITING_BOOT_S, waiting_for=boot)
    with context.edit() as (db, run):
        if is_late(db, run):  # the scheduler is about to end it
            return Next(Step.WAIT, _FIRST_IN_LINE_S, waiting_for=run.waiting_for)
        if barred := _barred(db, run):  # knocking takes time
            return barred
        if obstacle := holds.acquire(db, run):
            return Next(Step.WAIT, _FIRST_IN_LINE_S, waiting_for=obstacle)
        # With the holds, in one transaction: a run that is still queued never has any.
        run.step, run.status, run.started_at = Step.CHECK, STATUS[Step.CHECK], func.now()
        write_log(db, run, f"Checking {', '.join(member.name for member in context.members)}.")
    return Next(Step.CHECK)


def _barred(db: Session, run: Run) -> Next | None:
    bar = holds.bar_of(db, run)
    if bar is None:
        return None
    now = now_of(db)
    reason = why_it_waits(bar, now)
    if reason != run.waiting_for:
        run.awaits_boot = False  # it finds that out anew when its turn comes
        holds.release(db, run)  # its place in the line
    left_s = (bar.ends_at - now).total_seconds() if bar.ends_at else _FURTHER_BACK_S
    return Next(Step.WAIT, max(min(left_s, _FURTHER_BACK_S), 0), waiting_for=reason)


def check(context: RunContext) -> Next:
    work_dirs = {member.id: _look_at(context, member) for member in context.members}
    try:
        labels = _labels(context)
        for load in context.loads:
            _make_room(context, load)
    except Refusal as refusal:
        raise HostError(refusal.code, refusal.cause, refusal.advice) from refusal

    findings = dict.fromkeys(finding for server in context.servers for finding in server.recipe.findings)
    with context.edit() as (db, run):
        run.params, run.launch_labels = context.recipe.params, labels
        left = [finding for finding in run.launch_findings if finding["code"] == "files_left"]
        run.findings = run.launch_findings = [asdict(finding) for finding in findings] + left
        apply_labels(run, [])
        for server in context.servers:
            data_sets.take(context, db, server)
        for member in context.members:
            member.work_dir = work_dirs[member.id]  # stored before the folders exist, so none can be forgotten
            db.merge(member)
    for member in context.touched:
        context.workspace(member).open(member.data_set_id)
    return Next(Step.PREPARE)


def _labels(context: RunContext) -> Labels:
    servers = context.servers
    with transaction() as db:
        labelled = [
            ServerLabels(
                live_target(db, one.member),
                one.recipe.labels,
                one.member.settled.get("config"),
                bool(one.client),
                one.placement.database,
            )
            for one in servers
        ]
        return _build_label(servers[0].member) | launch_labels(
            labelled, has_neighbours=len(context.loads) > len(servers)
        )


def _make_room(context: RunContext, load: Load) -> None:
    placement = load.placement
    if data_sets.evict_others(context, load):
        for use in placement.volumes.values():
            if use.kind == "directory":
                use.facts = context.system(load.member).probe_volume(use.kind, use.path, None)
    if not data_sets.is_built(context, load):
        require_room(load.recipe, placement)


def _tools(context: RunContext, member: RunTarget, system: str) -> list[Tool]:
    """Only the run's own, since asking each for its version takes time."""
    work = member.load or {"workload": context.run.workload, "definition": context.run.definition}
    tools = [*workload_of(work["workload"], work["definition"]).tools, *(each.tool for each in collectors_for(system))]
    return [tool.on(system) for tool in tools]


def _find_server(context: RunContext, member: RunTarget) -> None:
    """Where its client reaches it. A guest may have booted with another address."""
    with transaction() as db:
        target = live_target(db, member)
        if any(other.serves == member.name for other in context.members):
            member.address = member.address or ssh_address(target)
        if member.database:
            try:
                use, _, _ = use_of(db, target, member.database["name"], member.address or Placement.address)
            except AppError as error:
                raise HostError(error.code, error.detail) from error
            member.database = use.model_dump()


def _build_label(member: RunTarget) -> Labels:
    hardware = HostEnvironment.model_validate(member.host_environment).hardware
    return {"build": ", ".join(filter(None, (hardware.product, hardware.build)))} if hardware else {}


def _look_at(context: RunContext, member: RunTarget) -> str | None:
    """Put fresh facts on `member`, and return its work folder if it needs one."""
    with transaction() as db:
        target = live_target(db, member)
    under = HostEnvironment(host=target.host.name, bios_profile=target.host.bios_profile)
    if target.vm_id is not None:
        under = guests.bring_up(context, member, target.id)
    member.host_environment = under.model_dump(mode="json")
    if member.part == "idle":
        return None
    _find_server(context, member)
    system = context.system(member)
    probe = system.probe_target(_tools(context, member, target.system))
    if under.vm and under.vm.emulated_cpu:
        probe.facts.virtualization = "qemu"

    uses = dict(placement_of(member).volumes)
    for use in uses.values():
        volume = allowed_volume(member, use)
        use.path = volume.path
        use.facts = system.probe_volume(use.kind, use.path, volume.identity)
        if under.vm and (device := guests.device_behind(volume, under.vm)):
            use.facts.emulated |= device.emulated
    member.volumes = {role: use.model_dump() for role, use in uses.items()}
    member.environment = probe.facts.model_dump()
    member.clock_offsets = [measure_offset(system.read_clock)]
    return member.work_dir or target.work_dir or probe.default_work_dir


def allowed_volume(member: RunTarget, use: VolumeUse) -> Volume:
    """As it is allowed now. Only a device that pmemdash provisioned may have changed its path since the launch."""
    with transaction() as db:
        same = (one for one in live_target(db, member).volumes if (one.name, one.kind) == (use.name, use.kind))
        volume = next((one for one in same if one.path == use.path or one.provision), None)
    if volume is None:
        message = f"The volume {use.name} on {member.name} is no longer allowed."
        raise HostError("volume_withdrawn", message, "Launch again on another volume.")
    if volume.kind == "device" and volume.identity is None:
        message = f"The device of the volume {use.name} has not been found fit to write."
        raise HostError("device_unidentified", message, "Check the target, then launch again.")
    return volume


def check_devices_again(context: RunContext, member: RunTarget) -> None:
    """Just before a command that writes them. The one before it may have taken hours."""
    for use in placement_of(member).volumes.values():
        if use.kind == "device":
            facts = context.system(member).probe_volume(use.kind, use.path, allowed_volume(member, use).identity)
            if facts.problem:
                message = f"The volume {use.name} on {member.name} cannot be used: {facts.problem}."
                raise HostError("volume_unusable", message, "Nothing more was written to it.")

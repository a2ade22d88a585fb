"""The steps before anything runs: waiting for the machines, and a fresh look at the targets."""

from dataclasses import asdict

from sqlalchemy import func

from pmemdash.core.database import transaction
from pmemdash.hosts.models import Volume
from pmemdash.results.labelling import apply_labels
from pmemdash.runs import holds
from pmemdash.runs.log import write_log
from pmemdash.runs.models import RunTarget
from pmemdash.runs.steps import STATUS, Step
from pmemdash.workloads.base import Refusal
from pmemdash.workloads.recipe import make_recipe
from pmemdash.workloads.registry import WORKLOADS
from pmemdash_workers.errors import HostError
from pmemdash_workers.linux.probe import probe_target, probe_volume
from pmemdash_workers.runs.clocks import measure_offset
from pmemdash_workers.runs.context import Next, RunContext, live_target, placement_of

# A run that ends wakes the next, so these only make up for a lost message.
_FIRST_IN_LINE_S = 2
_FURTHER_BACK_S = 30


def wait(context: RunContext) -> Next:
    with context.edit() as (db, run):
        if holds.has_older_run_waiting(db, run):
            return Next(Step.WAIT, _FURTHER_BACK_S, waiting_for="Earlier runs are queued for the same machine.")
        if obstacle := holds.acquire(db, run):
            return Next(Step.WAIT, _FIRST_IN_LINE_S, waiting_for=obstacle)
        # With the holds, in one transaction: a run that is still queued never has any.
        run.step, run.status, run.started_at = Step.CHECK, STATUS[Step.CHECK], func.now()
        write_log(db, run, f"Checking {', '.join(member.name for member in context.members)}.")
    return Next(Step.CHECK)


def check(context: RunContext) -> Next:
    work_dirs = {member.id: _look_at(context, member) for member in context.members}
    try:
        workload = WORKLOADS[context.run.workload or ""]
        recipe = make_recipe(workload, context.run.requested_params, placement_of(context.member("server")))
    except Refusal as refusal:
        raise HostError(refusal.code, refusal.cause, refusal.advice) from refusal

    with context.edit() as (db, run):
        run.params = recipe.params
        run.launch_labels = run.launch_labels | recipe.labels
        run.findings = run.launch_findings = [asdict(finding) for finding in recipe.findings]
        apply_labels(run, [])
        for member in context.members:
            member.work_dir = work_dirs[member.id]  # stored before the folders exist, so none can be forgotten
            db.merge(member)
    for member in context.members:
        context.workspace(member).open()
    return Next(Step.PREPARE)


def _look_at(context: RunContext, member: RunTarget) -> str:
    """Put fresh facts on `member`, and return its work folder."""
    with transaction() as db:
        target = live_target(db, member)
        allowed = {(volume.name, volume.kind, volume.path): volume for volume in target.volumes}
    transport = context.transport(member)
    probe = probe_target(transport)

    uses = dict(placement_of(member).volumes)
    for use in uses.values():
        volume = _require_allowed(allowed.get((use.name, use.kind, use.path)), use.name, member.name)
        use.facts = probe_volume(transport, use.kind, use.path, volume.identity)
    member.volumes = {role: use.model_dump() for role, use in uses.items()}
    member.environment = probe.facts.model_dump()
    member.clock_offsets = [measure_offset(transport)]
    return member.work_dir or target.work_dir or probe.default_work_dir


def _require_allowed(volume: Volume | None, name: str, target: str) -> Volume:
    if volume is None:
        message = f"The volume {name} on {target} is no longer allowed."
        raise HostError("volume_withdrawn", message, "Launch again on another volume.")
    if volume.kind == "device" and volume.identity is None:
        message = f"The device of the volume {name} has not been identified."
        raise HostError("device_unidentified", message, "Check the host, then launch again.")
    return volume

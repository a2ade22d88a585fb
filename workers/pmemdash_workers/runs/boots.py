"""A machine with several hosts is booted as one at a time. Runs for the others wait, and let younger ones by."""

from sqlalchemy import exists, select

from pmemdash.core.database import transaction
from pmemdash.hosts.models import Host, Target
from pmemdash.metrics.labels import show_value
from pmemdash.runs import holds
from pmemdash.runs.models import Run, RunTarget
from pmemdash.runs.steps import Step
from pmemdash_workers.access import hypervisor_for, system_for
from pmemdash_workers.errors import AccessDenied, HostUnreachable
from pmemdash_workers.runs.context import RunContext, live_target
from pmemdash_workers.runs.migrating.route import destination_for, traveller

_OTHER_IDENTITY = ("host_key_changed", "certificate_changed")


def boot_needed(context: RunContext) -> str | None:
    """What to boot before the run can start. The answer is also noted on the run."""
    with transaction() as db:
        needed: list[tuple[Host, Target | None]] = []
        for member in context.members:
            target = live_target(db, member)
            needed.append((target.host, target))
            if context.itinerary and member is traveller(context):
                needed.append((destination_for(db, context.itinerary, target.host), None))
    message = next(filter(None, (_boot_needed_for(context, host, target) for host, target in needed)), None)
    if bool(message) != context.run.awaits_boot:
        with context.edit() as (db, run):
            run.awaits_boot = bool(message)
            if message:
                holds.release(db, run)
    return message


def _boot_needed_for(context: RunContext, host: Host, target: Target | None) -> str | None:
    with transaction() as db:
        if not db.scalar(select(exists().where(Host.machine_id == host.machine_id, Host.id != host.id))):
            return None
        # Behind an older run for the same host, so that they keep their order once it is booted.
        same_host = Run.targets.any(RunTarget.target_id.in_(select(Target.id).where(Target.host_id == host.id)))
        same_host |= holds.migrates_between("host_ids", [host.id])
        older = select(Run).where(Run.step == Step.WAIT, Run.awaits_boot, Run.number < context.run.number, same_host)
        if ahead := db.scalar(older.order_by(Run.number).limit(1)):
            return ahead.waiting_for or f"Boot {host.name}."
        knock = system_for(target).read_clock if target and target.vm_id is None else hypervisor_for(db, host).hardware
    try:
        knock()
    except (HostUnreachable, AccessDenied) as error:
        if isinstance(error, HostUnreachable):
            now = error.message
        elif error.code in _OTHER_IDENTITY:
            now = "Another system answers at its address now."
        else:
            return None  # it is there, and the next step says what is wrong
        return f"Boot the machine {host.machine.name} as {host.name} ({show_value('platform', host.kind)}). {now}"
    return None

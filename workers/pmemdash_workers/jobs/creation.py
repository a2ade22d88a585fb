"""The job that makes a VM: clone, attach, power on, wait for SSH, prepare, check."""

from contextlib import suppress

from pmemdash.hosts.schemas import CheckReport
from pmemdash.vms.obstacles import check_clone
from pmemdash.vms.schemas import Clone
from pmemdash_workers.errors import HostError
from pmemdash_workers.guests.volumes import amend, provisions_of
from pmemdash_workers.hypervisors.base import CloneSpec
from pmemdash_workers.jobs import attaching, power
from pmemdash_workers.jobs.context import JobContext
from pmemdash_workers.jobs.removal import destroy
from pmemdash_workers.jobs.target_check import file_report, look_inside
from pmemdash_workers.jobs.undoing import all_or_nothing


def create_vm(context: JobContext) -> None:
    try:
        all_or_nothing(context, _create, _destroy, if_stuck="The half-made VM is left. Remove the target.")
    except HostError as error:
        file_report(context, CheckReport(reachable=True, failure=error.failure()))
        raise


def _create(context: JobContext) -> None:
    guest = context.guest
    spec = CloneSpec(**context.job.input)
    with guest.edit() as (_, target):
        provisions = provisions_of(target)
    if not context.progress.get("cloning"):  # a second look would count what the first attempt made as an obstacle
        context.say("Checking that the VM fits.")
        check_clone(context.fresh_inventory(), Clone(**context.job.input), [each.spec for each in provisions.values()])
        context.remember(cloning=True)
    if not context.progress.get("cloned"):
        context.say(f"Cloning {spec.template or spec.image}.")
        context.hypervisor().clone(spec)
        context.remember(cloned=True)

    for name, provision in provisions.items():
        if provision.attachment is None:
            attaching.attach(context, name)
    power.boot(context, just_created=True)
    for name in provisions:
        attaching.prepare(context, name)
    context.say("Checking the guest.")
    look_inside(context)


def _destroy(context: JobContext) -> str:
    if not context.progress.get("cloning"):
        return "No VM was made. Remove the target to free its name."
    if context.job.crashes and not context.progress.get("cloned"):
        with suppress(HostError):  # a dead worker's clone may be under way, and would appear after the undoing
            context.hypervisor().clone(CloneSpec(**context.job.input))
    destroy(context, context.job.input["vm_id"])
    with context.guest.edit() as (_, target):
        for volume in target.volumes:
            if volume.provision:
                amend(volume, attachment=None, ready=False)
    return "What there was of the VM has been destroyed. Remove the target to free its name."

"""The job that powers a guest on or off, and the power steps of the other jobs."""

from pmemdash.core.settings import get_settings
from pmemdash_workers.errors import HostError
from pmemdash_workers.guests import power
from pmemdash_workers.guests.reach import reach_guest
from pmemdash_workers.jobs.context import Cancelled, JobContext
from pmemdash_workers.jobs.reviews import failed_check
from pmemdash_workers.jobs.target_check import check_soon, file_report, look_inside


def set_power(context: JobContext) -> None:
    leave(context, context.job.input["state"])


def switch(context: JobContext, state: str) -> None:
    context.say("Powering the VM on." if state == "on" else "Shutting the VM down.")
    power.set_power(context.guest.target_id, "on" if state == "on" else "off", guard=context.guest.guard)


def leave(context: JobContext, state: str) -> None:
    """A job's last step. The check that follows mounts the guest's volumes again."""
    switch(context, state)
    check_soon(context.guest, booting=True)


def put_back(context: JobContext) -> None:
    """As it was when this job began. The guest is checked here, since a later job would hide this one's failure."""
    state = context.progress["power"]
    switch(context, state)
    with context.guest.edit() as (_, target):
        was_reached = target.facts is not None
    if state == "on" and was_reached:
        try:
            boot(context)
            look_inside(context)
        except Cancelled:
            check_soon(context.guest, booting=True)
        except HostError as error:
            file_report(context, failed_check(error))


def boot(context: JobContext, *, just_created: bool = False) -> None:
    switch(context, "on")
    target_id, patience_s = context.guest.target_id, get_settings().boot_patience_s
    limit = f"{patience_s / 60:.0f} minutes" if patience_s >= 120 else f"{patience_s:g} s"
    context.say(f"Waiting up to {limit} for the guest to answer over SSH.")
    reach_guest(target_id, patience_s=patience_s, guard=context.stop_if_cancelled, just_created=just_created)

"""The job that discards a data set which its batch left behind."""

import uuid

from sqlalchemy import select

from pmemdash.core.settings import get_settings
from pmemdash.hosts.models import Target
from pmemdash.runs.data_set_expiry import goes_on
from pmemdash.runs.models import DataSet
from pmemdash_workers.errors import HostError
from pmemdash_workers.guests.guest import Guest
from pmemdash_workers.guests.power import set_power
from pmemdash_workers.guests.reach import reach_guest
from pmemdash_workers.guests.volumes import mount_volumes
from pmemdash_workers.jobs.context import JobContext
from pmemdash_workers.runs.discarding import discard
from pmemdash_workers.runs.litter import is_litter, remove_litter


def discard_data_set(context: JobContext) -> None:
    data_set_id = uuid.UUID(context.job.input["data_set"])
    with context.edit() as (db, _):
        unwanted = db.scalar(select(DataSet).where(DataSet.id == data_set_id, ~goes_on(DataSet.batch)))
        is_guest = unwanted and db.get_one(Target, unwanted.target_id).vm_id is not None
    if unwanted and is_litter(unwanted):
        _tidy_if_running(context.guest)
        return
    try:
        if is_guest:
            _bring_up(context, context.guest)
        trouble = discard(data_set_id, context.lease.lock) if unwanted else None
    except HostError as error:
        trouble = error
    if context.progress.get("power_off"):
        set_power(context.guest.target_id, "off", guard=context.guest.guard)
    if trouble:
        raise trouble


def _tidy_if_running(guest: Guest) -> None:
    """Someone may have powered it off on purpose, so it is not powered on for this."""
    if (vm := guest.find_vm()) and vm.power == "on":
        reach_guest(guest.target_id, patience_s=0, guard=guest.guard)
        if not mount_volumes(guest.target_id, guard=guest.guard):
            remove_litter(guest.target_id, guest.guard)


def _bring_up(context: JobContext, guest: Guest) -> None:
    """The last run may have powered it off again."""
    if guest.vm().power != "on":
        context.remember(power_off=True)
        set_power(guest.target_id, "on", guard=guest.guard)
    patience_s = get_settings().boot_patience_s if context.progress.get("power_off") else 0
    reach_guest(guest.target_id, patience_s=patience_s, guard=guest.guard)
    mount_volumes(guest.target_id, guard=guest.guard)

"""One move of the VM, from the stored intent to the host that it is really on. Every function can be repeated."""

import time
from collections.abc import Callable

from pydantic import BaseModel

from pmemdash.hosts.inventory import Vm
from pmemdash.metrics.records import Finding
from pmemdash_workers.access import hypervisor_for, migrator_for
from pmemdash_workers.errors import HostError, HostUnreachable
from pmemdash_workers.guests.inventories import forget_vm
from pmemdash_workers.guests.whereabouts import take_target_to
from pmemdash_workers.hypervisors.migrator import Migrator, Move, Progress
from pmemdash_workers.runs.context import RunContext
from pmemdash_workers.runs.migrating.route import Stop, guest, live_host

_UNSEEN_PATIENCE_S = 15
_HEAD_START_S = 2  # a KVM host keeps the deadline itself, and starts counting before we do


class Trip(BaseModel):
    """Stored before a host is asked, so that any worker finds the same migration."""

    move: Move
    source: Stop
    destination: Stop
    started_at: float | None = None
    aborted_because: str | None = None
    over: bool = False  # it has ended, the target is on its true host, and nothing is left to tidy


def migrator(context: RunContext, trip: Trip) -> Migrator:
    """Ask anew before each action, since this is where a lost lease shows."""
    with context.edit() as (db, _):
        source, destination = live_host(db, trip.source.host_id), live_host(db, trip.destination.host_id)
        return migrator_for(db, source, destination, trip.move.token)


def check(context: RunContext, trip: Trip) -> None:
    for finding in migrator(context, trip).check(trip.move):
        context.add_finding(finding)


def pursue(context: RunContext, trip: Trip, save: Callable[[], None], *, abort_because: str | None = None) -> Progress:
    """Start it, look in on it, or abort it: whichever is due. Any outcome but `running` is final."""
    abort_because = trip.aborted_because or abort_because
    if trip.started_at is None and not abort_because:
        migrator(context, trip).start(trip.move)
        trip.started_at = time.time()
        save()
    progress = migrator(context, trip).look(trip.move)
    since_s = time.time() - (trip.started_at or 0)
    if progress.outcome == "unknown" and since_s < _UNSEEN_PATIENCE_S:
        return Progress("running")
    overdue = f"it passed its deadline of {trip.move.deadline_s} s"
    if progress.outcome == "aborted" and since_s > trip.move.deadline_s - _HEAD_START_S:
        trip.aborted_because = abort_because or overdue
    if progress.outcome != "running":
        return progress

    if trip.started_at and since_s > trip.move.deadline_s:
        abort_because = abort_because or overdue
    if abort_because:
        is_news, trip.aborted_because = trip.aborted_because is None, abort_because
        save()
        allowed = migrator(context, trip).abort(trip.move)
        if is_news and allowed:
            context.note(f"Aborting the migration, since {abort_because}.")
        elif is_news:
            context.note(f"The migration cannot be aborted now, though {abort_because}. Waiting for its end.")
    return progress


def locate(context: RunContext, trip: Trip, progress: Progress) -> tuple[Stop, Vm] | None:
    """Goes by the hosts, not by the outcome, and takes the target and both inventories to where the VM is."""
    stops = [trip.destination, trip.source] if progress.outcome == "completed" else [trip.source, trip.destination]
    seen: list[tuple[Stop, Vm]] = []
    for stop in stops:
        with context.edit() as (db, _):
            hypervisor = hypervisor_for(db, live_host(db, stop.host_id))
        if vm := hypervisor.find_vm(trip.move.vm_id):
            seen.append((stop, vm))
            if vm.power == "on":
                break
    found = min(seen, key=lambda pair: pair[1].power == "off", default=None)
    with guest(context).edit() as (db, target):
        for stop in sorted(stops, key=lambda each: each.host_id):  # one order for the hosts' locks
            if found and stop is found[0]:
                take_target_to(db, target, live_host(db, stop.host_id), found[1])
            else:
                forget_vm(db, stop.host_id, trip.move.vm_id)
    return found


def tidy(context: RunContext, trip: Trip) -> None:
    try:
        migrator(context, trip).tidy(trip.move)
    except HostError as error:
        hosts = f"{trip.source.name} or {trip.destination.name}"
        advice = " Check both hosts once they answer." if isinstance(error, HostUnreachable) else ""
        message = f"The migration may have left files on {hosts}. {error.message}{advice}"
        context.add_finding(Finding("files_left", "warning", message))

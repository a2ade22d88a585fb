"""A VM that pmemdash did not create goes back to the host on which the run found it."""

from dataclasses import replace

from pmemdash.hosts.inventory import HostEnvironment
from pmemdash.metrics.records import Finding
from pmemdash.runs.migration_schemas import Itinerary
from pmemdash.runs.steps import Step
from pmemdash_workers.errors import HostError, HostUnreachable
from pmemdash_workers.runs import guests
from pmemdash_workers.runs.context import Next, RunContext
from pmemdash_workers.runs.migrating import legs, trips
from pmemdash_workers.runs.migrating.route import Route, guest, new_move, refresh_inventories, route_of, traveller
from pmemdash_workers.runs.migrating.steps import next_look_s
from pmemdash_workers.runs.migrating.trips import Trip

_SHORTEST_DEADLINE_S = 3600


def clean_up(context: RunContext) -> Next | None:
    """Holds the run back while the VM is on its way."""
    itinerary, route = context.itinerary, route_of(context)
    if not (itinerary and route and traveller(context).target_id and legs.flights_of(context)):
        return None
    noted = (traveller(context).on_host or {}).get("homeward")
    trip = Trip.model_validate(noted) if noted else _set_out(context, itinerary, route)
    if trip and not trip.over and not _follow(context, route, trip):
        waiting_for = f"{route.vm_name} is moving back to {route.home.name}."
        return Next(Step.CLEAN_UP, next_look_s(trip.move.asked_at), waiting_for=waiting_for)
    refresh_inventories(context, route)
    return None


def _save(context: RunContext, trip: Trip) -> None:
    context.note_on_host(traveller(context), homeward=trip.model_dump(mode="json"))


def _set_out(context: RunContext, itinerary: Itinerary, route: Route) -> Trip | None:
    with guest(context).edit() as (_, target):
        if target.created or target.host_id != route.away.host_id:
            return None
    # Nothing is measured now, so the limits of the experiment do not apply.
    deadline_s = max(itinerary.deadline_s, _SHORTEST_DEADLINE_S)
    move = replace(new_move(itinerary, route, route.home), bandwidth_bytes_per_s=None, deadline_s=deadline_s)
    trip = Trip(move=move, source=route.away, destination=route.home)
    try:
        trips.migrator(context, trip).check(move)
    except HostUnreachable:
        raise
    except HostError as error:
        _stranded(context, route, error.message)
        return None
    _save(context, trip)
    context.note(f"Moving {route.vm_name} back to {route.home.name}, where the run found it.")
    return trip


def _follow(context: RunContext, route: Route, trip: Trip) -> bool:
    try:
        progress = trips.pursue(context, trip, lambda: _save(context, trip))
    except HostError as error:
        if isinstance(error, HostUnreachable) or trip.started_at or trip.aborted_because:
            raise
        trip.aborted_because = f"its start failed: {error.message.rstrip('.')}"
        _save(context, trip)
        return False
    if progress.outcome == "running":
        return False
    found = trips.locate(context, trip, progress)
    trips.tidy(context, trip)
    if found and found[0] == route.home:
        context.note(f"{route.vm_name} is back on {route.home.name}.")
        before = HostEnvironment.model_validate(traveller(context).host_environment).vm
        if before and (change := guests.changed_backing(before, found[1])):
            message = f"Back on {route.home.name}, {change}. Move the device back onto PMEM."
            context.add_finding(Finding("backing_changed", "warning", message))
    else:
        aborted = trip.aborted_because and f"The move was given up, since {trip.aborted_because}."
        _stranded(context, route, aborted or progress.failure or "The move failed.")
    trip.over = True
    _save(context, trip)
    return True


def _stranded(context: RunContext, route: Route, cause: str) -> None:
    message = f"{route.vm_name} was not moved back to {route.home.name}. Move it yourself, then check it. {cause}"
    context.add_finding(Finding("vm_not_home", "warning", message))

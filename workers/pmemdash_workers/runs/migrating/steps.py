"""What a migration adds to a run's steps.

    ramp-up -> steady load -> move -> arrive -> recover -> the rest of the runtime -> end the load
                    ^------------------------------'
                           for each further move

Where a run stands is read from its Leg rows each time, so any worker can take the next step.
"""

import time

from pmemdash.analysis.migration.impact import has_recovered
from pmemdash.core.database import Json
from pmemdash.hosts.inventory import HostEnvironment
from pmemdash.metrics.records import Finding
from pmemdash.runs.migration_schemas import SHORTEST_STEADY_S, Itinerary
from pmemdash.runs.steps import Step
from pmemdash.workloads.base import OpenRun
from pmemdash_workers.errors import HostError
from pmemdash_workers.runs import commands, guests, starting
from pmemdash_workers.runs.clocks import database_time, note_offset
from pmemdash_workers.runs.console import UNSEEN
from pmemdash_workers.runs.context import Next, RunContext
from pmemdash_workers.runs.migrating import legs, load, rates, trips
from pmemdash_workers.runs.migrating.legs import Flight, Intent
from pmemdash_workers.runs.migrating.route import Route, guest, new_move, route_of, settle, traveller

_LOOK_S = 1
_SHORTEST_LOOK_S, _LONGEST_LOOK_S = 0.4, 5
_LOOKS_IN_A_LONG_MOVE = 120


def check(context: RunContext) -> None:
    if itinerary := context.itinerary:
        trips.check(context, _intent(itinerary, settle(context, itinerary), number=1))


def run(context: RunContext) -> Next:
    itinerary, route, open_run = context.itinerary, route_of(context), context.recipe.open_run
    assert itinerary
    assert route
    assert open_run
    progress = dict(context.run.progress)
    index, turn = context.recipe.run.index(open_run.command), [(context.loads[0], open_run.command)]
    if progress.get("command", 0) != index:
        return commands.run(context)
    if "started_at" not in progress:
        return Next(Step.RUN, _LOOK_S, starting.start(context, turn, Step.RUN, index) | UNSEEN)

    flights = legs.flights_of(context)
    last = flights[-1] if flights else None
    if last and not last.intent.over and not legs.follow(last):
        if load.glance(context, open_run.command, progress):
            raise _ended_early(open_run)
        return Next(Step.RUN, next_look_s(last.intent.move.asked_at), progress, _migrating(len(flights), itinerary))
    if last and not last.intent.arrived:
        _arrive(context, last)

    has_ended = load.look(context, open_run.command, progress)
    if last and last.intent.settled_at is None:
        _await_recovery(context, itinerary, last, has_ended)
    settled_at = last.intent.settled_at if last else rates.first_at(context.run)
    all_done = len(flights) == itinerary.count and settled_at is not None
    if has_ended:
        if not all_done:
            raise _ended_early(open_run)
        return commands.conclude(context, turn, Step.RUN, index)
    if all_done:
        return _end_when_due(context, open_run, flights, progress)
    if settled_at is not None and _is_steady(context, itinerary, settled_at):
        _depart(context, itinerary, route, len(flights) + 1, settled_at)
        return Next(Step.RUN, 0, progress, _migrating(len(flights) + 1, itinerary))
    if settled_at is None:
        return Next(Step.RUN, _LOOK_S, progress, "Waiting for throughput to recover" if last else "Ramping up")
    return Next(Step.RUN, _LOOK_S, progress, f"Steady load before migration {len(flights) + 1} of {itinerary.count}")


def _migrating(number: int, itinerary: Itinerary) -> str:
    return f"Migrating, {number} of {itinerary.count}"


def stop(context: RunContext) -> Next | None:
    """Holds the run back until a migration has truly ended, since only then is it known where the guest is."""
    flight = legs.under_way(context)
    reason = "the run was cancelled" if context.run.outcome == "cancelled" else "the run failed"
    if flight and not legs.follow(flight, abort_because=reason):
        return Next(Step.STOP, next_look_s(flight.intent.move.asked_at), waiting_for="The migration has to end first.")
    return None


def next_look_s(asked_at: float) -> float:
    return min(max((time.time() - asked_at) / _LOOKS_IN_A_LONG_MOVE, _SHORTEST_LOOK_S), _LONGEST_LOOK_S)


def _intent(itinerary: Itinerary, route: Route, number: int) -> Intent:
    source, destination = (route.home, route.away) if number % 2 else (route.away, route.home)
    return Intent(move=new_move(itinerary, route, destination), source=source, destination=destination)


def _is_steady(context: RunContext, itinerary: Itinerary, since: float) -> bool:
    if database_time() < since + itinerary.after_s:
        return False
    return len(rates.since(context.run, since)[0]) >= SHORTEST_STEADY_S


def _depart(context: RunContext, itinerary: Itinerary, route: Route, number: int, steady_since: float) -> None:
    if number > 1:
        trips.check(context, _intent(itinerary, route, number))
    _read_clocks(context, number, "before")
    legs.open_leg(context, route, _intent(itinerary, route, number), number, steady_since)


def _read_clocks(context: RunContext, number: int, side: str) -> None:
    """A guest's clock stands still at switch-over, and the two readings tell by how much."""
    for member in context.touched:
        note_offset(context, member, migration=number, side=side)


def _arrive(context: RunContext, flight: Flight) -> None:
    intent, journal = flight.intent, flight.journal
    name = f"Migration {journal.number} to {journal.destination}"
    if journal.outcome != "completed" and intent.aborted_because:
        advice = "Allow more time or bandwidth, lighten the writes, or on KVM turn on auto-converge."
        raise HostError("migration_deadline", f"{name} was aborted, since {intent.aborted_because}.", advice)
    if journal.outcome != "completed":
        ending = "was aborted by someone else" if journal.outcome == "aborted" else "failed"
        advice = "The run's log says where the VM is now."
        raise HostError("migration_failed", f"{name} {ending}.", advice, journal.failure)
    _read_clocks(context, journal.number, "after")
    before = HostEnvironment.model_validate(traveller(context).host_environment).vm
    if before and (change := guests.changed_backing(before, guest(context).vm())):
        advice = "Its figures would not be those of that storage. Move the device back onto PMEM on its host."
        raise HostError("backing_changed", f"After the move to {journal.destination}, {change}.", advice)
    intent.arrived = True
    flight.save()


def _await_recovery(context: RunContext, itinerary: Itinerary, flight: Flight, load_has_ended: bool) -> None:
    intent, journal, now = flight.intent, flight.journal, database_time()
    start = journal.start or intent.move.asked_at
    end = journal.end or (journal.polls[-1].at if journal.polls else start)
    times, values = rates.since(context.run, journal.steady_since or 0)
    if has_recovered(times, values, journal.steady_since, start, end):
        intent.settled_at = now
        flight.save(f"Throughput has recovered from migration {journal.number}.")
    elif load_has_ended or now > end + itinerary.recovery_limit_s:
        message = (
            f"In the {itinerary.recovery_limit_s} s after migration {journal.number}, throughput did not hold its "
            "earlier level for five seconds, so any recovery was brief. To see all the cost, raise the recovery limit."
        )
        context.add_finding(Finding("recovery_limit_passed", "warning", message))
        intent.settled_at = now
        flight.save(message)


def _end_when_due(context: RunContext, open_run: OpenRun, flights: list[Flight], progress: Json) -> Next:
    if not progress.get("ending"):
        # The guest does not count the time for which it stood still.
        downtimes = (flight.journal.figures.get("migration_downtime") for flight in flights)
        paused_s = sum(downtime.value for downtime in downtimes if downtime)
        if database_time() < (rates.first_at(context.run) or 0) + open_run.runtime_s + paused_s:
            return Next(Step.RUN, _LOOK_S, progress, "Finishing the runtime")
        context.workspace(context.loads[0].runner(open_run.command)).leave_file(open_run.end_file)
        context.note(f"Asked {open_run.command.argv[0]} to end.")
    return Next(Step.RUN, _SHORTEST_LOOK_S, progress | {"ending": True})


def _ended_early(open_run: OpenRun) -> HostError:
    message = f"{open_run.command.argv[0]} ended before the migrations did."
    return HostError("load_ended", message, "Look at its console, among the run's files.")

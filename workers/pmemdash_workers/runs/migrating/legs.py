"""The migrations that a run measures, and their journals."""

import io
from dataclasses import dataclass

from sqlalchemy import select, update

from pmemdash.core.database import transaction
from pmemdash.metrics.migration_journal import Journal
from pmemdash.metrics.records import Finding
from pmemdash.runs.log import write_log
from pmemdash.timelines.models import Leg
from pmemdash_workers.errors import HostError, HostUnreachable
from pmemdash_workers.hypervisors.migrator import Progress
from pmemdash_workers.runs.clocks import own_offset_s
from pmemdash_workers.runs.context import RunContext
from pmemdash_workers.runs.keeping import Fetched, has_file, keep
from pmemdash_workers.runs.migrating import trips
from pmemdash_workers.runs.migrating.route import Route
from pmemdash_workers.runs.migrating.trips import Trip

_SAME_POLL_S = 0.05  # a poll that is told twice comes through two readings of the clocks


class Intent(Trip):
    reported: bool = False
    arrived: bool = False  # the guest has answered since, and its devices are what they were
    settled_at: float | None = None  # throughput had recovered, or was no longer waited for


@dataclass
class Flight:
    """A Leg row, to work on outside a transaction."""

    context: RunContext
    intent: Intent
    journal: Journal

    def save(self, note: str | None = None) -> None:
        with self.context.edit() as (db, run):
            this = update(Leg).where(Leg.run_id == run.id, Leg.number == self.journal.number)
            db.execute(this.values(intent=self.intent.model_dump(mode="json"), journal=self.journal.model_dump()))
            if note:
                write_log(db, run, note)


def flights_of(context: RunContext) -> list[Flight]:
    if context.itinerary is None:
        return []
    with transaction() as db:
        rows = db.scalars(select(Leg).where(Leg.run_id == context.run.id).order_by(Leg.number))
        return [Flight(context, Intent.model_validate(row.intent), Journal.model_validate(row.journal)) for row in rows]


def under_way(context: RunContext) -> Flight | None:
    return next((flight for flight in flights_of(context) if not flight.intent.over), None)


def open_leg(context: RunContext, route: Route, intent: Intent, number: int, steady_since: float) -> Flight:
    journal = Journal(
        number=number,
        hypervisor="vsphere" if route.platform == "esxi" else "qemu",
        vm=route.vm_name,
        source=intent.source.name,
        destination=intent.destination.name,
        steady_since=steady_since,
    )
    with context.edit() as (db, run):
        db.add(Leg(run_id=run.id, number=number, intent=intent.model_dump(mode="json"), journal=journal.model_dump()))
        write_log(db, run, f"Migration {number}: moving {journal.vm} from {journal.source} to {journal.destination}.")
    return Flight(context, intent, journal)


def follow(flight: Flight, *, abort_because: str | None = None) -> bool:
    """Asks only the hosts, never the guest. Returns whether it is over."""
    context, intent = flight.context, flight.intent
    if not intent.reported:
        progress = trips.pursue(context, intent, flight.save, abort_because=abort_because)
        _write_down(flight.journal, progress)
        flight.save()
        if progress.outcome == "running":
            return False
        _conclude(flight, progress)
    trips.tidy(context, intent)
    intent.over = True
    flight.save()
    return True


def _write_down(journal: Journal, progress: Progress) -> None:
    offset_s = own_offset_s()
    if polls := [poll.model_copy(update={"at": poll.at - offset_s}) for poll in progress.polls]:
        journal.polls = [poll for poll in journal.polls if poll.at < polls[0].at - _SAME_POLL_S] + polls
    if progress.start is not None:
        journal.start = progress.start - offset_s
    if progress.end is not None:
        journal.end = progress.end - offset_s


def _conclude(flight: Flight, progress: Progress) -> None:
    intent, journal = flight.intent, flight.journal
    found = trips.locate(flight.context, intent, progress)
    arrived = found is not None and found[0] == intent.destination
    journal.outcome, journal.failure = progress.outcome, progress.failure
    if progress.outcome == "unknown":
        journal.outcome = "completed" if arrived else "failed"
        lost = "The hypervisor no longer knows of it." if intent.started_at else "It did not start."
        journal.failure = None if arrived else lost
    else:
        _take_report(flight)
    if journal.outcome == "completed" and not arrived:
        journal.outcome, journal.failure = "failed", f"It was said to be done, but {journal.destination} lacks the VM."
    intent.reported = True

    figures = {name: figure.value for name, figure in journal.figures.items()}
    took = f" in {figures['migration_duration']:.1f} s" if "migration_duration" in figures else ""
    down = f", with {figures['migration_downtime']:.3f} s of downtime" if "migration_downtime" in figures else ""
    ending = {"completed": f"completed{took}{down}", "aborted": "was aborted"}.get(journal.outcome, "failed")
    place = f"is {'running' if found[1].power == 'on' else found[1].power} on {found[0].name}" if found else None
    flight.save(f"Migration {journal.number} {ending}. {journal.vm} {place or 'is on neither host'}.")


def _take_report(flight: Flight) -> None:
    context, journal = flight.context, flight.journal
    try:
        report = trips.migrator(context, flight.intent).report(flight.intent.move)
    except HostUnreachable:
        raise
    except HostError as error:
        message = f"The hypervisor gave no figures for migration {journal.number}. {error.message}"
        context.add_finding(Finding("migration_report_missing", "warning", message))
        return
    journal.figures, journal.set_up_s, journal.log_id = report.figures, report.set_up_s, report.log_id
    for finding in report.findings:
        context.add_finding(finding)
    folder = f"migration-{journal.number}"
    records = [
        Fetched(f"{folder}/{name}", io.BytesIO(text), False, None) for name, text in report.files.items() if text
    ]
    _keep_once(context, None, records)
    # Under their host's name, so that its clock's offset is taken out of their times.
    for side, host in (("source", journal.source), ("destination", journal.destination)):
        logs = [
            Fetched(f"{folder}/{side}/{name}", io.BytesIO(text), True, {"recorded_on": "host"})
            for name, text in report.logs.get(side, {}).items()
            if text
        ]
        _keep_once(context, host, logs)


def _keep_once(context: RunContext, place: str | None, files: list[Fetched]) -> None:
    if files and not has_file(context, files[0].name):
        keep(context, place, files)


def keep_journals(context: RunContext) -> None:
    files = [
        Fetched(f"migration-{journal.number}.json", io.BytesIO(journal.model_dump_json().encode()), True, None)
        for journal in (flight.journal for flight in flights_of(context))
    ]
    _keep_once(context, None, files)

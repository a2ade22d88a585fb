"""The migrations of a run that is still going, from its journals and the rates that its console showed."""

import math
from dataclasses import replace

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.analysis.migration.joining import Joined
from pmemdash.analysis.migration.reports import Stretch, Told, tell
from pmemdash.analysis.migration.tracks import Load, Track
from pmemdash.formats.migrations.journal import from_journal
from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.migration_journal import Journal
from pmemdash.metrics.migrations import Migration
from pmemdash.metrics.records import Window
from pmemdash.runs.models import Run
from pmemdash.timelines.models import Leg, LiveRate

WAITING = "waiting"  # the id of the migration that has yet to start


def live_migrations(db: Session, run: Run) -> list[Told]:
    journals = db.scalars(select(Leg.journal).where(Leg.run_id == run.id).order_by(Leg.number))
    migrations = [one for journal in journals if (one := from_journal(Journal.model_validate(journal))).start]
    stretch = _stretch(db, run)
    if not migrations:
        latest = stretch.load.covered.end if stretch else None
        told = [tell(Joined(Migration(WAITING, first_seen=latest)), stretch)]
    else:
        since = [-math.inf, *(one.end or -math.inf for one in migrations)]
        until = [*(one.start or math.inf for one in migrations[1:]), math.inf]
        told = [
            tell(
                Joined(one), stretch and replace(stretch, steady_since=one.steady_since, shown_since=first, until=last)
            )
            for one, first, last in zip(migrations, since, until, strict=False)
        ]
    for report in (each.report for each in told):
        report.why_not, report.findings = "Its run is still going.", []
    return told


def _stretch(db: Session, run: Run) -> Stretch | None:
    rates = db.execute(select(LiveRate.at, LiveRate.value).where(LiveRate.run_id == run.id).order_by(LiveRate.at)).all()
    if not rates:
        return None
    times, values = np.array(rates, dtype=np.float64).T
    metric = describe("iops" if (run.workload or "").startswith("fio") else "throughput")
    load = Load(Track(metric.name, metric.title, times, values), None, Window(times[0], times[-1]), "console", [])
    return Stretch(load, "the benchmark's console, so far")

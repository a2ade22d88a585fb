"""One migration's figures, phases and lines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pmemdash.analysis.migration.documents import MigrationFigure, MigrationReport, Phase
from pmemdash.analysis.migration.impact import Impact, measure_impact
from pmemdash.analysis.migration.joining import Joined, extent
from pmemdash.analysis.migration.tracks import Load, Track, progress_tracks
from pmemdash.analysis.naming import show_quantity
from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.migrations import Migration
from pmemdash.metrics.records import Finding

FIGURES = (
    *("ram_moved", "pmem_moved", "disk_moved", "migration_downtime", "migration_duration"),
    *("migration_stall", "migration_dip", "migration_recovery_time", "migration_work_lost"),
    *("throughput_before", "throughput_during", "throughput_after", "migration_transferred", "migration_bandwidth"),
)
_PHASES = {"set_up": "Set-up", "disk_copy": "Disk copy", "pre_copy": "Pre-copy", "switch_over": "Switch-over"}


@dataclass(eq=False)
class Told:
    report: MigrationReport
    tracks: list[Track]  # in seconds since its start
    recovered_at: float | None = None


@dataclass(frozen=True, slots=True)
class Stretch:
    """The part of a load that belongs to one migration."""

    load: Load
    name: str  # of its series, for people
    steady_since: float | None = None
    shown_since: float = -math.inf
    until: float = math.inf
    paused_s: float = 0


def tell(joined: Joined, stretch: Stretch | None = None, cpu: Sequence[Track] = ()) -> Told:
    migration = joined.migration
    origin = (extent(migration) or (0.0,))[0] if migration.start is None else migration.start
    facts = ("hypervisor", "failure", "vm", "source", "destination", "clock", "start", "end", "first_seen", "details")
    report = MigrationReport(migration.id, migration.outcome, **{name: getattr(migration, name) for name in facts})
    report.files, report.findings = [file.name for file in joined.files], list(joined.findings)
    figures = {name: MigrationFigure(name, describe(name).title, describe(name).unit) for name in FIGURES}
    for name in figures.keys() & migration.figures.keys():
        found, file = migration.figures[name], joined.origins.get(name)
        figures[name] = replace(figures[name], value=found.value, approximate=found.approximate, origin=found.origin)
        figures[name].artifact = file.name if file else None

    impact, tracks = Impact({}), list(cpu)
    if stretch:
        load, report.throughput = stretch.load, stretch.name
        tracks = [load.rate, *([load.latency] if load.latency else []), *tracks]
        tracks = [track.between(stretch.shown_since, stretch.until) for track in tracks]
        impact = _impact(migration, stretch, report.findings)
        for name, estimate in impact.figures.items():
            figures[name] = replace(figures[name], value=estimate.value, bound=estimate.bound, origin=stretch.name)
            figures[name].artifact = load.files[0].name if load.files else None
    report.figures, report.phases = list(figures.values()), _phases(migration, origin, impact.recovered_at)
    tracks = [replace(track, times=track.times - origin) for track in (*tracks, *progress_tracks(migration))]
    return Told(report, [track for track in tracks if len(track.times)], impact.recovered_at)


def _impact(migration: Migration, stretch: Stretch, findings: list[Finding]) -> Impact:
    def warn(code: str, message: str) -> None:
        findings.append(Finding(code, "warning", message))

    start, end, rate = migration.start, migration.end, stretch.load.rate.between(-math.inf, stretch.until)
    if start is None or (end is None and migration.outcome != "running"):
        warn("migration_span_unknown", "No file gives both its start and its end, so its cost is unknown. Type them.")
        return Impact({})
    impact = measure_impact(
        rate.times, rate.values, stretch.steady_since, start, start if end is None else end, paused_s=stretch.paused_s
    )
    figures = dict(impact.figures)
    if end is None:
        return Impact({name: figures[name] for name in figures.keys() & {"throughput_before"}})
    if "throughput_before" not in figures:
        warn("no_throughput_before", "There is too little throughput before the migration to tell what it cost.")
    if "migration_stall" in figures and "migration_dip" not in figures:
        message = "Throughput swings too much before the migration to tell a dip from noise."
        findings.append(Finding("dip_hidden", "info", message))
    if impact.missing_s > 0.05 * ((impact.recovered_at or end) - start):
        warn("samples_missing", f"{show_quantity(impact.missing_s, 's')} of the migration have no throughput sample.")
    if any(finding.code == "pause_unknown" for finding in findings):
        for name in figures.keys() & {"migration_stall", "migration_work_lost"}:
            if figures[name].bound == "upper" or not figures[name].value:
                del figures[name]
            else:
                figures[name] = replace(figures[name], bound="lower")
    if impact.is_loss_hidden and "migration_work_lost" in figures:
        message = "The work lost does not stand out from the swings in throughput before, so it is given as a bound."
        findings.append(Finding("loss_hidden", "info", message))
    if "throughput_before" in figures and impact.recovered_at is None:
        lost = "a lower bound" if "migration_work_lost" in figures else "unknown"
        warn("not_recovered", f"The samples end before throughput is back at 95%, so the work lost is {lost}.")
    return replace(impact, figures=figures)


def _phases(migration: Migration, origin: float, recovered_at: float | None) -> list[Phase]:
    phases, passes = [], 0
    several = sum(event.name == "pre_copy" for event in migration.phases) > 1
    for event in sorted(migration.phases, key=lambda event: event.start):
        title = _PHASES.get(event.name, event.name.replace("_", "-").capitalize())
        if event.name == "pre_copy" and several:
            title += f" {(passes := passes + 1)}"
        phases.append(Phase(event.name, title, event.start - origin, None if event.end is None else event.end - origin))
    if migration.start is not None and all(phase.name == "switch_over" for phase in phases):
        last = (extent(migration) or (origin, origin))[1] if migration.end is None else migration.end
        phases.insert(0, Phase("migration", "Migration", 0.0, last - origin or None))
    if recovered_at is not None and migration.end is not None and recovered_at > migration.end:
        phases.append(Phase("recovery", "Recovery", migration.end - origin, recovered_at - origin))
    return phases

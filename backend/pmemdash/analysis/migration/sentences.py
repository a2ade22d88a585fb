"""A timeline in one sentence."""

from collections.abc import Sequence

from pmemdash.analysis.migration.documents import MigrationReport, TimelineSide
from pmemdash.analysis.naming import listing, show_quantity

_MOST_SIDES = 5


def _shown(report: MigrationReport, metric: str) -> str | None:
    for one in report.figures:
        if one.metric == metric and one.value is not None:
            about = "about " if one.approximate and not one.bound else ""
            return about + show_quantity(one.value, one.unit, one.bound)
    return None


def _course(report: MigrationReport) -> str:
    """What follows "the migration"."""
    if report.outcome in ("failed", "aborted"):
        ending = "failed" if report.outcome == "failed" else "was aborted"
        known = report.start is not None and report.end is not None
        return ending + (f" after {show_quantity((report.end or 0) - (report.start or 0), 's')}" if known else "")
    if report.outcome == "running":
        return "has not ended"
    duration, downtime = _shown(report, "migration_duration"), _shown(report, "migration_downtime")
    took = f"took {duration}" if duration else "took an unknown time"
    return f"{took}, with {downtime} of downtime" if downtime else f"{took}, with unknown downtime"


def _cost(report: MigrationReport) -> str:
    lost = next(one for one in report.figures if one.metric == "migration_work_lost")
    if lost.value is None or (lost.bound and not lost.value):
        return ""
    if not lost.value:
        return "; the application lost no work that stands out from noise"
    told = [f"the application lost {_shown(report, 'migration_work_lost')} of work"]
    if any(one.metric == "migration_stall" and one.value and one.bound != "upper" for one in report.figures):
        told.append(f"stalled for {_shown(report, 'migration_stall')}")  # a short one shows in the dip only in part
    elif report.value_of("migration_dip"):
        told.append(f"dipped by {_shown(report, 'migration_dip')}")
    if report.value_of("migration_recovery_time") and any(phase.name == "recovery" for phase in report.phases):
        told.append(f"was back {_shown(report, 'migration_recovery_time')} after the end")
    return f"; {listing(told)}"


def sum_up(sides: Sequence[TimelineSide]) -> str:
    if len(sides) == 1:
        [side] = sides
        report = side.migration
        among = f" It is one of {len(side.choices)}, from run {side.run_number}." if len(side.choices) > 1 else ""
        return f"The migration{f' of {report.vm}' if report.vm else ''} {_course(report)}{_cost(report)}.{among}"
    baselines = [side for side in sides if side.is_baseline]
    base = baselines[0].migration.value_of("migration_duration") if len(baselines) == 1 else None
    told = []
    for side in sides:
        report = side.migration
        duration = report.value_of("migration_duration")
        if report.outcome in ("failed", "aborted", "running") or duration is None:
            told.append(f"{_course(report).partition(',')[0]} on {side.name}")
            continue
        notes = []
        if base and not side.is_baseline and (percent := round(100 * (duration / base - 1))):
            notes.append(f"{abs(percent):,}% {'longer' if percent > 0 else 'shorter'}")
        if downtime := _shown(report, "migration_downtime"):
            notes.append(f"{downtime} down")
        verb = "" if told and told[-1].endswith(")") else "took "
        told.append(
            f"{verb}{_shown(report, 'migration_duration')} on {side.name}" + f" ({', '.join(notes)})" * bool(notes)
        )
    return f"The migration {listing(told, _MOST_SIDES)}."

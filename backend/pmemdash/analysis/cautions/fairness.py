"""Results that are too good, too thin or too far apart in time to take as they stand."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from statistics import median

from pmemdash.analysis.cautions.working import Working, trials_of
from pmemdash.analysis.claims import FEWEST_TRIALS
from pmemdash.analysis.documents import Cell
from pmemdash.analysis.grouping import Group
from pmemdash.analysis.naming import count, is_virtual, listing
from pmemdash.metrics.records import Finding

_AHEAD, _AHEAD_WITH_NO_INTERVAL = 1.1, 1.2
_OF_SPEED = ("1/s", "B/s", "s")
_FAR_APART = timedelta(days=2)


def virtual_ahead(work: Working) -> Iterator[Finding]:
    if work.metric.better == "neither" or work.metric.unit not in _OF_SPEED:
        return
    leads = [(lead, cell) for cell in work.table.cells if (lead := _lead(cell, work.metric.better == "higher"))]
    if leads:
        lead, cell = max(leads, key=lambda one: one[0])
        where = f" in {listing(dict.fromkeys(cell.name for _, cell in leads))}" if cell.name else ""
        by = f"{'up to ' if len(leads) > 1 else ''}a factor of {lead:.2f}"
        yield Finding("virtual_ahead", "warning", f"Virtual is ahead of native in {work.metric.name}{where}, by {by}.")


def _lead(cell: Cell, higher_is_better: bool) -> float | None:
    """The factor by which the virtual side is the better, where that is more than noise."""
    platforms = [side.labels.get("platform") for side in (cell.side, cell.baseline_side)]
    if None in platforms or platforms.count("native") != 1 or not cell.ratio or cell.ratio < 0:
        return None
    upwards = is_virtual(cell.side.labels) == higher_is_better  # a high ratio favours the virtual side
    lead = cell.ratio if upwards else 1 / cell.ratio
    if cell.bound == ("upper" if upwards else "lower") or cell.reason_code == "unbounded":
        return None
    if cell.low is None or cell.high is None:
        return lead if lead >= _AHEAD_WITH_NO_INTERVAL else None
    return lead if lead >= _AHEAD and not cell.low <= 1 <= cell.high else None


def far_apart(work: Working) -> Iterator[Finding]:
    if work.question.measured_apart:
        return
    gaps = []
    for cell, (group, baseline) in zip(work.table.cells, work.table.pairs, strict=True):
        own, other = _usual_time(group), _usual_time(baseline)
        if own and other and abs(own - other) > _FAR_APART and not _planned_together(group, baseline):
            gaps.append((abs(own - other), f"{cell.side.name} on {own:%Y-%m-%d}", cell.baseline_side.name, other))
    if gaps:
        gap, side, name, other = max(gaps)
        message = f"The sides were measured {count(gap.days, 'day')} apart: {side}, {name} on {other:%Y-%m-%d}."
        yield Finding("far_apart", "warning", message)


def _usual_time(group: Group) -> datetime | None:
    times = [trial.measured_at.timestamp() for trial in trials_of(group) if trial.measured_at]
    return datetime.fromtimestamp(median(times), UTC) if times else None


def _planned_together(one: Group, other: Group) -> bool:
    """The same executions of a plan made both sides, so it was the plan that put them in this order."""
    batches = [{trial.batch if trial.planned else None for trial in trials_of(group)} for group in (one, other)]
    return batches[0] == batches[1] and None not in batches[0]


def too_few_trials(work: Working) -> Iterator[Finding]:
    cells = work.table.cells
    if thin := [cell for cell in cells if min(cell.n, cell.baseline_n) < FEWEST_TRIALS]:
        fewest = min(min(cell.n, cell.baseline_n) for cell in thin)
        message = (
            f"{_where(thin, cells)} side has only {count(fewest, 'trial')}. "
            f"It needs at least {FEWEST_TRIALS - fewest} more, to make {FEWEST_TRIALS}."
        )
        yield Finding("too_few_trials", "warning", message)
    elif needed := [(cell, cell.claim.more_trials) for cell in cells if cell.claim and cell.claim.more_trials]:
        more = count(max(number for _, number in needed), "more trial")
        message = f"{_where([cell for cell, _ in needed], cells)} verdict on the claim needs about {more} a side."
        yield Finding("too_few_trials", "warning", message)


def _where(some: list[Cell], cells: list[Cell]) -> str:
    return "A" if len(cells) == 1 else f"In {len(some)} of {len(cells)} cells, a"

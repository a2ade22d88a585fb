"""Puts migrations on the clock of the throughput beside them, and decides which of them count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pmemdash.analysis.migration.joining import Joined, extent, moved
from pmemdash.analysis.migration.tracks import Load
from pmemdash.analysis.naming import listing, show_quantity
from pmemdash.formats.clocks import is_epoch
from pmemdash.metrics.migrations import Migration, Sourced
from pmemdash.metrics.records import Finding

TYPED = "typed"
_SLACK, _SLACK_S = 0.2, 2.0  # by which a typed length may miss the duration
_ENDINGS = {"failed": "It failed.", "aborted": "It was aborted.", "running": "Its files end before it does."}


@dataclass(frozen=True, slots=True)
class Choices:
    """What a person entered."""

    ids: Sequence[str] | None = None
    offset_s: float | None = None
    start: float | None = None
    end: float | None = None
    guest_clock: bool | None = None


def place(joined: list[Joined], loads: Sequence[Load], choices: Choices) -> list[Finding]:
    """Moves them, and adds one that is only typed in. Returns what could not be done."""
    findings = []
    if missing := sorted(set(choices.ids or ()) - {one.migration.id for one in joined} - {TYPED}):
        message = f"No file has a migration with the id {listing(missing)}. Choose from the run's migrations."
        findings.append(Finding("no_such_migration", "warning", message))
    load = loads[0] if loads else None
    # An offset corrects a log's own clock. Where there is none, it moves what was typed.
    dated = [one for one in joined if one.migration.clock != "elapsed"]
    for one in dated:
        _apply_offset(one, choices.offset_s, load)
    if choices.start is not None or choices.end is not None:
        findings += _apply_typed(joined, load, choices)
    for one in joined:
        if one not in dated:
            _apply_offset(one, choices.offset_s, load)
        if _is_typed(one):
            one.findings += _doubts(one.migration, loads, has_length=None not in (choices.start, choices.end))
    return findings


def _is_typed(joined: Joined) -> bool:
    return any(finding.code == "times_typed" for finding in joined.findings)


def _doubts(migration: Migration, loads: Sequence[Load], *, has_length: bool) -> Iterator[Finding]:
    """About times that were typed in."""
    moments = [moment for moment in (migration.start, migration.end) if moment is not None]
    first, last = min(moments), max(moments)
    if loads and not any(first <= load.covered.end and last >= load.covered.start for load in loads):
        covered = loads[0].covered
        message = (
            f"The times that were typed in lie outside the throughput, which covers "
            f"{show_quantity(covered.end - covered.start, 's')}. Type times within it."
        )
        yield Finding("typed_times_outside", "warning", message)
    duration = migration.figures.get("migration_duration")
    if has_length and duration and abs(last - first - duration.value) > max(_SLACK_S, _SLACK * duration.value):
        message = (
            f"The times that were typed in are {show_quantity(last - first, 's')} apart, but its files say that the "
            f"migration took {show_quantity(duration.value, 's')}. Check them, or type only the start."
        )
        yield Finding("typed_length_differs", "warning", message)


def _apply_offset(joined: Joined, offset_s: float | None, load: Load | None) -> None:
    if offset_s is None:
        return
    migration = joined.migration
    from_zero = load and migration.clock == "elapsed" and not is_epoch(offset_s) and not _is_typed(joined)
    origin = load.covered.start if load and from_zero else 0.0
    joined.migration = moved(migration, origin + offset_s, load.covered.clock if load else None)
    if offset_s or joined.migration.clock != migration.clock:
        message = f"The migration's times were moved by the offset that was entered, {offset_s:+,.3f} s."
        joined.findings.append(Finding("offset_entered", "info", message))


def _apply_typed(joined: list[Joined], load: Load | None, choices: Choices) -> list[Finding]:
    is_absolute = is_epoch(choices.start or choices.end or 0)
    if load and is_absolute and load.covered.clock == "elapsed":
        message = "The throughput has no time of day. Type the migration's start and end in seconds from its start."
        return [Finding("typed_times_unused", "warning", message)]
    clock = load.covered.clock if load else "utc" if is_absolute else "elapsed"
    origin = load.covered.start if load and not is_absolute else 0.0
    start, end = (None if moment is None else origin + moment for moment in (choices.start, choices.end))

    meant = [one for one in joined if choices.ids is None or one.migration.id in choices.ids]
    if len(meant) != 1 and start is not None and end is not None:
        meant = [one for one in meant if one.migration.clock == clock and _meets(one.migration, start, end)]
        if not meant:
            joined += (meant := [Joined(Migration(TYPED, outcome="completed", clock=clock))])
    if len(meant) != 1:
        need = "choose the one migration that they are of" if joined else "with no log, type both the start and the end"
        return [Finding("typed_times_unused", "warning", f"The times that were typed in are not used: {need}.")]

    [one] = meant
    migration = one.migration
    if migration.clock != clock or clock == "elapsed":  # its own times say only how its parts lie to each other
        first, last = extent(migration) or (0.0, 0.0)
        by = start - (migration.start or first) if start is not None else (end or 0) - (migration.end or last)
        one.migration = migration = moved(migration, by, clock)
    new_start, new_end = migration.start if start is None else start, migration.end if end is None else end
    if new_start is not None and new_end is not None and new_end <= new_start:
        message = "With the time that was typed in, the migration would end before it starts. Type both, or an offset."
        return [Finding("typed_times_unused", "warning", message)]
    migration.start, migration.end = new_start, new_end
    if new_start is not None and new_end is not None:
        migration.figures.setdefault("migration_duration", Sourced(new_end - new_start, "typed in"))
        migration.outcome = "completed" if migration.outcome in ("unknown", "running") else migration.outcome
    typed = listing(name for name, moment in (("start", start), ("end", end)) if moment is not None)
    one.findings.append(Finding("times_typed", "info", f"Typed in, and not from a log: the migration's {typed}."))
    return []


def _meets(migration: Migration, start: float, end: float) -> bool:
    known = extent(migration)
    return known is not None and known[0] <= end and known[1] >= start


def choose_load(joined: Joined, loads: Sequence[Load]) -> Load | None:
    """The best of those that it ran under."""
    migration = joined.migration
    related = [load for load in loads if load.covered.clock == migration.clock and _is_placed(joined)]
    met = [load for load in related if _meets(migration, load.covered.start, load.covered.end)]
    if len(met) > 1 and met[0].rate.metric == met[1].rate.metric:
        message = (
            f"{len(met)} series of throughput cover the migration, and only the first, in {met[0].files[0].name}, is "
            "used. To use another, upload it as a run of its own."
        )
        joined.findings.append(Finding("several_throughputs", "warning", message))
    return met[0] if met else None


def _is_placed(joined: Joined) -> bool:
    """Two files that each count from their own start have nothing in common, until a person relates them."""
    entered = any(finding.code in ("offset_entered", "times_typed") for finding in joined.findings)
    return joined.migration.clock in ("utc", "local") or entered


def why_apart(migration: Migration, load: Load) -> Finding:
    name, known = load.files[0].name, extent(migration)
    clocks = {migration.clock, load.covered.clock}
    if known and clocks in ({"utc"}, {"local"}):
        gap = show_quantity(max(known[0] - load.covered.end, load.covered.start - known[1]), "s")
        cause = f"they are {gap} apart. If their clocks differ, enter an offset"
    elif known and clocks == {"utc", "local"}:
        cause = "only one of them has a time zone. Give the hint zone, or enter an offset"
    else:
        cause = "they share no time of day. Type in the migration's start, within the time that the throughput covers"
    return Finding("migration_not_aligned", "warning", f"The migration is not lined up with {name}: {cause}.")


def why_not_counted(migration: Migration, choices: Choices, *, is_stray: bool) -> str | None:
    """`is_stray`: there is throughput, and nothing says that this migration goes with it."""
    if migration.outcome in _ENDINGS:
        return _ENDINGS[migration.outcome]
    if choices.ids is not None and migration.id != TYPED:
        return None if migration.id in choices.ids else "It was not chosen."
    if is_stray:
        return "It does not line up with the throughput. Choose it to count it all the same."
    if migration.outcome == "unknown" and not migration.figures.keys() & {"migration_duration", "migration_downtime"}:
        return "No file says that it completed. Choose it to count it all the same."
    return None

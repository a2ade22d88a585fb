"""Puts together what several files say about one migration."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pmemdash.analysis.naming import listing, show_quantity
from pmemdash.formats.alignment import RunFile
from pmemdash.metrics.migrations import Migration, Sourced
from pmemdash.metrics.records import Clock, Finding, TimeAxis

_JOURNAL = "migration-journal"
_SLACK_S = 2.0  # between the clocks of two hosts, and stamps in whole seconds
_OUTCOMES = ("failed", "aborted", "completed", "running", "unknown")  # one host's failure is the migration's
_Member = tuple[RunFile, Migration]


@dataclass(eq=False)
class Joined:
    migration: Migration
    files: list[RunFile] = field(default_factory=list)
    origins: dict[str, RunFile] = field(default_factory=dict)  # of its figures, by metric
    findings: list[Finding] = field(default_factory=list)


def figure(migration: Migration, metric: str) -> float | None:
    found = migration.figures.get(metric)
    return found.value if found else None


def extent(migration: Migration) -> tuple[float, float] | None:
    """The first and the last moment that are known of it."""
    moments = [migration.start, migration.end, migration.first_seen]
    moments += [moment for phase in migration.phases for moment in (phase.start, phase.end)]
    moments += [float(series.axis.seconds[-1]) for series in migration.progress if len(series.values)]
    known = [moment for moment in moments if moment is not None]
    return (min(known), max(known)) if known else None


def moved(migration: Migration, seconds: float, clock: Clock | None = None) -> Migration:
    clock = clock or migration.clock

    def later(moment: float | None) -> float | None:
        return None if moment is None else moment + seconds

    return replace(
        migration,
        clock=clock,
        start=later(migration.start),
        end=later(migration.end),
        first_seen=later(migration.first_seen),
        steady_since=later(migration.steady_since),
        phases=[replace(one, start=one.start + seconds, end=later(one.end), clock=clock) for one in migration.phases],
        progress=[replace(one, axis=TimeAxis(one.axis.seconds + seconds, clock)) for one in migration.progress],
    )


def join(files: Sequence[RunFile]) -> list[Joined]:
    """By id, else by time. They come in the order of their times, on our clock."""
    members = [(file, _on_our_clock(file, one)) for file in files for one in file.parsed.migrations]
    members.sort(key=lambda one: (one[0].parsed.format != _JOURNAL, not one[1].joins_by_id, not _is_timed(one[1])))
    groups: list[list[_Member]] = []
    by_id: dict[str, list[_Member]] = {}
    for file, migration in members:
        group = by_id.get(migration.id) if migration.joins_by_id else None
        if (group := group or _partner(file, migration, groups)) is None:
            groups.append(group := [])
        group.append((file, migration))
        if migration.joins_by_id:
            by_id[migration.id] = group
    joined = [_merge(group) for group in groups]
    ids = Counter(one.migration.id for one in joined)
    for one in joined:
        if ids[one.migration.id] > 1:
            one.migration.id = f"{one.files[0].name[-150:]}:{one.migration.id}"
    return sorted(joined, key=lambda one: (extent(one.migration) or (0,))[0] if _is_timed(one.migration) else 0)


def _on_our_clock(file: RunFile, migration: Migration) -> Migration:
    is_ours = file.parsed.format == _JOURNAL or migration.clock != "utc"
    return moved(migration, 0 if is_ours else -file.clock_offset_s)


def _is_timed(migration: Migration) -> bool:
    return migration.clock in ("utc", "local") and extent(migration) is not None


def _partner(file: RunFile, migration: Migration, groups: list[list[_Member]]) -> list[_Member] | None:
    def may_join(other: Migration) -> bool:
        kinds = {migration.hypervisor, other.hypervisor} - {None}
        return len(kinds) < 2 and not (migration.joins_by_id and other.joins_by_id)

    free = [group for group in groups if all(own is not file and may_join(other) for own, other in group)]
    if _is_timed(migration):
        shared = [(max(_shared_s(migration, other) for _, other in group), group) for group in free]
        seconds, best = max(shared, key=lambda pair: pair[0], default=(-_SLACK_S, None))
        return best if seconds > -_SLACK_S else None
    if same := [group for group in free if any(_agree(migration, other) for _, other in group)]:
        return same[0]
    if len(groups) == len(free) == len(file.parsed.migrations) == 1:
        return free[0] if all(_agree(migration, other) is None for _, other in free[0]) else None
    return None


def _shared_s(one: Migration, other: Migration) -> float:
    first, second = extent(one), extent(other)
    if not (first and second) or one.clock != other.clock:
        return -_SLACK_S
    return min(first[1], second[1]) - max(first[0], second[0])


def _outside_s(one: Migration, whole: Migration) -> float:
    """How far its phases reach beyond the start or the end of `whole`."""
    if whole.start is None or whole.end is None:
        return 0.0
    return max((max(whole.start - phase.start, phase.start - whole.end) for phase in one.phases), default=0.0)


def _agree(one: Migration, other: Migration) -> bool | None:
    """None when they have neither a duration nor a downtime in common."""
    pairs = [(figure(one, name), figure(other, name)) for name in ("migration_duration", "migration_downtime")]
    gaps = [abs(first - second) for first, second in pairs if first is not None and second is not None]
    return max(gaps) < 1e-6 if gaps else None


def _merge(group: list[_Member]) -> Joined:
    first_file, first = group[0]
    joined = Joined(merged := replace(first, figures={}, phases=[], progress=[], details={}))
    for file, one in group:
        joined.files += [] if file in joined.files else [file]
        for metric, value in one.figures.items():
            if metric not in merged.figures or merged.figures[metric].approximate > value.approximate:
                merged.figures[metric], joined.origins[metric] = value, file
        for name in ("hypervisor", "failure", "vm", "source", "destination"):
            setattr(merged, name, getattr(merged, name) or getattr(one, name))
        merged.details = one.details | merged.details
        if one.clock != merged.clock:
            if merged.start is None or one.start is None:
                continue
            one = moved(one, merged.start - one.start, merged.clock)
        elif first_file.parsed.format == _JOURNAL and (stray_s := _outside_s(one, first)) > _SLACK_S:
            message = (
                f"{file.name} runs {show_quantity(stray_s, 's')} outside the migration, so its times are not used. "
                "Check that host's clock."
            )
            joined.findings.append(Finding("host_clock_off", "warning", message))
            continue
        merged.start = one.start if merged.start is None else merged.start
        merged.end = one.end if merged.end is None else merged.end
        names, metrics = {phase.name for phase in merged.phases}, {series.metric for series in merged.progress}
        merged.phases += [phase for phase in one.phases if phase.name not in names]
        merged.progress += [series for series in one.progress if series.metric not in metrics]
    if first_file.parsed.format != _JOURNAL:
        merged.outcome = min((one.outcome for _, one in group), key=_OUTCOMES.index)
    if len(group) > 1:
        merged.details.pop("side", None)
        if untimed := [file.name for file, one in group if not _is_timed(one) and not one.joins_by_id]:
            message = (
                f"{listing(file.name for file in joined.files)} were taken for one migration, though {untimed[0]} has "
                "no id and no time of day to confirm it. If they are not, upload them as separate runs."
            )
            joined.findings.append(Finding("migration_joined", "info", message))
    _complete_times(merged)
    return joined


def _complete_times(migration: Migration) -> None:
    if (duration := figure(migration, "migration_duration")) is not None:
        if migration.start is not None and migration.end is None:
            migration.end = migration.start + duration
        elif migration.end is not None and migration.start is None:
            migration.start = migration.end - duration
    elif migration.outcome == "completed" and migration.start is not None and (migration.end or 0) > migration.start:
        seconds = (migration.end or 0) - migration.start
        migration.figures["migration_duration"] = Sourced(seconds, "its start and end, as its files give them")

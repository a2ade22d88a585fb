"""A migration's phases and progress, from what the hypervisor said while it ran."""

from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np

from pmemdash.metrics.migration_journal import Poll
from pmemdash.metrics.migrations import Migration
from pmemdash.metrics.records import Event, Series, TimeAxis


def _remaining(poll: Poll) -> float | None:
    known = [one for one in (poll.memory_remaining_bytes, poll.disk_remaining_bytes) if one is not None]
    return sum(known) if known else None


_PROGRESS: dict[str, Callable[[Poll], float | None]] = {
    "migration_remaining": _remaining,
    "migration_transfer_rate": lambda poll: poll.transfer_bytes_per_s,
    "migration_dirty_rate": lambda poll: poll.dirty_bytes_per_s,
    "migration_throttle": lambda poll: poll.throttle_percent,
    "migration_progress": lambda poll: poll.percent,
}


def add_polls(
    migration: Migration, polls: Sequence[Poll], set_up_s: float | None = None, post_copy_at: float | None = None
) -> None:
    """Give a migration, whose times and figures are set, its progress and its phases."""
    polls = sorted(polls, key=lambda poll: poll.at)
    axis = TimeAxis(np.array([poll.at for poll in polls], dtype=float), migration.clock)
    for metric, read in _PROGRESS.items():
        values = np.array([read(poll) for poll in polls], dtype=float)
        if np.isfinite(values).any():
            migration.progress.append(Series(metric, axis, values, {"source": "migration"}))
    # A vSphere task goes on after the switch-over, so only the hosts' logs can place its phases.
    if migration.hypervisor == "qemu" and migration.start is not None:
        migration.phases = _phases(migration, migration.start, polls, set_up_s, post_copy_at)


def _phases(
    migration: Migration, start: float, polls: Sequence[Poll], set_up_s: float | None, post_copy_at: float | None
) -> list[Event]:
    end = migration.end if migration.end is not None else max([start, *(poll.at for poll in polls)])
    downtime = migration.figures.get("migration_downtime")
    last: list[tuple[str, float]] = []
    if post_copy_at is not None:
        last = [("switch_over", post_copy_at - downtime.value)] if downtime else []
        last.append(("post_copy", post_copy_at))
    elif downtime and migration.outcome == "completed":
        last = [("switch_over", end - downtime.value)]
    copied = min(last[0][1], end) if last else end
    copying = [(name, min(at, copied)) for name, at in _copying(start, polls, set_up_s, bool(last))]
    begins = [(name, min(max(at, start), end)) for name, at in (*copying, *last)]
    ends = [*(at for _, at in begins[1:]), end]
    return [Event(name, at, to, migration.clock) for (name, at), to in zip(begins, ends, strict=False) if to > at]


def _stage(poll: Poll) -> tuple[str, int]:
    if poll.memory_sent_bytes or poll.iteration:
        return "pre_copy", poll.iteration or 1
    return ("disk_copy", 0) if poll.disk_sent_bytes or poll.disk_remaining_bytes else ("set_up", 0)


def _copying(start: float, polls: Sequence[Poll], set_up_s: float | None, switched: bool) -> list[tuple[str, float]]:
    """When each phase before the switch-over began. A change that fell between two polls is put halfway."""
    ready = start + (set_up_s or 0)
    begins = [("set_up", start)]
    reached, seen_at = ("set_up", 0), start
    for stage, group in groupby(polls, _stage):
        first, *rest = group
        if stage[0] != "set_up" and stage != reached and stage[1] >= reached[1]:
            at = (seen_at + first.at) / 2
            if seen_at == start and stage[1] <= 1:
                at = ready
            if stage[1] > 1 and reached[1] == 0:
                begins.append(("pre_copy", max(ready, seen_at)))
            begins.append((stage[0], max(at, ready)))
            reached = stage
        seen_at = (rest[-1] if rest else first).at
    if len(begins) > 1:
        return begins
    if set_up_s is None and not (polls and switched):
        return begins if polls else []
    return [*begins, ("pre_copy", max(ready, seen_at))]

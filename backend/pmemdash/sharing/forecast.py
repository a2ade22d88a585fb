"""Plays the queue forward by the rules of admission. Times are seconds from now, and infinity means unknown."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from math import inf


@dataclass(frozen=True)
class Booking:
    machine: Hashable
    person: Hashable | None  # None for maintenance
    start: float
    end: float


@dataclass(eq=False)
class Turn:
    machines: frozenset[Hashable]
    person: Hashable | None
    takes: float
    needs: float  # the room that it wants before another's reservation
    start: float = inf


def _is_barred(turn: Turn, bookings: Sequence[Booking], now: float) -> bool:
    return any(
        one.machine in turn.machines and (one.person is None or one.person != turn.person)
        for one in bookings
        if one.start <= now + turn.needs and now < one.end
    )


def play(turns: Sequence[Turn], busy_until: Mapping[Hashable, float], bookings: Sequence[Booking]) -> None:
    """Sets the start of each turn. They are given oldest first."""
    free_at, waiting, now = dict(busy_until), list(turns), 0.0
    wanted = frozenset().union(*(turn.machines for turn in turns))
    while waiting and now < inf:
        taken = {machine for machine, until in free_at.items() if until > now}
        for turn in waiting:
            if taken >= wanted:
                break
            if _is_barred(turn, bookings, now):
                continue
            if taken.isdisjoint(turn.machines):
                turn.start = now
                free_at |= dict.fromkeys(turn.machines, now + turn.takes)
            taken |= turn.machines  # also if it has to wait, since no younger run passes it
        waiting = [turn for turn in waiting if turn.start == inf]
        changes = (*free_at.values(), *(edge for one in bookings for edge in (one.start, one.end)))
        now = min((moment for moment in changes if moment > now), default=inf)

"""Follows known change points through new, moved and missing points, so that each keeps its identity."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import datetime
from typing import Protocol, TypeVar

from pmemdash.analysis.history.changes import Change, detect
from pmemdash.analysis.history.documents import HistoryPoint, NoiseBand
from pmemdash.analysis.history.noise import bands

_FURTHEST_DRIFT = 5  # points by which an open change may move at once and still be the same


class Known(Protocol):
    @property
    def at(self) -> datetime: ...
    @property
    def previous_at(self) -> datetime: ...
    @property
    def before(self) -> float: ...
    @property
    def after(self) -> float: ...
    @property
    def status(self) -> str: ...


Row = TypeVar("Row", bound=Known)


def follow(points: Sequence[HistoryPoint], known: Sequence[Row]) -> list[tuple[Change, Row | None]]:
    """The changes in settled points, each with the known one that it is. Earlier ones in `known` go first."""
    if not points:
        return []
    placed = [(_place(points, one), one) for one in known]
    fixed = {index: one for index, one in reversed(placed) if one.status in ("confirmed", "accepted")}
    dismissed = {index: one for index, one in reversed(placed) if one.status == "dismissed"}
    free = [(index, one) for index, one in placed if one.status == "open"]

    followed: list[tuple[Change, Row | None]] = []
    for change in detect([point.value for point in points], fixed=fixed, dismissed=dismissed):
        if change.kind == "fixed":
            followed.append((change, fixed[change.index]))
        elif change.kind == "dismissed" and _same_way(change, dismissed[change.index]):
            followed.append((change, dismissed[change.index]))
        else:
            near = [(abs(index - change.index), n) for n, (index, one) in enumerate(free) if _same_way(change, one)]
            is_known = near and min(near)[0] <= _FURTHEST_DRIFT
            followed.append((change, free.pop(min(near)[1])[1] if is_known else None))
    return followed


def _same_way(change: Change, known: Known) -> bool:
    return (change.after > change.before) == (known.after > known.before)


def _place(points: Sequence[HistoryPoint], known: Known) -> int:
    """Points that have since arrived between its two sides join the level that they are nearer to."""
    first, last = sorted(
        (
            bisect_right(points, known.previous_at, key=lambda point: point.at),
            bisect_left(points, known.at, key=lambda point: point.at),
        )
    )
    best, least, misfit = first, 0.0, 0.0
    for index, point in enumerate(points[first:last], first + 1):
        misfit += abs(point.value - known.before) - abs(point.value - known.after)
        if misfit < least:
            best, least = index, misfit
    return best


def set_bands(points: Sequence[HistoryPoint], starts: Sequence[int]) -> dict[int, float]:
    """Give settled points their band. Returns the level of each stretch, by its first index."""
    found = bands([point.value for point in points], starts) if points else []
    for band in found:
        if band.low is not None and band.high is not None:
            for point in points[band.start : band.end]:
                point.band = NoiseBand(band.level, band.low, band.high)
    return {band.start: band.level for band in found}

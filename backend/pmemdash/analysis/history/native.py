"""The ratio to native over time."""

from bisect import bisect_left
from collections.abc import Sequence
from uuid import UUID

from pmemdash.analysis.history.documents import HistoryPoint, NativeRatio
from pmemdash.analysis.ratios import REASONS, ratio_of


def set_against_native(points: Sequence[HistoryPoint], natives: Sequence[tuple[UUID, HistoryPoint]]) -> None:
    """Give each point its ratio to the nearest of `natives`, each of which comes with its case."""
    ordered = sorted(natives, key=lambda pair: pair[1].at)
    times = [native.at for _, native in ordered]
    for point in points if ordered else ():
        place = bisect_left(times, point.at)
        around = ordered[max(place - 1, 0) : place + 1]
        case_id, native = min(around, key=lambda pair: abs(pair[1].at - point.at))
        ratio = ratio_of(point.side, native.side)
        point.native = NativeRatio(
            ratio=ratio.value,
            low=ratio.low,
            high=ratio.high,
            bound=ratio.bound,
            reason=ratio.reason and REASONS[ratio.reason],
            native_case_id=case_id,
            native_value=native.value,
            native_at=native.at,
            age_s=(point.at - native.at).total_seconds(),
        )

"""How samples are packed into a column, and thinned for a chart."""

import numpy as np
import zstandard
from numpy.typing import NDArray
from tsdownsample import MinMaxLTTBDownsampler

from pmemdash.metrics.records import Floats

CODEC = "zstd-f64le"
_STALL_SHARE = 0.25  # of the median
_DOWNSAMPLER = MinMaxLTTBDownsampler()  # type: ignore[no-untyped-call]


def pack(values: Floats) -> bytes:
    return zstandard.compress(values.astype("<f8").tobytes())


def unpack(codec: str, data: bytes) -> Floats:
    if codec != CODEC:
        raise ValueError(f"Samples in the codec {codec} need a newer pmemdash.")
    return np.frombuffer(zstandard.decompress(data), dtype="<f8")


def visible(times: Floats, start: float | None, end: float | None) -> slice:
    """The samples in a span, with one more on each side so that a line reaches the chart's edge."""
    first = 0 if start is None else max(int(np.searchsorted(times, start)) - 1, 0)
    return slice(first, None if end is None else int(np.searchsorted(times, end, side="right")) + 1)


def thin(values: Floats, points: int) -> NDArray[np.intp]:
    """The indexes of about `points` samples that look like all of them. Extremes and gaps survive."""
    if len(values) <= points:
        return np.arange(len(values))
    present = np.flatnonzero(~np.isnan(values))
    kept = present
    if len(present) > points:
        known = values[present]
        picked = _DOWNSAMPLER.downsample(known, n_out=points).astype(np.intp)
        kept = present[np.union1d(picked, [known.argmin(), known.argmax()])]
    # One missing sample between two kept ones breaks the line there, as the whole gap would.
    missing = np.flatnonzero(np.isnan(values))
    _, first_of_gap = np.unique(np.searchsorted(kept, missing), return_index=True)
    return np.union1d(kept, missing[first_of_gap])


def thin_keeping_stalls(values: Floats, points: int) -> NDArray[np.intp]:
    """Like `thin`, with both sides of each edge of the longest stalls, so that they keep their true width."""
    kept = thin(values, points)
    if len(kept) == len(values) or np.isnan(values).all():
        return kept
    is_low = values <= _STALL_SHARE * np.nanmedian(values)
    spans = np.flatnonzero(np.diff(np.concatenate(([False], is_low, [False])))).reshape(-1, 2)
    edges = spans[np.argsort(spans[:, 0] - spans[:, 1], kind="stable")[: points // 4]].ravel()
    return np.union1d(kept, np.clip(np.concatenate((edges - 1, edges)), 0, len(values) - 1))

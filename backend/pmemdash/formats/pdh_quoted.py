"""Rows exactly as Windows writes them, converted with no work for each row: `"TIME","1.5"," ","0"`.

Nearly all of a large log's time goes here. With its times and quotes written over, such a text is JSON, which orjson
reads as exactly as NumPy, and far sooner.
"""

import struct
from itertools import starmap

import numpy as np
import orjson
from numpy.typing import NDArray

from pmemdash.formats.numbers import in_range
from pmemdash.metrics.records import Floats

Codes = NDArray[np.uint8]
_QUOTE, _SPACE = ord('"'), ord(" ")
_GAP = b"9e9"  # stands for NaN, which JSON lacks. It is as long as a blank cell


def convert(text: str, width: int, delimiter: str) -> tuple[NDArray[np.str_], Floats] | None:
    """The times and the `width` values of each whole line, or None if any line needs a closer look."""
    time_length = text.find(delimiter)
    if time_length < 3 or (delimiter != "," and "," in text):
        return None
    data = bytearray(f"{text.replace(delimiter, ',')}]", "ascii", "replace")
    codes = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero(codes == ord("\n"))
    if np.count_nonzero(codes == _QUOTE) != 2 * (width + 1) * len(ends):  # or "1,5" would pass for two cells
        return None
    times = _take_times(codes, ends, time_length)
    if times is None or b"t" in data or b"f" in data:  # true and false would pass for numbers
        return None
    gap_count = _fill_gaps(codes) if b" " in data else 0
    if gap_count is None:
        return None
    codes -= (codes == _QUOTE) * np.uint8(_QUOTE - _SPACE)
    try:
        packed = bytearray().join(starmap(struct.Struct(f"{width}d").pack, orjson.loads(data)))
    except (TypeError, ValueError, struct.error):
        return None
    values = np.frombuffer(packed).reshape(-1, width)
    gaps = values == float(_GAP)
    if len(values) != len(ends) or np.count_nonzero(gaps) != gap_count:
        return None
    values[gaps] = np.nan
    return (times, values) if in_range(values) else None


def _take_times(codes: Codes, ends: NDArray[np.intp], length: int) -> NDArray[np.str_] | None:
    """In their place and at the ends of the lines, it leaves the brackets of a list of lists."""
    starts = np.append(0, ends[:-1] + 1)
    if (ends - starts <= length).any():
        return None
    heads = np.lib.stride_tricks.sliding_window_view(codes, length + 1, writeable=True)
    taken = heads[starts]
    if (taken[:, [0, -2, -1]] != list(b'"",')).any():
        return None
    heads[starts] = list(b",".ljust(length, b"\t") + b"[")
    codes[ends], codes[0] = ord("]"), ord("[")
    times: NDArray[np.str_] = taken[:, 1:-2].astype(np.uint32).view(f"U{length - 2}").ravel()
    return times


def _fill_gaps(codes: Codes) -> int | None:
    """The count of blank cells, or None if there is any other space."""
    cells = np.flatnonzero(codes == _SPACE)[:, None] + np.arange(-1, 2)
    if (codes[cells] != list(b'" "')).any():
        return None
    codes[cells] = list(_GAP)
    return len(cells)

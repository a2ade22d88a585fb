"""The compressed HdrHistogram (encoding 2) that memtier_benchmark puts in its JSON."""

import base64
import math
import struct
import zlib
from collections.abc import Iterator

from pmemdash.metrics.records import Histogram

_HEADER = struct.Struct(">IIiiqqd")  # cookie, payload bytes, index offset, digits, lowest, highest, ratio
_COOKIE = 0x1C849303
_MAX_BYTES = 1 << 20
_MAX_INDEX = 1 << 20


def decode(text: str) -> Histogram | None:
    """Counts by the highest microsecond of each bucket, which is how memtier reads percentiles. None if damaged."""
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(text)[8:], _MAX_BYTES)
        cookie, length, offset, digits, lowest, _, _ = _HEADER.unpack_from(data)
    except (ValueError, zlib.error, struct.error):
        return None
    payload = data[_HEADER.size :]
    if cookie & ~0xF0 != _COOKIE or offset or length != len(payload) or not 1 <= digits <= 5 or lowest < 1:
        return None
    half = 2 ** (math.ceil(math.log2(2 * 10**digits)) - 1)  # buckets for each doubling of the value
    values, counts = [], []
    index = 0
    for count in _integers(payload):
        doublings = max(index // half - 1, 0)
        if index > _MAX_INDEX or doublings > 64:
            return None
        if count > 0:
            shift = doublings + lowest.bit_length() - 1
            values.append((((index - doublings * half + 1) << shift) - 1) / 1e6)
            counts.append(count)
        index += -count if count < 0 else 1  # a negative count is a run of empty buckets
    return Histogram(tuple(values), tuple(counts)) if counts else None


def _integers(payload: bytes) -> Iterator[int]:
    """ZigZag LEB128, in which a ninth byte counts in full."""
    value = shift = 0
    for byte in payload:
        value |= (byte if shift == 56 else byte & 0x7F) << shift
        if byte & 0x80 and shift < 56:
            shift += 7
        else:
            yield (value >> 1) ^ -(value & 1)
            value = shift = 0

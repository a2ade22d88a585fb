"""Changes that keep most of a file's layout, so that they get past the first checks of a reader."""

import io
import re
import zipfile
from collections.abc import Callable
from itertools import islice
from random import Random

from pmemdash.formats.archives import DAMAGE

Mutate = Callable[[bytes, int], bytes]  # libFuzzer's own, given the largest size

_NUMBERS = (
    *b"0 -1 1 00 0.0 -0 13 24 32 60 61 99 100 101 0001 1970 9999 99999 4294967296 18446744073709551615".split(),
    *b"1e29 1e308 -1e308 1e999 1e-320 nan -nan inf NaN Infinity 1.2.3 1,5 1,234 1_0 . , - 0x1f 1e 253402300800".split(),
    *(digit.encode() for digit in "²٣①"),
    b"",
)
_EXTREMES = (b"0", b"0", b"-7", b"1e308", b"0." + b"0" * 320 + b"1", *(b"9" * n for n in (12, 18, 25, 308, 400, 4400)))
_VALUES = (
    *rb'null true [] {} "" "x" [1] [[]] [{}] [null] {"a":1} "\u0000" "\ud800" 0 -1 1.5 "1" 1e308 *a &a !!set'.split(),
    b"[" * 1200 + b"]" * 1200,
)
_NUMBER = re.compile(rb"\d+(?:\.\d+)?")
_DIGITS = re.compile(rb"\d+")
_WORD = re.compile(rb"[A-Za-z_%/]+")
_CELL = re.compile(rb"[^\s,;]+[ ,;\t]*")
_VALUE = re.compile(rb'(?<=: )(?:"[^"\n]*"|[\w.-]+|\{[^{}]*\}|\[[^\[\]]*\])|(?<=":)(?:"[^"\n]*"|[\w.-]+)')
_LINE = re.compile(rb"[^\n]*\n")
_TAR_BLOCK = 512


def mutate(data: bytes, max_size: int, rng: Random, plain: Mutate) -> bytes:
    if (start := data.find(b"PK\x03\x04", 0, 6)) >= 0 and rng.random() < 0.6:
        try:
            return data[:start] + _within_zip(data[start:], rng, plain)
        except (*DAMAGE, MemoryError, OverflowError):
            pass
    if data[257:262] == b"ustar":
        return _with_checksums(_change(data, max_size, rng, plain))
    for _ in range(rng.choice((1, 1, 2, 4))):
        data = _change(data, max_size, rng, plain)[:max_size]
    return data


def _change(data: bytes, max_size: int, rng: Random, plain: Mutate) -> bytes:
    def any_of(pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        start = data.rfind(b"\n", 0, rng.randrange(len(data) + 1)) + 1
        found = [*islice(pattern.finditer(data, start), 150)] or [*islice(pattern.finditer(data), 150)]
        return rng.choice(found[: rng.choice((3, 150))]) if found else None

    def other(pattern: re.Pattern[bytes]) -> bytes:
        return match[0] if (match := any_of(pattern)) else b""

    def swap(pattern: re.Pattern[bytes], new: Callable[[bytes], bytes]) -> bytes:
        match = any_of(pattern)
        return data[: match.start()] + new(match[0]) + data[match.end() :] if match else plain(data, max_size)

    changes: dict[Callable[[], bytes], int] = {
        lambda: plain(data, max_size): 4,
        lambda: swap(_NUMBER, lambda _: rng.choice(_NUMBERS)): 4,
        lambda: swap(_NUMBER, lambda _: rng.choice(_EXTREMES)): 5,
        lambda: swap(_DIGITS, lambda _: rng.choice(_NUMBERS + _EXTREMES)): 2,
        lambda: data.replace(other(_NUMBER) or b"0", rng.choice(_NUMBERS + _EXTREMES), 200): 2,
        lambda: swap(_VALUE, lambda _: rng.choice(_VALUES)): 4,
        lambda: swap(_WORD, lambda _: other(_WORD)): 2,
        lambda: swap(_CELL, lambda cell: rng.choice((b"", cell * 2, other(_CELL)))): 2,
        lambda: swap(_CELL, lambda cell: rng.choice((cell, cell[-1:], cell[:1])) * 2000): 1,
        lambda: swap(_LINE, lambda line: rng.choice((b"\n", line + other(_LINE)))): 2,
        lambda: _shuffle_lines(data, rng): 3,
        lambda: data[: rng.randrange(len(data) + 1)]: 1,
        lambda: data[:1] + rng.randbytes(1) + data[2:]: 1,
    }
    return rng.choices(list(changes), list(changes.values()))[0]()


def _shuffle_lines(data: bytes, rng: Random) -> bytes:
    """Drop, repeat or move some lines."""
    lines = data.splitlines(keepends=True)
    start = rng.randrange(len(lines) + 1)
    taken = lines[start : start + rng.choice((1, 1, 1, 3, 10, 40))]
    del lines[start : start + len(taken)]
    for _ in range(rng.randrange(3)):
        place = rng.choice((start, rng.randrange(len(lines) + 1)))
        lines[place:place] = taken
    return b"".join(lines)


def _within_zip(data: bytes, rng: Random, plain: Mutate) -> bytes:
    """Change one member and pack it again, since a checksum would refuse any change from outside."""
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        entries = list({entry.filename: entry for entry in old.infolist()}.values())
        sheets = [entry for entry in entries if "sheet" in entry.filename]
        chosen = rng.choice([*entries, *sheets * 8, None])
        for entry in entries:
            content = old.read(entry)
            content = _change(content, len(content) + 100, rng, plain) if entry is chosen else content
            new.writestr(entry.filename or "a", content, entry.compress_type)
    return out.getvalue()


def _with_checksums(data: bytes) -> bytes:
    blocks = bytearray(data)
    for start in range(0, len(blocks) - _TAR_BLOCK + 1, _TAR_BLOCK):
        if blocks[start + 257 : start + 262] == b"ustar":
            blocks[start + 148 : start + 156] = b" " * 8
            blocks[start + 148 : start + 155] = b"%06o\0" % sum(blocks[start : start + _TAR_BLOCK])
    return bytes(blocks)

"""Lines, numbers and sizes as the memory tools print them."""

import re
from collections.abc import Iterator

from pmemdash.formats.numbers import read_number
from pmemdash.formats.source import Source

MEGA = 1e6  # the MB of STREAM, MLC and pcm
_MAX_LINE_LENGTH = 4000
_SIZE = re.compile(r"(\d[\d.,]*) ?(?:([kmgtp])(i?))?b\b", re.IGNORECASE)


def lines(source: Source) -> Iterator[tuple[int, str, bool]]:
    """Each line with text: its number, its words with one space between them, and whether the line has its end."""
    for first, text in source.chunks():
        ended = text.endswith("\n")
        for number, line in enumerate(text.split("\n"), first):
            if len(line) <= _MAX_LINE_LENGTH and (words := line.split()):
                yield number, " ".join(words), ended


def amount(cell: str) -> float | None:
    """A number that is not negative. These tools print a point, so a comma is the mark only where nothing else fits."""
    value = read_number(cell)
    if value is None:
        value = read_number(cell, ",")
    return value if value is not None and value >= 0 else None


def size_bytes(text: str) -> float | None:
    """Bytes of `3.93 GiB`, `4.22 GB` or `512 B`. Unlike in a label, GB is decimal and the unit is required."""
    match = _SIZE.match(text.strip())
    if match is None:
        return None
    # Scaled sizes have up to three decimals and no grouped digits.
    value = amount(match[1].replace(",", ".") if match[2] and "." not in match[1] else match[1])
    power = "kmgtp".index(match[2].lower()) + 1 if match[2] else 0
    return None if value is None else float(round(value * (1024 if match[3] else 1000) ** power))

"""Rows of numbers, converted in bulk."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from pmemdash.formats.source import Source
from pmemdash.metrics.records import Floats

LARGEST = 1e30  # nothing that a tool counts comes near, and sums of such values stay finite
SMALLEST = 1e-30  # less than this is read as 0, since dividing by it could overflow
MAX_COLUMNS = 50_000
MAX_SAMPLES = 500_000_000

_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+(?:[{mark}]\d*)?")
    for mark, other in ((".", ","), (",", "."))
}
_PLAIN = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)


def convert_rows(
    rows: Sequence[str], width: int, delimiter: str | None = None, *, ignore_more: bool = False
) -> Floats | None:
    """All the rows as an array of `width` columns, or None if any of them needs a closer look."""
    if not rows or not all(rows):
        return None
    columns = range(width) if ignore_more else None
    try:
        values = np.loadtxt(rows, delimiter=delimiter, comments=None, quotechar='"', usecols=columns, ndmin=2)
    except ValueError:
        return None
    return values if values.shape == (len(rows), width) and in_range(values) else None


def in_range(values: Floats) -> bool:
    """Whether none is too large. Those that are too small become 0."""
    sizes = np.abs(values)
    if (sizes >= LARGEST).any():
        return False
    values *= sizes >= SMALLEST  # NaN stays
    return True


def read_number(cell: str, mark: str = ".") -> float | None:
    """One number with the given decimal mark, and perhaps grouped digits. None if the cell holds anything else."""
    cell = cell.strip() if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-").strip()
    if _GROUPED[mark].fullmatch(cell):
        cell = re.sub(rf"[^-\d{mark}]", "", cell)
    elif mark == "," and "." in cell:
        return None
    cell = cell.replace(mark, ".")
    if not _PLAIN.fullmatch(cell) or abs(value := float(cell)) >= LARGEST:
        return None
    return value if abs(value) >= SMALLEST else 0.0


def find_decimal_mark(cells: Sequence[str], source: Source) -> str | None:
    """The decimal mark that the cells use, or None while they show none.

    `1,234` fits both. If nothing else decides, it is a point and there is a warning.
    """
    if source.hints.decimal:
        return "," if source.hints.decimal == "comma" else "."
    votes = {".": 0, ",": 0}
    doubtful = None
    for cell in cells:
        if "." in cell or "," in cell:
            fits = [mark for mark in votes if read_number(cell, mark) is not None]
            if len(fits) == 1:
                votes[fits[0]] += 1
            elif fits:
                doubtful = doubtful or cell
    if any(votes.values()):
        return max(votes, key=lambda mark: votes[mark])
    if doubtful is None:
        return None
    source.warn(
        f"{doubtful.strip()} was read with a decimal point, but a decimal comma also fits. "
        "Give the hint decimal=point or decimal=comma."
    )
    return "."

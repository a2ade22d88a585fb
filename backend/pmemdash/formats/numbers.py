"""Rows of numbers, converted in bulk."""

import re
import struct
import unicodedata
from collections.abc import Sequence
from itertools import starmap
from typing import Annotated

import numpy as np
from pydantic import FailFast, TypeAdapter

from pmemdash.formats.source import Source
from pmemdash.metrics.records import Floats

LARGEST = 1e30  # nothing that a tool counts comes near, and sums of such values stay finite
MAX_COLUMNS = 50_000
MAX_SAMPLES = 500_000_000

_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+(?:[{mark}]\d*)?")
    for mark, other in ((".", ","), (",", "."))
}
_PLAIN = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_ROWS: TypeAdapter[list[list[float]]] = TypeAdapter(Annotated[list[Annotated[list[float], FailFast()]], FailFast()])


def convert_rows(
    rows: Sequence[str], width: int, delimiter: str | None = None, *, ignore_more: bool = False
) -> Floats | None:
    """All the rows as an array of `width` columns, or None if any of them needs a closer look."""
    if not rows or not all(rows):
        return None
    columns = range(width) if ignore_more else None
    values = _convert_as_json(rows, width, delimiter) if delimiter and not ignore_more else None
    if values is None:
        try:
            values = np.loadtxt(rows, delimiter=delimiter, comments=None, quotechar='"', usecols=columns, ndmin=2)
        except ValueError:
            return None
    return values if values.shape == (len(rows), width) and not (np.abs(values) >= LARGEST).any() else None


def _convert_as_json(rows: Sequence[str], width: int, delimiter: str) -> Floats | None:
    """In brackets, a row of CSV is JSON. Pydantic rounds 17 digits as exactly as NumPy, in a third of the time."""
    if delimiter != ",":
        if any("," in row for row in rows):
            return None
        rows = [row.replace(delimiter, ",") for row in rows]
    text = f"[[{'],['.join(rows)}]]"
    if any(letter in text for letter in "tf_\\"):  # it would also take true, false, 1_000 and escapes
        return None
    try:
        packed = b"".join(starmap(struct.Struct(f"{width}d").pack, _ROWS.validate_json(text)))
    except (ValueError, struct.error):
        return None
    return np.frombuffer(packed).reshape(-1, width)


def read_number(cell: str, mark: str = ".") -> float | None:
    """One number with the given decimal mark, and perhaps grouped digits. None if the cell holds anything else."""
    cell = cell.strip() if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-").strip()
    if _GROUPED[mark].fullmatch(cell):
        cell = re.sub(rf"[^-\d{mark}]", "", cell)
    elif mark == "," and "." in cell:
        return None
    cell = cell.replace(mark, ".")
    return float(cell) if _PLAIN.fullmatch(cell) and abs(float(cell)) < LARGEST else None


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

"""What a cell says: nothing, or a number with perhaps a bound and a unit."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from pmemdash.formats.numbers import read_number
from pmemdash.formats.tables.grid import Cell
from pmemdash.metrics.records import Bound
from pmemdash.metrics.units import Unit, parse_unit

_MISSING = re.compile(r"|[-–—−?.]{1,3}|#?n/?a|n\.a\.|nan|null|none|nil|tbd|not (?:measured|run|tested)", re.IGNORECASE)
_QUANTITY = re.compile(
    r"'?(?P<sign>[<>]=?|[≤≥~≈])? ?(?P<digits>[-+−]?[.,]?\d(?:[\d.,'’ ]*\d)?\.?(?:[eE][-+]?\d+)?)"
    r"(?: ?(?:±|\+/-) ?[\d.,]+)? ?(?P<suffix>[^\d*†‡\[]*?) ?(?:[*†‡]+|\[\d+\])?"
)
_FOOTNOTE = re.compile("[¹²³⁰⁴-⁹]+$")
_LAKHS = re.compile(r"[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?")
_BOUNDS: dict[str, Bound] = {"<": "upper", "≤": "upper", ">": "lower", "≥": "lower"}
_MULTIPLES = {"": 1.0, "x": 1.0, "×": 1.0, "k": 1e3, "K": 1e3, "M": 1e6}
_LONGEST = 60


@dataclass(frozen=True, slots=True)
class Quantity:
    readings: dict[str, float]  # by the decimal marks that fit
    bound: Bound | None
    approximate: bool
    unit: Unit | None
    multiple: float

    @property
    def ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1


def is_missing(text: str) -> bool:
    return _MISSING.fullmatch(text) is not None


def read_quantity(cell: Cell) -> Quantity | None:
    return _read(cell.text, cell.exact) if len(cell.text) <= _LONGEST else None


@lru_cache(maxsize=1 << 16)
def _read(text: str, exact: bool) -> Quantity | None:
    match = _QUANTITY.fullmatch(unicodedata.normalize("NFKC", _FOOTNOTE.sub("", text)))
    if match is None or parse_unit(text):  # 1/s is a unit
        return None
    suffix, sign, digits = match["suffix"], match["sign"] or "", match["digits"].replace("’", "'")
    unit = None if suffix in _MULTIPLES else parse_unit(suffix)
    if _LAKHS.fullmatch(digits):
        digits = digits.replace(",", "")
    readings = {mark: value for mark in ("." if exact else ".,") if (value := read_number(digits, mark)) is not None}
    if not readings or (unit is None and suffix not in _MULTIPLES):
        return None
    return Quantity(readings, _BOUNDS.get(sign[:1]), sign in ("~", "≈"), unit, _MULTIPLES.get(suffix, 1.0))


def marks_shown(cells: Iterable[Cell]) -> set[str]:
    """The decimal marks of the cells that fit only one."""
    quantities = (read_quantity(cell) for cell in cells if not cell.exact)
    return {mark for one in quantities if one and len(one.readings) == 1 for mark in one.readings}

"""A row's labels, in the one spelling."""

import re
from collections import Counter

from pmemdash.formats.base import LabelValue, ParseError
from pmemdash.formats.source import Source
from pmemdash.formats.tables.cells import read_quantity
from pmemdash.formats.tables.grid import Cell
from pmemdash.formats.tables.headings import Heading
from pmemdash.formats.tables.suggestions import suggest
from pmemdash.metrics.labels import PART_LABELS, Labels, spell_size, spell_value

_COUNTS = ("threads", "iodepth", "users", "vm_count", "tiles", "vcpus", "clients", "connections", "warehouses")
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width letters and digits
_SHARES = ("rwmixread", "set_share")


def case_key(key: str) -> str:
    """Parts of a trial are combined, and rows must not be, so a case label cannot have a part label's name."""
    return f"{key}_name" if key in PART_LABELS or key == "source" else key


def cell_value(heading: Heading, cell: Cell) -> str:
    """The text of a label's cell, with the unit that its heading has."""
    quantity = read_quantity(cell)
    if quantity is None or quantity.bound or quantity.multiple > 1:
        return cell.text.translate(_NARROW)
    number = max(quantity.readings.values())
    if heading.key in _SHARES or (heading.key in _COUNTS and not quantity.unit):
        return f"{number:.15g}"
    if heading.unit and heading.unit.base == "B" and not quantity.unit and not quantity.ambiguous:
        return spell_size(round(number * max(heading.unit.scale, heading.unit.twin or 0)))
    return cell.text


class Labeller:
    """Maps and respells the values of one file, and counts them."""

    def __init__(self, source: Source) -> None:
        self._map = source.hints.value_map or {}
        self._counts: Counter[tuple[str, str]] = Counter()
        self._spellings: dict[tuple[str, str], str] = {}

    def case(self, written: Labels) -> Labels:
        case: Labels = {}
        self._counts.update(written.items())
        for label, value in written.items():
            mapped = self._map.get(label, {}).get(value)
            for given, spelled in ({label: self._spell(label, value)} if mapped is None else mapped).items():
                if case.setdefault(key := case_key(given), spelled) != spelled:
                    raise ParseError(f"the hint value_map gives a row {key}={case[key]} and {key}={spelled} at once")
        return case

    def _spell(self, label: str, value: str) -> str:
        if label in ("rw", "engine", "workload"):
            return value.lower()
        return self._spellings.setdefault((label, value.casefold()), spell_value(label, value))

    def values(self) -> list[LabelValue]:
        texts = {label for label, value in self._counts if not re.fullmatch(r"[\d.]+", value)}
        order = list(dict.fromkeys(label for label, _ in self._counts))
        counted = sorted(self._counts.items(), key=lambda item: order.index(item[0][0]))
        return [LabelValue(key, value, rows, suggest(key, value)) for (key, value), rows in counted if key in texts]

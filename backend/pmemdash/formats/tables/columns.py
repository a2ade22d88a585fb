"""Settle what each column of a table holds, from its heading, its cells and the hints."""

import re
from dataclasses import replace
from itertools import pairwise

from pmemdash.formats.source import Source
from pmemdash.formats.tables.cells import is_missing, read_quantity
from pmemdash.formats.tables.grid import Cell
from pmemdash.formats.tables.headings import Heading, label_key, read_heading, words
from pmemdash.formats.tables.layout import Table
from pmemdash.metrics.units import parse_unit

NOT_TRIALS = (
    "the rows are samples over time, not trials. Head their column TPS, ops/s or commits, "
    "or give them as a series in pmemdash's JSON form"
)
_ELAPSED = re.compile(r"t|ts|time|time ?stamp|elapsed(?: time)?|seconds?|secs?|sample|interval|epoch")
_SPREAD = re.compile(r"std ?dev|stdev|std|sd|error|err|min|max|ci|cv|n|samples")
FEWEST_SAMPLES = 4


def hinted_heading(text: str, source: Source, written_unit: str = "") -> Heading:
    """A heading with the unit that the hint `units` gives it, else `written_unit`, else its own."""
    heading = read_heading(text)
    names = (words(text), words(heading.name))
    hinted = next((unit for name, unit in (source.hints.units or {}).items() if words(name) in names), None)
    return read_heading(text, parse_unit(hinted or written_unit))


def settle_columns(table: Table, source: Source) -> dict[int, Heading]:
    """By position, the columns that hold anything. None of them is `open` any more."""
    is_long = {"metric", "value"} <= {read_heading(text).kind for text in table.headings}
    labels = {words(name) for name in source.hints.label_columns or ()}
    columns: dict[int, Heading] = {}
    keys: set[str] = set()
    for position, text in enumerate(table.headings):
        cells = [cell for row in table.rows if (cell := row.at(position)).text]
        if not cells:
            continue
        heading = hinted_heading(text or f"column {position + 1}", source)
        if labels & {words(heading.text), words(heading.name)}:
            heading = replace(heading, kind="label")
        else:
            _refuse_samples(heading, cells, table)
            heading = _settle(heading, cells, is_long=is_long, is_index=not text and not columns)
        if heading.kind != "figure" and heading.key in keys:
            heading = replace(heading, key=f"{label_key(heading.text)}_{position + 1}")
        columns[position] = heading
        keys.add(heading.key)
    if is_long:
        return columns
    if unit_column := next((one for one in columns.values() if one.kind == "unit"), None):
        source.warn(f"The column {unit_column.text} is only a label: units are read from it beside Metric and Value.")
    return {at: replace(one, kind="label") if one.kind == "unit" else one for at, one in columns.items()}


def _settle(heading: Heading, cells: list[Cell], *, is_long: bool, is_index: bool) -> Heading:
    said = [cell for cell in cells if not is_missing(cell.text)]
    if heading.kind == "trial" and not all(re.search(r"\d|^\w$", cell.text) or is_summary(cell.text) for cell in said):
        return replace(heading, kind="label")  # runs with names, such as "baseline" and "tuned", are not repeats
    if heading.kind not in (("open",) if is_long else ("open", "metric", "value")):
        return heading
    numbers = [quantity for cell in said if (quantity := read_quantity(cell))]
    sizes = heading.unit is None and all(one.multiple > 1 or (one.unit and one.unit.base == "B") for one in numbers)
    if not said or (is_long and _SPREAD.fullmatch(words(heading.name))):
        return replace(heading, kind="note")
    if words(heading.name) == "time" and not numbers:
        return replace(heading, kind="date")
    if is_long or sizes or len(numbers) < (1 if heading.unit else len(said) / 2):
        return replace(heading, kind="label")
    return replace(heading, kind="trial" if is_index else "figure")


def _refuse_samples(heading: Heading, cells: list[Cell], table: Table) -> None:
    if _ELAPSED.fullmatch(words(heading.name)):
        times = [min(quantity.readings.values()) for cell in cells if (quantity := read_quantity(cell))]
        steps = [later - earlier for earlier, later in pairwise(dict.fromkeys(times))]
        if len(steps) >= FEWEST_SAMPLES - 1 and min(steps) > 0 and max(steps) < 1.1 * min(steps):
            raise table.sheet.error(f"by the column {heading.text}, {NOT_TRIALS}", table.line)


_SUMMARY = (
    r"averages?|avg|mean|geomean|median|(?:sub ?)?totals?|sum|overall|std ?dev|stdev|standard deviation"
    r"|summe|gesamt|mittelwert|durchschnitt|moyenne|promedio|合计|合計|平均|итого"
)


def is_summary(text: str, *, extremes: bool = True) -> bool:
    """Whether a cell names a figure worked out from other rows."""
    said = words(text)
    is_extreme = extremes and said in ("min", "max", "minimum", "maximum", "std", "sd")
    return is_extreme or re.search(rf"^(?:{_SUMMARY})\b|\b(?:{_SUMMARY})$", said) is not None

"""Turn a table's numbers into measurements in base units."""

from dataclasses import dataclass, replace

from pmemdash.formats.source import Source
from pmemdash.formats.tables.cells import Quantity, is_missing, marks_shown, read_quantity
from pmemdash.formats.tables.columns import hinted_heading
from pmemdash.formats.tables.grid import Row
from pmemdash.formats.tables.headings import Heading, read_heading
from pmemdash.formats.tables.layout import Table
from pmemdash.formats.tables.rows import warn_rows
from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.records import Measurement
from pmemdash.metrics.units import Unit, parse_unit


@dataclass(slots=True)
class Figure:
    measurement: Measurement
    heading: Heading


class FigureReader:
    """Reads the figures of one table, row by row."""

    def __init__(self, table: Table, columns: dict[int, Heading], source: Source) -> None:
        self._table, self._source = table, source
        self._columns = {at: one for at, one in columns.items() if one.kind in ("figure", "value")}
        self._long = {one.kind: at for at, one in reversed(columns.items()) if one.kind in ("metric", "unit")}
        self._marks = {at: marks_shown(row.at(at) for row in table.rows) for at in self._columns}
        self._all_marks: set[str] = set().union(*self._marks.values())
        self._owners: dict[tuple[str, ...], int] = {}
        self._units: dict[str, str] = {}
        self._unread: dict[int, Row] = {}

    def metric_named(self, row: Row) -> str | None:
        """In the long form, the metric as the row names it."""
        return row.at(self._long["metric"]).text.casefold() if "metric" in self._long else None

    def read(self, row: Row) -> list[Figure]:
        figures = []
        for at, heading in self._columns.items():
            cell = row.at(at)
            if is_missing(cell.text) or cell.merged:
                continue
            quantity = read_quantity(cell)
            named = self._long_heading(row, heading) if heading.kind == "value" else heading
            value = self._value(quantity, row, at, named) if quantity and named else None
            if quantity is None or value is None or named is None:
                self._unread[row.line] = row
            elif figure := self._measure(value, quantity, named, row, at):
                figures.append(figure)
        return figures

    def finish(self) -> None:
        warn_rows(self._source, self._table, [*self._unread.values()], "Values that cannot be read were left out")

    def _long_heading(self, row: Row, column: Heading) -> Heading | None:
        name = row.at(self._long["metric"]).text
        unit = row.at(self._long["unit"]).text.strip("()[]") if "unit" in self._long else ""
        if not name:
            return None
        if is_missing(unit) or unit.lower() in ("count", "points", "score"):
            heading = hinted_heading(name, self._source)
            return heading if heading.unit or not column.unit else read_heading(name, column.unit)
        return hinted_heading(name if parse_unit(unit) else f"{name} ({unit})", self._source, unit)

    def _value(self, quantity: Quantity, row: Row, at: int, heading: Heading) -> float | None:
        if (hint := self._source.hints.decimal) and not row.at(at).exact:
            return quantity.readings.get("," if hint == "comma" else ".")
        if not quantity.ambiguous:
            return next(iter(quantity.readings.values()))
        text = row.at(at).text
        marks = self._marks[at] or self._all_marks
        is_count = heading.unit is not None and heading.unit.base == "1/s" and heading.unit.scale <= 1
        if is_count and not self._marks[at] and quantity.multiple == 1 and any(mark in text for mark in marks):
            marks = set()  # a rate is seldom given to three decimals, whatever the other columns do
        if not marks and self._table.sheet.delimiter == "," and "," not in text:
            marks = {"."}  # where commas part the cells, points do not group digits
        if len(marks) != 1:
            raise self._table.sheet.error(
                f"{text} is {quantity.readings['.']:.15g} with a decimal point and {quantity.readings[',']:.15g} with "
                "a decimal comma, and the other cells do not settle it. Give the hint decimal=point or decimal=comma",
                row.line,
            )
        return quantity.readings[next(iter(marks))]

    def _measure(self, value: float, quantity: Quantity, heading: Heading, row: Row, at: int) -> Figure | None:
        if quantity.unit and heading.unit and quantity.unit.base != heading.unit.base:
            self._unread[row.line] = row
            return None
        if quantity.unit:
            heading = read_heading(heading.text, quantity.unit)
        if heading.metric and heading.unit is None:
            example = {"s": "us", "B/s": "MiB/s", "B": "KiB", "%": "%"}.get(describe(heading.metric).unit, "TPS")
            self._source.warn(
                f"{heading.text} has no unit, so it was left out. Put the unit in its heading, or give a hint such as "
                f"units={heading.text}:{example}."
            )
            return None
        unit = heading.unit or Unit("")
        if unit.doubt:
            self._source.warn(
                f"{heading.text} was read in {unit.doubt}. Settle it with a hint such as units={heading.name}:MB/s "
                f"or units={heading.name}:Mbit/s."
            )
        name, parts = heading.metric or heading.name, heading.parts
        if heading.metric is None and (describe(name).title != name or name in ("IOPS", "iops")):
            name = f"{name} (as in the table)"
        if self._units.setdefault(name, unit.base) != unit.base:
            name = f"{name} ({unit.base or 'no unit'})"
        if self._owners.setdefault((name, *parts.values()), at) != at:
            name, parts = self.keep_apart(heading, f"column {at + 1}"), {}
        scaled = float(f"{value * quantity.multiple * unit.scale:.15g}")
        labels = {"source": "table"} | parts
        return Figure(Measurement(name, scaled, labels, quantity.bound, quantity.approximate, unit=unit.base), heading)

    def keep_apart(self, heading: Heading, place: str) -> str:
        """A name for a second figure of one metric, which would otherwise be added to the first."""
        name = f"{heading.text} ({place})"
        self._source.warn(f"{heading.text} gives the same metric as an earlier figure, so it is kept as {name}.")
        return name

    def join(self, figures: list[Figure], more: list[Figure]) -> None:
        """Add the figures of another row of the same trial."""
        for figure in more:
            new = figure.measurement
            if any((old.measurement.metric, old.measurement.labels) == (new.metric, new.labels) for old in figures):
                figure.measurement = replace(new, metric=self.keep_apart(figure.heading, "repeated"))
            figures.append(figure)


def check_bandwidth(figures: list[Figure], block_bytes: int, source: Source) -> None:
    """Warn when IOPS times the block size shows that MB stands for MiB, or the reverse."""
    rates = {one.heading.parts.get("direction"): one.measurement for one in figures if one.measurement.metric == "iops"}
    for figure in figures:
        unit, rate = figure.heading.unit, rates.get(figure.heading.parts.get("direction"))
        if figure.measurement.metric == "bandwidth" and unit and unit.twin and rate and rate.value * block_bytes > 0:
            share = figure.measurement.value / (rate.value * block_bytes)
            if abs(share * unit.twin / unit.scale - 1) < 0.005:
                meant = next(
                    name
                    for name in (f"{prefix}{binary}B/s" for prefix in "KMGT" for binary in ("", "i"))
                    if (other := parse_unit(name)) and other.scale == unit.twin
                )
                source.warn(
                    f"{figure.heading.text} was read as written, but IOPS times the block size shows that it is in "
                    f"{meant}. If so, give the hint units={figure.heading.name}:{meant}."
                )

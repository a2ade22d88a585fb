"""Tables that a collector prints again in every report, with one row for each device or CPU."""

import re
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pmemdash.formats.base import ParseError
from pmemdash.formats.numbers import MAX_COLUMNS, MAX_SAMPLES, convert_rows, read_number
from pmemdash.formats.source import Source
from pmemdash.metrics.records import Floats

_BATCH_ROWS = 4096
_SPARSEST = 200  # cells of a grid for each row that was read
_SUFFIXES = {"B": 1.0, "s": 512.0} | {letter: 1024.0 ** (power + 1) for power, letter in enumerate("kMGTP")}
_DECIMALS = re.compile(r"[.,](\d+)")


@dataclass(frozen=True, slots=True)
class Column:
    """What a heading means."""

    metric: str
    direction: str | None = None
    scale: float = 1.0  # to the base unit


@dataclass(slots=True)
class Grid:
    """One quantity, by row name and report."""

    values: Floats
    step: float  # the smallest difference that was printed, in the base unit


class Table:
    """The rows under one set of headings, from all reports. Only the columns with a meaning are kept."""

    def __init__(self, headings: Sequence[str], meanings: Mapping[str, Column], source: Source) -> None:
        self.width = len(headings)
        self.last_report = -1
        self.has_suffixes = False
        self.last_seen: dict[str, int] = {}  # the last report in which each name had a row
        self._source = source
        self._places = [place for place, heading in enumerate(headings) if heading in meanings]
        self.columns = [meanings[headings[place]] for place in self._places]
        self._scales = np.array([column.scale for column in self.columns])
        self.steps = self._scales / 100
        self.shown_in = array("i")
        self.row_reports = array("i")
        self.row_names: list[str] = []
        self._names: dict[str, str] = {}
        self._pending: list[str] = []
        self._lines: list[int] = []
        self._blocks: list[Floats] = []

    def show(self, report: int) -> None:
        """Note that the table is part of a report, even if it has no row there."""
        self.last_report = report
        self.shown_in.append(report)

    def add(self, name: str, numbers: str, line: int) -> None:
        """Add a row to the report in which the table was last shown."""
        self.last_seen[name] = self.last_report
        self.row_reports.append(self.last_report)
        self.row_names.append(self._names.setdefault(name, name))
        self._pending.append(numbers)
        self._lines.append(line)
        if len(self._pending) == _BATCH_ROWS:
            self._convert()

    def is_whole(self, numbers: str) -> bool:
        """Whether a row with no line end has all its digits, to judge by the row before it or its own other cells."""
        cells = numbers.split()
        if len(cells) != self.width:
            return False
        model = self._pending[-1].split()[-1:] if self._pending else cells[-2:-1]
        return not model or _decimals(cells[-1]) >= _decimals(model[0])

    def take_values(self) -> Floats:
        """All rows, in base units. The table is empty afterwards."""
        self._convert()
        blocks, self._blocks = self._blocks, []
        return np.concatenate(blocks) if blocks else np.empty((0, len(self.columns)))

    def _convert(self) -> None:
        rows, lines, self._pending, self._lines = self._pending, self._lines, [], []
        if not rows:
            return
        if not self._blocks:
            samples = [cells for row in rows[:20] if len(cells := row.split()) == self.width]
            decimals = [max((_decimals(cells[place]) for cells in samples), default=2) for place in self._places]
            self.steps = self._scales / 10.0 ** np.minimum(decimals, 9)
        rows = [row.replace(",", ".") for row in rows]
        values = convert_rows(rows, self.width)
        if values is None or not (values >= 0).all():
            block = np.array([self._convert_row(row, line) for row, line in zip(rows, lines, strict=True)])
        else:
            block = values[:, self._places] * self._scales
        self._blocks.append(block)

    def _convert_row(self, row: str, line: int) -> list[float]:
        cells = row.split()
        if len(cells) == self.width:
            values = [self._convert_cell(cells[at], one) for at, one in zip(self._places, self.columns, strict=True)]
        else:
            values = [np.nan] * len(self._places)
        if np.isnan(values).any():
            self._source.skip(line)
        return values

    def _convert_cell(self, cell: str, column: Column) -> float:
        scale = column.scale
        if cell[-1] in _SUFFIXES and column.metric in ("bandwidth", "request_size"):
            cell, scale, self.has_suffixes = cell[:-1], _SUFFIXES[cell[-1]], True
        value = read_number(cell.removesuffix("%"))
        return np.nan if value is None or value < 0 else value * scale


def _decimals(cell: str) -> int:
    match = _DECIMALS.search(cell)
    return len(match[1]) if match else 0


def to_grids(
    tables: Sequence[Table], reports: int, idle_is_absent: Sequence[str] = ()
) -> tuple[list[str], dict[tuple[str, str | None], Grid]]:
    """The row names, and a grid for each metric and direction.

    A name with no row in a report is missing there, or zero for the metrics in `idle_is_absent`.
    """
    names = list(dict.fromkeys(name for table in tables for name in table.last_seen))
    cells = len(names) * reports
    rows = sum(len(table.row_names) for table in tables)
    if len(names) > MAX_COLUMNS or cells > min(max(rows * _SPARSEST, 1_000_000), MAX_SAMPLES / 20):
        raise ParseError(f"{len(names):,} devices or CPUs in {reports:,} reports are too many. Record fewer of them")
    index = {name: place for place, name in enumerate(names)}
    grids: dict[tuple[str, str | None], Grid] = {}
    for table in tables:
        values = table.take_values()
        where = np.fromiter(map(index.__getitem__, table.row_names), np.intp), np.asarray(table.row_reports)
        for place, column in enumerate(table.columns):
            key = (column.metric, column.direction)
            if key not in grids:
                grids[key] = Grid(np.full((len(names), reports), np.nan), 0.0)
            grid = grids[key]
            grid.step = max(grid.step, float(table.steps[place]))
            if column.metric in idle_is_absent:
                grid.values[:, np.asarray(table.shown_in)] = 0.0
            grid.values[where] = values[:, place]
    return names, grids

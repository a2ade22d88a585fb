"""A sheet of cells, whether it came from text or from a workbook."""

from dataclasses import dataclass
from typing import NamedTuple

from pmemdash.formats.base import ParseError
from pmemdash.formats.numbers import MAX_COLUMNS

MAX_ROWS = 100_000
MAX_CELLS = 2_000_000
MAX_BYTES = 50_000_000


class Cell(NamedTuple):
    text: str
    exact: bool = False  # a workbook's number, so its decimal mark is a point
    merged: bool = False  # repeats the first cell of a merged range


EMPTY = Cell("")


@dataclass(slots=True)
class Row:
    line: int
    cells: list[Cell]
    after_gap: bool = False

    def at(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else EMPTY

    @property
    def filled(self) -> list[str]:
        return [cell.text for cell in self.cells if cell.text and not cell.merged]


@dataclass(slots=True)
class Sheet:
    rows: list[Row]  # without the empty ones
    name: str = ""
    delimiter: str | None = None  # None in a workbook
    open_line: int | None = None  # a last line that has no end, and so may be cut

    def place(self, line: int) -> str:
        return f"line {line}" if self.delimiter else f"row {line} of the sheet {self.name}"

    def error(self, cause: str, line: int) -> ParseError:
        return ParseError(cause, line) if self.delimiter else ParseError(f"{self.place(line)}: {cause}")


class Budget:
    """Refuses a file that is far larger than any table of results."""

    def __init__(self) -> None:
        self._rows = self._cells = 0

    def spend(self, cells: int, *, rows: int = 0) -> None:
        self._rows += rows
        self._cells += cells
        if rows and cells > MAX_COLUMNS:
            raise ParseError(f"the table has more than {MAX_COLUMNS:,} columns")
        if self._rows > MAX_ROWS or self._cells > MAX_CELLS:
            raise ParseError(f"a results table may have {MAX_ROWS:,} rows and {MAX_CELLS:,} cells. Split the file")


def tidy(text: str) -> str:
    return " ".join(text.split())

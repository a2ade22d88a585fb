"""Writes tables into an xlsx workbook. Text stays text, numbers keep every digit, and nothing is cut off."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import chain, count, islice
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from pmemdash.core.errors import TooLarge
from pmemdash.formats.csv_output import looks_like_formula

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767
_MAX_NAME_LENGTH = 31
_ROWS_THAT_SET_WIDTHS = 100
_NOT_IN_NAMES = re.compile(r"[\\/*?:\[\]'\x00-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# The format writes what XML forbids as _xHHHH_, and so also the underscore of text that looks like that.
_ESCAPED = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_BOLD = Font(bold=True)


def _length(text: str) -> int:
    """Excel counts in UTF-16."""
    return len(text.encode("utf-16-le")) // 2


class Sheets:
    def __init__(self) -> None:
        self._book = Workbook(write_only=True)

    def add(self, name: str, heading: Sequence[str], rows: Iterable[Sequence[object]], *, first: bool = False) -> None:
        """A table with more rows than a sheet holds goes on in "NAME (2)"."""
        if len(heading) > MAX_COLUMNS:
            raise _too_large(f"The sheet {name} would have over {MAX_COLUMNS:,} columns")
        rest = iter(rows)
        sample = list(islice(rest, _ROWS_THAT_SET_WIDTHS))
        widths = [
            min(max(len(str(value)) for value in column) + 2, 60) for column in zip(heading, *sample, strict=True)
        ]
        sheet = self._start(name, heading, widths, 0 if first else None)
        for place, row in enumerate(chain(sample, rest)):
            if place and place % (MAX_ROWS - 1) == 0:
                sheet = self._start(name, heading, widths)
            sheet.append([None if value is None else _cell(sheet, value) for value in row])

    def save(self, file: BinaryIO) -> None:
        self._book.save(file)

    def _start(self, name: str, heading: Sequence[str], widths: Sequence[int], index: int | None = None) -> Any:
        sheet = self._book.create_sheet(self._free_name(name), index)
        sheet.freeze_panes = "A2"
        for place, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(place)].width = width
        cells = [_cell(sheet, text) for text in heading]
        for cell in cells:
            cell.font = _BOLD
        sheet.append(cells)
        return sheet

    def _free_name(self, wanted: str) -> str:
        taken = {name.lower() for name in self._book.sheetnames}
        stem = _NOT_IN_NAMES.sub(" ", wanted)[:_MAX_NAME_LENGTH]
        for ending in chain([""], (f" ({copy})" for copy in count(2))):
            while _length(stem + ending) > _MAX_NAME_LENGTH:
                stem = stem[:-1]
            if (name := stem.strip() + ending).lower() not in taken:
                break
        return name


def _cell(sheet: Any, value: object) -> Cell:
    if isinstance(value, int):
        return WriteOnlyCell(sheet, value)
    if isinstance(value, float) and math.isfinite(value):
        cell = WriteOnlyCell(sheet, repr(float(value)))  # openpyxl would write 16 of the 17 digits
        cell.data_type = "n"
        return cell
    text = _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value))
    if _length(text) > MAX_CELL_LENGTH:  # openpyxl would cut it in silence
        raise _too_large(f"A cell of the sheet {sheet.title} would have over {MAX_CELL_LENGTH:,} characters")
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"  # openpyxl takes "=..." for a formula, and "#N/A" for an error
    if looks_like_formula(text):
        cell.quotePrefix = True  # it then stays text when someone edits the cell
    return cell


def _too_large(cause: str) -> TooLarge:
    return TooLarge(f"{cause}, which is more than xlsx allows. Export CSV instead.", code="too_large_for_xlsx")

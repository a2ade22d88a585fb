"""The sheets of an xlsx workbook, with the values that its formulas last gave."""

import re
import warnings
import zipfile
from datetime import datetime, time, timedelta
from typing import Any

from pmemdash.formats import zip_members
from pmemdash.formats.base import ParseError
from pmemdash.formats.source import Source
from pmemdash.formats.tables.grid import EMPTY, MAX_BYTES, Budget, Cell, Row, Sheet, tidy

_MAX_MEMBERS = 20_000
_LAST_ROW = 1_048_576
_MERGED = re.compile(rb"""<(?:\w{1,9}:)?mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})""")
_NEVER_CALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_LITERAL = re.compile(r'"[^"]*"|\\.')


def read_sheets(source: Source) -> list[Sheet]:
    import openpyxl  # slow to import, and few files need it

    try:
        with zipfile.ZipFile(source.file) as archive, warnings.catch_warnings(action="ignore"):
            members = archive.infolist()
            if len(members) > _MAX_MEMBERS or sum(member.file_size for member in members) > MAX_BYTES:
                raise ParseError(
                    f"the workbook unpacks to over {MAX_BYTES // 10**6} MB or {_MAX_MEMBERS:,} parts. "
                    "Save the results in a workbook of their own"
                )
            if "xl/workbook.bin" in archive.namelist():
                raise ParseError("this is a binary workbook (.xlsb). Save it as .xlsx or CSV")
            for member in members:
                _require_stated_size(archive, member)
            book = openpyxl.load_workbook(source.file, read_only=True, data_only=True, keep_links=False)
            budget = Budget()
            return [_sheet(page, budget, source) for page in book.worksheets]
    except ParseError:
        raise
    except Exception:  # the zip, XML and workbook readers each have many errors for a damaged file
        raise ParseError("the workbook is damaged or cut off. Save it again as .xlsx or CSV") from None


def _require_stated_size(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """openpyxl reads some parts whole, so one that lies about its size would fill the memory."""
    if member.compress_type in zip_members.UNBOUNDED_METHODS:
        raise zipfile.BadZipFile("no spreadsheet packs a workbook with this method")
    for _ in zip_members.content(archive, member):
        pass


def _sheet(page: Any, budget: Budget, source: Source) -> Sheet:
    sheet = Sheet([], tidy(page.title))
    page.reset_dimensions()  # some programs state a wrong size
    for line, cells in enumerate(page.iter_rows(), 1):
        if line > _LAST_ROW:
            raise ParseError(f"the sheet {sheet.name} has more than {_LAST_ROW:,} rows")
        if not cells:  # one stray cell far down makes a million of these
            continue
        row = Row(line, [_cell(cell) for cell in cells], not sheet.rows or sheet.rows[-1].line < line - 1)
        budget.spend(len(cells), rows=(is_filled := bool(row.filled)))
        if is_filled:
            sheet.rows.append(row)
    with page._get_source() as part:  # openpyxl's streaming reader does not give merged ranges
        xml = part.read()
    _fill_merged(sheet, [match.decode() for match in _MERGED.findall(xml)], budget)
    if _NEVER_CALCULATED.search(xml):
        source.warn(
            f"Some formulas of the sheet {sheet.name} have no stored value and count as missing. "
            "If they should have one, open the workbook in a spreadsheet and save it."
        )
    return sheet


def _cell(cell: Any) -> Cell:
    value = cell.value
    if value is None:
        return EMPTY
    if isinstance(value, bool):
        return Cell(str(value).lower())
    if isinstance(value, int | float):
        percent = "%" in _LITERAL.sub("", cell.number_format or "")
        return Cell(f"{value * 100:.15g}%" if percent else f"{value:.15g}", exact=True)
    if isinstance(value, timedelta):
        return Cell(f"{value.total_seconds():.15g} s", exact=True)
    if isinstance(value, datetime | time):
        return Cell(value.isoformat(timespec="seconds").replace("T", " ").removesuffix(" 00:00:00"))
    return Cell(tidy(str(value)))


def _fill_merged(sheet: Sheet, ranges: list[str], budget: Budget) -> None:
    from openpyxl.worksheet.cell_range import CellRange

    positions = {row.line: position for position, row in enumerate(sheet.rows)}
    for merged in map(CellRange, ranges):
        if (position := positions.get(merged.min_row)) is None:
            continue
        copy = sheet.rows[position].at(merged.min_col - 1)._replace(merged=True)
        for row in sheet.rows[position : position + merged.max_row - merged.min_row + 1]:
            if row.line <= merged.max_row:
                budget.spend(merged.max_col)
                row.cells += [EMPTY] * (merged.max_col - len(row.cells))
                start = merged.min_col - (row.line > merged.min_row)
                row.cells[start : merged.max_col] = [copy] * (merged.max_col - start)

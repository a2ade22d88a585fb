"""Text with commas, semicolons, tabs or pipes between its cells."""

import csv
import io
import re

from pmemdash.formats.base import ParseError
from pmemdash.formats.tables.grid import Budget, Cell, Row, Sheet, tidy

DELIMITERS = "\t;|,"
_EMPHASIS = re.compile(r"(\*\*|__|`)(.+)\1")


def split(text: str, delimiter: str) -> Sheet:
    lines = io.StringIO(text).readlines()
    sheet = Sheet([], delimiter=delimiter, open_line=None if text.endswith("\n") else len(lines))
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if delimiter == "|" else csv.QUOTE_MINIMAL,
    )
    budget, gap, end = Budget(), False, 0
    try:
        for record in reader:
            start, end = end + 1, reader.line_num
            budget.spend(len(record), rows=1)
            if end == len(lines) and delimiter != "|" and _ends_in_quote(lines[start - 1 :], delimiter):
                if start < end:
                    raise ParseError("a quotation mark opens here and is never closed", start)
                sheet.open_line, record = start, record[:-1]
            texts = [tidy(cell) for cell in record]
            if delimiter == "|":
                texts = [match[2] if (match := _EMPHASIS.fullmatch(cell)) else cell for cell in texts]
            joined = "".join(texts)
            if not joined:
                gap = True
            elif not (set(joined) <= set("-=+:| ") and len(joined) > 2):
                sheet.rows.append(Row(start, [Cell(cell) for cell in texts], gap))
                gap = False
    except csv.Error:
        raise ParseError("a cell is too long; a quotation mark may be left open", end + 1) from None
    return sheet


def _ends_in_quote(lines: list[str], delimiter: str) -> bool:
    """Whether a further line would be taken into the last cell of this record."""
    return len(list(csv.reader([*lines, "x"], delimiter=delimiter, skipinitialspace=True))) == 1

"""The one writer of CSV.

CSV has no types, so a spreadsheet runs text that looks like a formula. Such text gets one apostrophe in front. So does
text that already has apostrophes before such a start, which is what lets `restore` undo it exactly.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

_FORMULA = re.compile(r"'* *[=+\-@\t\r\n]")
_BLOCK_CHARACTERS = 2**16


def looks_like_formula(text: str) -> bool:
    return _FORMULA.match(text) is not None


def inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and looks_like_formula(value) else value


def restore(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and looks_like_formula(cell) else cell


def csv_blocks(heading: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    text = io.StringIO()
    writer = csv.writer(text)
    for row in chain([heading], rows):
        writer.writerow(map(inert, row))
        if text.tell() >= _BLOCK_CHARACTERS:
            yield text.getvalue()
            text.seek(0)
            text.truncate()
    yield text.getvalue()


def csv_of_records(fields: Sequence[str], records: Iterable[Mapping[str, object]]) -> str:
    return "".join(csv_blocks(fields, (map(record.get, fields) for record in records)))

"""Find the tables of a sheet among titles, notes and empty rows."""

from dataclasses import dataclass, field

from pmemdash.formats.tables.cells import is_missing, read_quantity
from pmemdash.formats.tables.grid import Row, Sheet
from pmemdash.formats.tables.headings import read_heading
from pmemdash.metrics.units import parse_unit


@dataclass(slots=True)
class Table:
    sheet: Sheet
    line: int
    headings: list[str]
    rows: list[Row] = field(default_factory=list)
    titles: dict[int, str] = field(default_factory=dict)  # by a row's line: the last lone text above it


def names_figures(texts: list[str]) -> bool:
    """Whether these headings name a metric or a unit, or are those of the long form."""
    headings = [read_heading(text) for text in texts[:500]]
    if {"metric", "value"} <= {heading.kind for heading in headings}:
        return True
    return any(heading.kind == "figure" or (heading.kind == "open" and heading.unit) for heading in headings)


def find_tables(sheet: Sheet) -> list[Table]:
    """A first table whose headings name no figure is looked for only when there is no other."""
    return _scan(sheet, strict=True) or _scan(sheet, strict=False)


def _scan(sheet: Sheet, *, strict: bool) -> list[Table]:
    rows = sheet.rows
    numeric = [any(read_quantity(cell) for cell in row.cells) for row in rows]
    tables: list[Table] = []
    title, position = "", 0
    while position < len(rows):
        row = rows[position]
        if not numeric[position] and (found := _header(rows, numeric, position)):
            headings, height = found
            distinct = len(set(row.filled)) == len(row.filled)
            is_header = names_figures(headings) or (distinct and (row.after_gap if tables else not strict))
            if is_header and not (tables and _is_long_row(row, tables[-1])):
                tables.append(Table(sheet, row.line, headings))
                position += height
                continue
        is_comment = row.filled[:1] and row.filled[0].startswith(("# ", "//"))
        if len(row.filled) == 1 and not numeric[position]:
            title = row.filled[0]
            if tables and row.line == sheet.open_line and not row.after_gap and title[-1] not in "$#>%.":
                tables[-1].rows.append(row)
        elif tables and (numeric[position] or not is_comment):
            tables[-1].rows.append(row)
            tables[-1].titles[row.line] = title
        position += 1
    return [table for table in tables if table.rows]


def _is_long_row(row: Row, table: Table) -> bool:
    """A row of the long form whose value is missing has a metric's name and no number, as a header does."""
    is_long = any(read_heading(text).kind == "metric" for text in table.headings)
    return is_long and not row.after_gap and not any(read_heading(text).kind == "value" for text in row.filled)


def _header(rows: list[Row], numeric: list[bool], position: int) -> tuple[list[str], int] | None:
    """The headings that begin at a row and how many rows they take, if the row can be a header."""
    top = rows[position]
    if sum(bool(cell.text) for cell in top.cells) < 2 or any(is_missing(text) for text in top.filled):
        return None
    headings, height = [cell.text for cell in top.cells], 1
    for below in range(position + 1, min(position + 3, len(rows))):
        row = rows[below]
        if numeric[below]:
            break
        width = range(max(len(headings), len(row.cells)))
        headings += [""] * (len(width) - len(headings))
        if height == 1 and _is_group_row(top, row):
            group = ""
            for column in width:
                own = "" if row.at(column).merged else row.at(column).text
                group = top.at(column).text or (group if own else "")
                headings[column] = f"{group} {own}".strip()
        elif _is_units_row(row, headings):
            for column in width:
                headings[column] = _with_unit(headings[column], row.at(column).text.strip("()[]"))
        else:
            break
        height += 1
    first = next((at for at in range(position + height, min(position + height + 20, len(rows))) if numeric[at]), None)
    if first is None or sum(map(bool, headings)) < len(rows[first].filled) - 1:
        return None
    following = rows[position + height].filled
    is_title = first > position + height and len(following) >= len(top.filled) and names_figures(following)
    if is_title and not any(read_heading(text).kind == "metric" for text in headings):
        return None
    return headings, height


def _with_unit(text: str, written: str) -> str:
    heading, unit = read_heading(text), parse_unit(written)
    if unit is None or (heading.unit and (heading.unit.base, heading.unit.scale) == (unit.base, unit.scale)):
        return text
    if heading.unit and heading.name != text:  # they disagree, so the numbers stay as they are, under both units
        return f"{text} or {written}".replace("(", "").replace(")", "").replace("[", "").replace("]", "") + " ?"
    return f"{text} ({written})"


def _is_units_row(row: Row, headings: list[str]) -> bool:
    said = [(column, cell.text) for column, cell in enumerate(row.cells) if not (is_missing(cell.text) or cell.merged)]
    units = [column for column, text in said if parse_unit(text.strip("()[]"))]
    fillers = ("unit", "units", "count", "#", "text", "points")
    return (
        bool(units)
        and all(headings[column] for column in units)
        and all(column in units or text.strip("()[]:").lower() in fillers for column, text in said)
    )


def _is_group_row(top: Row, row: Row) -> bool:
    """Whether each text of `top` spans several of the headings in `row`, as Latency does over mean and p99."""
    if row.after_gap or len(row.filled) < 2 or (len(top.filled) == 1 and top.cells[0].text):
        return False
    if any(is_missing(text) for text in row.filled):
        return False
    spanned = [
        column
        for column in range(1, len(row.cells))
        if row.at(column).text and row.at(column - 1).text and top.at(column - 1).text
        if top.at(column).merged or (column < len(top.cells) and not top.at(column).text)
    ]
    aside = any(cell.text and not row.at(column).text for column, cell in enumerate(top.cells))
    return bool(spanned) and (aside or not top.cells[0].text or any(cell.merged for cell in top.cells))

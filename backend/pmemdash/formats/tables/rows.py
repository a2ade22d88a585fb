"""Pick the rows of a table that are trials, and date them."""

from datetime import datetime

import numpy as np

from pmemdash.formats import clocks
from pmemdash.formats.base import Parsed, ParseError
from pmemdash.formats.source import Source
from pmemdash.formats.tables.cells import is_missing, read_quantity
from pmemdash.formats.tables.columns import NOT_TRIALS, is_summary
from pmemdash.formats.tables.grid import Row
from pmemdash.formats.tables.headings import Heading, read_heading
from pmemdash.formats.tables.layout import Table

_SAMPLE_STEP_S = 10
_LONGEST_SAMPLE_STEP_S = 3600


def warn_rows(source: Source, table: Table, rows: list[Row], message: str) -> None:
    if rows:
        more = f" and {len(rows) - 1} more" if len(rows) > 1 else ""
        source.warn(f"{message}: {table.sheet.place(rows[0].line)}{more}.")


def drop_misfits(table: Table, source: Source) -> None:
    """Leave out a cut last row, and rows of text whose cells cannot be matched to the headings."""
    if table.sheet.delimiter is None:
        table.headings += [""] * (max(len(row.cells) for row in table.rows) - len(table.headings))
        return
    needed = [at for at, text in enumerate(table.headings) if text and read_heading(text).kind != "note"]
    least = max(needed, default=0) + 1
    if table.rows[-1].line == table.sheet.open_line and _is_cut(table, least, source):
        table.rows.pop()
        source.warn_cut("row")
    fitting, misfits = [], []
    for row in table.rows:
        if len(row.cells) >= least and not any(cell.text for cell in row.cells[len(table.headings) :]):
            fitting.append(row)
        elif any(read_quantity(cell) for cell in row.cells):
            misfits.append(row)
    table.rows = fitting
    warn_rows(source, table, misfits, "Rows with more or fewer cells than there are headings were left out")


def _is_cut(table: Table, least: int, source: Source) -> bool:
    *others, last = table.rows
    if len(last.cells) < least:
        return True
    end = last.cells[-1].text
    above = [cell.text for row in others if read_quantity(cell := row.at(len(last.cells) - 1))]
    if above and len(end) < min(map(len, above)):
        decimals = {len(text.replace(",", ".").partition(".")[2]) for text in above}
        if len(above) > 2 and len(decimals) == 1 and len(end.replace(",", ".").partition(".")[2]) < decimals.pop():
            return True
        source.warn(f"The file may be cut off: its last line has no end, and its last cell, {end!r}, is short.")
    return False


def drop_summaries(table: Table, columns: dict[int, Heading], source: Source) -> None:
    naming = [at for at, one in columns.items() if one.kind in ("label", "trial", "date")]
    figures = [at for at, one in columns.items() if one.kind == "figure"]
    first = min(columns)

    def summarises(row: Row) -> bool:
        return any(
            is_summary(text, extremes=at == first or columns[at].kind == "trial")
            for at in (*naming, *figures[:1])
            if not (text := row.at(at).text).isdigit()
        )

    summaries = {row.line: row for row in table.rows if summarises(row)}
    if len(summaries) == len(table.rows):
        warn_rows(source, table, table.rows, "Every row is an average or a total, and each counts as one trial")
        return
    unnamed = [row for row in table.rows if naming and not any(row.at(at).text for at in naming)]
    if len(table.rows) > 2 and unnamed == table.rows[-1:]:
        summaries[unnamed[0].line] = unnamed[0]
    table.rows = [row for row in table.rows if row.line not in summaries]
    warn_rows(source, table, [*summaries.values()], "Rows that look like averages or totals were left out")


def fill_down(table: Table, columns: dict[int, Heading], source: Source) -> None:
    """People write a group's name once. That shows as empty cells at the start of a row."""
    filled: dict[int, Row] = {}
    for above, row in zip(table.rows, table.rows[1:], strict=False):
        for at, heading in columns.items():
            if heading.kind != "label" or row.at(at).text not in ("", '"', "〃") or at >= len(row.cells):
                break
            if above.at(at).text:
                row.cells[at], filled[row.line] = above.at(at), row
    warn_rows(source, table, [*filled.values()], "Empty cells at the start of a row took the label above them")


def read_dates(table: Table, columns: dict[int, Heading], source: Source, parsed: Parsed) -> dict[int, datetime]:
    """By a row's line. A date column may have the time of day in a second one."""
    dating = [at for at, one in columns.items() if one.kind == "date"][:2]
    rows = [row for row in table.rows if dating and not is_missing(row.at(dating[0]).text)]
    stamps = clocks.split_stamps([" ".join(row.at(at).text for at in dating).strip() for row in rows])
    known = clocks.readable(stamps)
    unread = [row for row, is_known in zip(rows, known, strict=True) if not is_known]
    warn_rows(source, table, unread, "Rows whose date cannot be read are undated")
    if not known.any():
        return {}
    try:
        wall = clocks.wall_seconds(stamps[known], source, continuous=False)
    except ParseError as error:
        source.warn(f"The table is undated: {error.cause}.")
        return {}
    steps = np.diff(np.unique(wall))
    dense = len(steps) >= 2 and np.median(steps) <= _SAMPLE_STEP_S
    clockwork = len(steps) >= 9 and steps.max() <= min(steps.min() + 2, _LONGEST_SAMPLE_STEP_S)
    if (dense or clockwork) and all(one.kind != "trial" for one in columns.values()):
        raise table.sheet.error(f"by their times, {NOT_TRIALS}, or number the trials in a column Trial", table.line)
    seconds, clock = clocks.to_clock(wall, stamps[known], source, parsed)
    lines = [row.line for row, is_known in zip(rows, known, strict=True) if is_known]
    return {line: clocks.to_datetime(moment, clock) for line, moment in zip(lines, seconds, strict=True)}

"""sar's swapping statistics as text: `S_TIME_FORMAT=ISO sar -W 1`.

It gives series of the pages swapped in and out. sar's other tables are passed over.
"""

import re

import numpy as np

from pmemdash.formats.base import Parsed
from pmemdash.formats.report_tables import Column, Table, to_grids
from pmemdash.formats.source import Parser, Source
from pmemdash.formats.sysstat import Reports, pick
from pmemdash.formats.timed_rows import timed_rows
from pmemdash.metrics.records import Series

_COLUMNS = {"pswpin/s": Column("swap_in"), "pswpout/s": Column("swap_out")}
_HEADING = re.compile(r"\spswpin/s\s+pswpout/s", re.IGNORECASE)


def _recognises(text: str) -> bool:
    return _HEADING.search(text) is not None


def _read(source: Source, parsed: Parsed) -> None:
    reports = Reports(source, parsed)
    _scan(reports)
    whole = reports.whole_reports()
    if not whole.any():
        raise source.nothing_found("sample")

    # With an interval of 0, the only sample is since boot. It has the time of its heading, as mpstat's does.
    since_boot = np.zeros(len(whole), dtype=np.bool_)
    if source.hints.first_report != "interval":
        since_boot[[run.first_report for run in reports.runs if run.first_report < len(whole)]] = True
    kept, axis = reports.choose(whole, since_boot, reports.times(whole))
    _, grids = to_grids(reports.tables(), len(whole))
    series = [Series(metric, axis, pick(grid, kept)[0], {"source": "sar"}) for (metric, _), grid in grids.items()]
    reports.deliver(series, since_boot=bool(since_boot[kept].any()))


def _scan(reports: Reports) -> None:
    table: Table | None = None
    for number, time, cells, may_be_cut in timed_rows(reports):
        if time is None:
            table = None
        elif [cell.lower() for cell in cells] == list(_COLUMNS):
            if not reports.in_report:
                reports.start_report(time)
            table = reports.table("swap", cells, _COLUMNS)
        elif len(cells) > 1 and not any(cell[0].isdigit() for cell in cells[:2]):  # another table, or a restart
            table = None
        elif table is None or not cells:
            continue
        elif may_be_cut and not table.is_whole(" ".join(cells)):
            reports.source.warn_cut("report")
        else:
            if time != reports.stamps[-1] or table.last_report == reports.current:
                reports.start_report(time)
            table.show(reports.current)
            table.add("", " ".join(cells), number)


PARSER = Parser("sar", 1, _recognises, _read)

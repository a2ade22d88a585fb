"""mpstat as text or JSON: `S_TIME_FORMAT=ISO mpstat -P ALL 1`.

It gives series of busy, user, system, I/O wait, steal and idle time, for all CPUs together and for each one.
"""

import re

import numpy as np

from pmemdash.formats import sysstat
from pmemdash.formats.base import Parsed
from pmemdash.formats.documents import mappings
from pmemdash.formats.report_tables import Table
from pmemdash.formats.source import Parser, Source
from pmemdash.formats.sysstat import ALL_CPUS, CPU_COLUMNS, Reports
from pmemdash.formats.timed_rows import timed_rows

_HEADING = re.compile(r"\sCPU\s[^\n%]{0,40}%use?r\s[^\n]{0,200}%idle", re.IGNORECASE)


def _recognises(text: str) -> bool:
    return '"cpu-load"' in text if '"sysstat"' in text else _HEADING.search(text) is not None


def _read(source: Source, parsed: Parsed) -> None:
    reports = Reports(source, parsed)
    is_json = sysstat.is_json(source)
    if is_json:
        _scan_json(reports)
    else:
        _scan_text(reports)
    whole = reports.whole_reports()
    if not whole.any():
        raise source.nothing_found("sample")

    # With no interval, mpstat prints one sample, since boot. In text it has the time of its heading, and so stands
    # in the run's first report, which is otherwise empty. JSON cannot tell it from a run of one interval.
    since_boot = np.zeros(len(whole), dtype=np.bool_)
    if source.hints.first_report != "interval" and (not is_json or len(whole) <= len(reports.runs)):
        since_boot[[run.first_report for run in reports.runs if run.first_report < len(whole)]] = True
    kept, axis = reports.choose(whole, since_boot, reports.times(whole))
    reports.deliver(reports.cpu_series(kept, axis), since_boot=bool(since_boot[kept].any()))


def _cpu_name(text: str) -> str | None:
    return ALL_CPUS if text.lower() in (ALL_CPUS, "-1") else text if text.isdigit() else None


def _scan_json(reports: Reports) -> None:
    for report, line in reports.json_reports():
        for row in mappings(report.get("cpu-load")):
            if name := _cpu_name(str(row.get("cpu"))):
                reports.add_json_row("cpu", name, row, CPU_COLUMNS, line)


def _scan_text(reports: Reports) -> None:
    table: Table | None = None
    for number, time, cells, may_be_cut in timed_rows(reports):
        if time is None:
            table = None
        elif cells and cells[0].upper() in ("CPU", "NODE"):
            table = _open_table(reports, cells, time)
        elif table is None or not cells:
            continue
        elif may_be_cut and not table.is_whole(" ".join(cells[1:][-table.width :])):
            reports.last_is_cut = time == reports.stamps[-1]
            reports.source.warn_cut("report")
        elif name := _cpu_name(cells[0]):
            if time != reports.stamps[-1] or table.last_seen.get(name) == reports.current:
                reports.start_report(time)
            if table.last_report != reports.current:
                table.show(reports.current)
            table.add(name, " ".join(cells[1:][-table.width :]), number)  # -T puts the CPU's place first
        else:
            reports.source.skip(number)
    reports.last_is_cut |= reports.current > 0 and any(
        table.last_report == reports.current and sysstat.lacks_rows(table, reports.current)
        for table in reports.tables()
    )


def _open_table(reports: Reports, headings: list[str], time: str) -> Table | None:
    """The table under a heading, if it is the one of CPU use. -A adds others, of nodes and of interrupts."""
    if not reports.in_report:
        reports.start_report(time)
    if headings[0].upper() != "CPU" or "%idle" not in map(str.lower, headings):
        return None
    first = next(place for place, heading in enumerate(headings) if heading.startswith("%"))
    return reports.table("cpu", headings[first:], CPU_COLUMNS)


PARSER = Parser("mpstat", 1, _recognises, _read)

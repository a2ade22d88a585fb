"""memtier_benchmark's console output."""

from pmemdash.formats.applications.memtier.report import SECTION, TOTAL, Report, Row, operation_of
from pmemdash.formats.applications.runs import MS
from pmemdash.formats.lines import NUMBER, WHOLE, find_field, lines, pattern
from pmemdash.formats.numbers import read_number
from pmemdash.formats.source import Source
from pmemdash.metrics.catalogue import percentile_metric

_SETTINGS = {
    "threads": pattern(rf"^{WHOLE} Threads$"),
    "clients": pattern(rf"^{WHOLE} Connections per thread"),
    "runtime": pattern(rf"^{WHOLE} Seconds$"),
    "requests": pattern(rf"^{WHOLE} Requests per"),
}
_LAUNCH = pattern(r"\[RUN #1\] Preparing")
_PROGRESS = pattern(
    rf"\[RUN #{WHOLE} \d+%, ?{WHOLE} secs\].* {WHOLE} \(avg: ?\d+\) ops/sec(?:.* {NUMBER} \(avg.* msec)?"
)
_HEADING = pattern(r"^Type Ops/sec ")
_COLUMN = pattern(r"(?:(?:Avg\.|p[\d.]+) )?Latency|\S+")
_PERCENTILE = pattern(rf"p{NUMBER} Latency")
_WHOLE_ROW = pattern(r"(?:\.\d\d|---|nan|inf)$")
_FAILURE = pattern(
    r"handle error response: .*|error: authentication failed.*|Connection error: .*|connection dropped"
    r"|Interrupted by user"
)


def read_reports(source: Source) -> list[Report]:
    reports = [Report()]
    rows: dict[str, Row] | None = None
    columns: list[str] = []
    for number, line in lines(source):
        report = reports[-1]
        if match := _PROGRESS.search(line):
            if report.sections:
                reports.append(report := Report())
            second = float(match[2])
            if match[1] != "1":
                report.details["run_count"] = match[1]
            elif second and not report.timeline.is_past(second):
                mean = float(match[4] or 0) * MS or None
                report.timeline.add(second, {"throughput": float(match[3]), "latency_mean": mean})
        elif _LAUNCH.search(line):
            reports.append(Report())
        elif match := _FAILURE.search(line):
            if report.sections:
                reports.append(report := Report())
            report.failure = report.failure or match[0]
        elif found := find_field(line, _SETTINGS):
            if report.sections:
                reports.append(report := Report())
            (report.case if found[0] in ("threads", "clients") else report.details)[found[0]] = found[1]
        elif SECTION.search(line):
            if report.rows:
                reports.append(report := Report())
            rows, columns = report.open_section(line), []
        elif _HEADING.search(line):
            if rows is None:  # a table that was pasted without its title
                if report.rows:
                    reports.append(report := Report())
                rows = report.open_section("ALL STATS")
            columns = [name.lower() for name in _COLUMN.findall(line)]
        elif rows is not None and columns and line[0].isalpha():
            cells = line.split()
            row = _row(dict(zip(columns, cells, strict=True))) if len(cells) == len(columns) else None
            if row and _WHOLE_ROW.search(line):
                rows[operation_of(cells[0])] = row
            elif cells[0].lower().endswith("s"):
                source.skip(number)
            if operation_of(cells[0]) == TOTAL:
                rows = None
    return [report for report in reports if report.sections or report.timeline.seconds or report.failure]


def _row(cells: dict[str, str]) -> Row | None:
    values = {name: value for name, cell in cells.items() if (value := read_number(cell)) is not None}
    if "ops/sec" not in values:
        return None
    latencies = {}
    for name, value in values.items():
        if match := _PERCENTILE.fullmatch(name):
            latencies[percentile_metric(float(match[1]))] = value
        elif name in ("latency", "avg. latency"):
            latencies["latency_mean"] = value
    return Row(values["ops/sec"], values.get("misses/sec"), values.get("kb/sec"), latencies, 0.001)

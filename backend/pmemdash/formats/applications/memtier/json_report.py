"""memtier_benchmark's JSON."""

import re

from pmemdash.formats import documents
from pmemdash.formats.applications.memtier import histogram
from pmemdash.formats.applications.memtier.report import TOTAL, Report, Row, operation_of, spell_share
from pmemdash.formats.applications.runs import MS
from pmemdash.formats.base import ParseError
from pmemdash.formats.clocks import is_epoch
from pmemdash.formats.documents import Broken, Document, Json, mapping, number
from pmemdash.formats.lines import NUMBER, WHOLE, pattern
from pmemdash.formats.source import Source
from pmemdash.metrics.catalogue import percentile_metric
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Window

_KEY = "run information"
_OPENER = re.compile(r'\{\s*"configuration"')
_NOT_A_NUMBER = re.compile(r'(?<=":)[ \t]*-?(?:nan|inf)\b')
_PERCENTILE = pattern(rf"p{NUMBER}")
_RATIO = pattern(rf"{WHOLE}:{WHOLE}")
_OPTIONS = {
    "protocol": "protocol",
    "pipeline": "pipeline",
    "data_size": "value_size",
    "key_pattern": "key_pattern",
    "key_maximum": "key_maximum",
}
_RARE_OPTIONS = ("data_size_range", "data_size_list", "multi_key_get", "rate_limit", "wait-ratio", "tls")
_UNSET = ("", "0", "0:0", "false", "(null)", "None")
_SHORTEST_LAST_S = 0.5


def read_reports(source: Source) -> list[Report]:
    reports = []
    for item in documents.scan(source.chunks(), rescue=_OPENER, repair=lambda text: _NOT_A_NUMBER.sub("null", text)):
        if isinstance(item, Document):
            reports += [_report(found) for found in documents.find(item.value, _KEY)]
        elif isinstance(item, Broken) and (f'"{_KEY}"' in item.text or _OPENER.match(item.text)):
            if whole := _salvage(item.text):
                reports.append(_report(whole))
                source.warn(f"The JSON is cut off or damaged on line {item.line}. The figures before that were read.")
            elif item.cut or reports:
                source.warn_cut("report")
            else:
                raise ParseError(f"the JSON is damaged: {item.cause}", item.line)
    return reports


def _salvage(text: str) -> Json | None:
    """A broken report up to the end of its totals, after which only distributions follow."""
    section = re.search(r'"(?:ALL STATS|AGGREGATED[^"]*)"\s*:\s*', text)
    rows = section and documents.close_after(text[section.end() :], re.compile(r'"Totals"\s*:\s*'))
    opening = documents.close_after(text, re.compile(rf'"{_KEY}"\s*:\s*'))
    return opening | {section[0].split('"')[1]: rows} if section and rows and opening else None


def _report(document: Json) -> Report:
    options, information = mapping(document.get("configuration")), mapping(document.get(_KEY))
    report = Report(_labels(information, {"Threads": "threads", "Connections per thread": "clients"}))
    report.case |= _labels(options, _OPTIONS)
    rare = _labels(options, {name: name.replace("-", "_") for name in _RARE_OPTIONS})
    report.case |= {name: value for name, value in rare.items() if value not in _UNSET}
    if report.case.keys() & {"data_size_range", "data_size_list"}:
        report.case.pop("value_size", None)
    ratio = _RATIO.fullmatch(str(options.get("ratio")))
    if ratio and (both := int(ratio[1]) + int(ratio[2])):
        report.case["set_share"] = spell_share(int(ratio[1]), both)
    report.details = _labels(information, {"Seconds": "runtime", "Requests per client": "requests"})
    report.details |= _labels(options, {"version": "version"})

    for heading, section in document.items():
        if (rows := report.open_section(heading)) is not None:
            rows |= {operation_of(name): row for name, value in mapping(section).items() if (row := _row(value))}
            if str(mapping(mapping(section).get("Runtime")).get("Interrupted")).lower() == "true":
                report.failure = "the run was interrupted"
            if errors := number(mapping(mapping(section).get("Totals")).get("Connection Errors")):
                report.failure = f"{errors:g} connection errors"
    if TOTAL in report.sections.get("all", {}):
        _add_times(report, mapping(document.get("ALL STATS")))
    return report


def _labels(values: Json, names: dict[str, str]) -> Labels:
    return {label: str(values[key]) for key, label in names.items() if isinstance(values.get(key), int | str)}


def _row(value: object) -> Row | None:
    row = mapping(value)
    if (rate := number(row.get("Ops/sec"))) is None:
        return None
    percentiles = mapping(row.get("Percentile Latencies"))
    encoded = mapping(percentiles.get("Histogram log format")).get("Compressed Histogram")
    return Row(
        rate,
        number(row.get("Misses/sec")),
        number(row.get("KB/sec")),
        _latencies_ms(row | percentiles),
        0.001 if "Average Latency" in row else 0.01,
        histogram.decode(encoded) if isinstance(encoded, str) else None,
    )


def _latencies_ms(row: Json) -> dict[str, float]:
    found = {"latency_mean": row.get("Average Latency", row.get("Latency")), "latency_max": row.get("Max Latency")}
    for name, value in row.items():
        if match := _PERCENTILE.fullmatch(name):
            found[percentile_metric(float(match[1]))] = value
    return {metric: value for metric, cell in found.items() if (value := number(cell)) is not None}


def _add_times(report: Report, section: Json) -> None:
    runtime = mapping(section.get("Runtime"))
    start, end = ((number(runtime.get(key)) or 0) * MS for key in ("Start time", "Finish time"))
    if is_epoch(start) and is_epoch(end) and end > start:
        report.window = Window(start, end)
    if length := (number(runtime.get("Total duration")) or 0) * MS:
        report.details["runtime"] = f"{length:.10g}"
    points = mapping(mapping(section.get("Totals")).get("Time-Serie"))
    seconds = sorted((second, key) for key in points if (second := number(key)) is not None)
    for second, key in seconds:
        point = mapping(points[key])
        span = min(length - second, 1.0) if key == seconds[-1][1] else 1.0
        if span >= _SHORTEST_LAST_S and (count := number(point.get("Count"))) is not None:
            latencies = {metric: value * MS for metric, value in _latencies_ms(point).items() if count and value > 0}
            report.timeline.add(second + span, {"throughput": count / span} | latencies)

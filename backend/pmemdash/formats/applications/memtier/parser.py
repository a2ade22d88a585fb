"""memtier_benchmark, as text or as JSON."""

import numpy as np

from pmemdash.formats.applications.memtier import json_report, text
from pmemdash.formats.applications.memtier.report import TOOL, to_result
from pmemdash.formats.applications.runs import series_labels
from pmemdash.formats.base import Parsed
from pmemdash.formats.clocks import to_datetime
from pmemdash.formats.lines import signature
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.records import TimeAxis

_JSON = signature(r'"run information\\?"\s*:', r'"unix socket\\?"\s*:')
_TEXT = signature(r"type\s+ops/sec\s+(?:hits/sec|latency|avg)", r"\[run #\d+[\] ]")


def _read(source: Source, parsed: Parsed) -> None:
    # Where a file has both forms they tell of the same runs, and the JSON says more.
    has_json = any(_JSON(chunk) for _, chunk in source.chunks())
    reports = (json_report.read_reports(source) if has_json else []) or text.read_reports(source)
    if not reports:
        raise source.nothing_found("memtier_benchmark report")
    for place, report in enumerate(reports):
        parsed.results.append(to_result(report, place, source))
        axis = None
        if report.window:
            parsed.measured_at = parsed.measured_at or to_datetime(report.window.start, "utc")
            axis = TimeAxis(np.array(report.timeline.seconds) + report.window.start, "utc", report.window.start)
        if "run_count" not in report.details:
            parsed.series += report.timeline.series(series_labels(TOOL, place, len(reports)), axis)


PARSER = Parser(TOOL, 2, lambda chunk: _JSON(chunk) or _TEXT(chunk), _read)

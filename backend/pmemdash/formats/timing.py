"""Puts a result that has no time of day on the UTC clock, by when its command started and ended."""

from pmemdash.formats.base import Parsed, Result
from pmemdash.formats.clocks import to_datetime
from pmemdash.metrics.records import Finding, TimeAxis, Window

_SHARED = Finding(
    "window_shared",
    "info",
    "One command gave several results and no time for each, so the collectors' means are of the whole command.",
)


def put_on_clock(parsed: Parsed, command: Window) -> None:
    untimed = [result for result in parsed.results if result.window is None]
    if not untimed:
        return
    if len(parsed.results) > 1:
        for result in untimed:
            result.window = command
            result.findings.append(_SHARED)
    else:
        untimed[0].window = window = _measured_part(untimed[0], command)
        elapsed = {series.axis for series in parsed.series if series.axis.clock == "elapsed"}
        moved = {
            axis: TimeAxis(axis.seconds + window.start, "utc", (axis.start or 0) + window.start) for axis in elapsed
        }
        for series in parsed.series:
            series.axis = moved.get(series.axis, series.axis)
    parsed.measured_at = parsed.measured_at or to_datetime(command.start, "utc")


def _measured_part(result: Result, command: Window) -> Window:
    """A tool may take long to connect and warm up, and little time to report. So its runtime counts from the end."""
    try:
        runtime_s = float(result.details["runtime"])
    except (KeyError, ValueError):
        return command
    return Window(command.end - runtime_s, command.end) if 0 < runtime_s < command.end - command.start else command

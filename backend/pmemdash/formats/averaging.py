"""The means that a collector's file or a log adds to a trial, and what must be said about them."""

from collections.abc import Sequence

from pmemdash.formats.alignment import Alignment, RunFile, align
from pmemdash.metrics.records import Finding, Measurement, Series, Window
from pmemdash.metrics.summary import summarise

_ENOUGH_COVERAGE = 0.8
_EDGE_S = 2.0  # truncated stamps and a last, unfinished interval can each cost a second


def average(
    file: RunFile, window: Window | None, run: Sequence[RunFile], *, entered: bool, rates: Sequence[Series] = ()
) -> tuple[list[Measurement], list[Finding]]:
    """A file's means over a trial's window. `entered` says that a person set the window.

    `rates` are IOPS series from other files, by which the file's latencies are weighted.
    """
    series = file.parsed.series
    if not series:
        return [], []

    def means(over: Window | None) -> list[Measurement]:
        return [one for one in summarise([*series, *rates], over) if not rates or one.metric != "iops"]

    if window is None:
        return means(None), []
    alignment = align(file, window, run)
    if alignment is None:
        message = (
            f"{file.name} was averaged from start to end, with any warm-up and idle time, because "
            f"{_obstacle(file, window)}."
        )
        return means(None), [Finding("clock_not_aligned", "warning", message)]
    if alignment.shared_s < -_EDGE_S:
        if entered:
            message = f"{file.name} has no sample in the window that was set, so it adds no figures. Move the window."
            return [], [Finding("window_empty", "warning", message)]
        message = (
            f"{file.name} was averaged from start to end, because it was not recorded during the benchmark: "
            f"they are {_duration(-alignment.shared_s)} apart. Check that it belongs to this run, and its clock."
        )
        return means(None), [Finding("no_overlap", "warning", message)]
    measurements = means(alignment.window)
    return measurements, _remarks(file, alignment, bool(measurements))


def _obstacle(file: RunFile, window: Window) -> str:
    clock = file.parsed.series[0].axis.clock
    if clock == "sample":
        return "it records no times. Give the hint interval, and a window in seconds from its start"
    if clock == "elapsed":
        return "it records no time of day. Set a window in seconds from its start"
    if "local" in (clock, window.clock):
        return "only one of the file and the window has a time zone. Give the hint zone"
    return "the window is not in seconds. Set one that is"


def _remarks(file: RunFile, alignment: Alignment, found: bool) -> list[Finding]:
    length = alignment.window.end - alignment.window.start
    if not found:
        message = (
            f"{file.name} has no sample that lies mostly within the {_duration(length)} measured, so it adds no "
            "figures. Run for longer, or sample more often."
        )
        return [Finding("window_empty", "info" if length < _EDGE_S else "warning", message)]
    findings = []
    if alignment.zone_from is not None:
        message = (
            f"{file.name} was lined up with the measurement window by the time zone of {alignment.zone_from.name}. "
            "If they come from machines in different zones, give the hint zone."
        )
        findings.append(Finding("zone_borrowed", "info", message))
    if alignment.shared_s + _EDGE_S < length * _ENOUGH_COVERAGE:
        message = (
            f"{file.name} covers only {_duration(alignment.shared_s)} of the {_duration(length)} measured, and its "
            "means are of that part. Keep the collector running throughout."
        )
        findings.append(Finding("window_partly_covered", "warning", message))
    return findings


def _duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.3g} s"

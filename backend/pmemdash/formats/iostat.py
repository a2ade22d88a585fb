"""iostat of any sysstat version, as text or JSON: `S_TIME_FORMAT=ISO iostat -xt 1`.

It gives series of IOPS, bandwidth, latency, request size, queue length and busy time for each device, and of CPU use.
"""

import re

import numpy as np

from pmemdash.formats import sysstat
from pmemdash.formats.base import Parsed
from pmemdash.formats.documents import mapping, mappings
from pmemdash.formats.iostat_columns import DEVICE_COLUMNS, MERGES
from pmemdash.formats.iostat_text import TextScanner
from pmemdash.formats.report_tables import Grid, to_grids
from pmemdash.formats.source import Parser, Source
from pmemdash.formats.sysstat import ALL_CPUS, CPU_COLUMNS, Mask, Reports
from pmemdash.metrics import devices
from pmemdash.metrics.records import Floats, Series, TimeAxis

_Grids = dict[tuple[str, str | None], Grid]

_HEADING = re.compile(
    r"^[ \t]*(?:avg-cpu:\s+%user|device:?[ \t][^\n]{0,300}?(?:tps|[rw]/s)\b|(?:tps|r/s)[ \t][^\n]{0,300}?\sdevice\b)",
    re.IGNORECASE | re.MULTILINE,
)
# A device that is not listed did no I/O: -z leaves it out, or it was not attached.
_ZERO_WHEN_ABSENT = ("iops", "bandwidth", "queue_length", "device_busy")
_PER_OPERATION = ("latency_mean", "request_size")
_COINCIDENCE = 0.011  # the highest chance that is accepted of taking a report since boot for an interval
_LONGEST_NAME = 255


def _recognises(text: str) -> bool:
    if '"sysstat"' in text:
        return '"disk_device"' in text or '"avg-cpu"' in text
    return _HEADING.search(text) is not None


def _read(source: Source, parsed: Parsed) -> None:
    reports = Reports(source, parsed)
    is_json = sysstat.is_json(source)
    groups = _scan_json(reports) if is_json else _scan_text(reports)
    whole = reports.whole_reports()
    if not whole.any():
        raise source.nothing_found("report")
    names, grids = to_grids(reports.tables("device"), len(whole), _ZERO_WHEN_ABSENT)
    if is_json:
        _correct_sectors(grids, source)
    if any(table.has_suffixes for table in reports.tables()):
        source.warn("Sizes with a k, M or G are rounded, by up to 5%. Run iostat without -h and --human.")

    times = reports.times(whole)
    since_boot = _since_boot(reports, whole, grids, times)
    kept, axis = reports.choose(whole, since_boot, times)
    series = _device_series(names, groups, grids, kept, axis, source) + reports.cpu_series(kept, axis)
    reports.deliver(series, since_boot=bool(since_boot[kept].any()))


def _scan_text(reports: Reports) -> set[str]:
    scanner = TextScanner(reports)
    scanner.scan()
    return scanner.groups


def _scan_json(reports: Reports) -> set[str]:
    groups = set()
    for report, line in reports.json_reports():
        reports.add_json_row("cpu", ALL_CPUS, mapping(report.get("avg-cpu")), CPU_COLUMNS, line)
        if report.get("disk") == []:  # with -z, when all are idle
            for table in reports.tables("device"):
                table.show(reports.current)
        for row in mappings(report.get("disk")):
            if isinstance(name := row.get("disk_device"), str) and 0 < len(name.strip()) <= _LONGEST_NAME:
                reports.add_json_row("device", name.strip(), row, DEVICE_COLUMNS, line)
                if name.startswith(" "):
                    groups.add(name.strip())
    return groups


def _correct_sectors(grids: _Grids, source: Source) -> None:
    """sysstat 12.1.2 to 12.2.0 writes sectors under the kB and MB keys of its JSON. The request sizes are right."""
    stated = implied = 0.0
    for direction in ("read", "write"):
        keys = [(metric, direction) for metric in ("bandwidth", "iops", "request_size")]
        if all(key in grids for key in keys):
            bandwidth, iops, size = (grids[key].values for key in keys)
            busy = (iops >= 1) & (size > 0) & (bandwidth > 0)
            stated, implied = stated + bandwidth[busy].sum(), implied + (iops * size)[busy].sum()
    for factor in (2, 2048):
        if implied and abs(stated / implied / factor - 1) < 0.03:
            for (metric, _), grid in grids.items():
                if metric == "bandwidth":
                    grid.values /= factor
                    grid.step /= factor
            source.warn("This version of iostat writes sectors in place of kB or MB. They were converted; update it.")


def _since_boot(reports: Reports, whole: Mask, grids: _Grids, times: TimeAxis | None) -> Mask:
    """The reports that cover the time since boot: each run's first, unless -y was used, which no file records."""
    source = reports.source
    since_boot = np.zeros(len(whole), dtype=np.bool_)
    steps = np.diff(times.seconds[whole]) if times else np.empty(0)
    steps = steps[steps > 0]
    interval = float(np.median(steps)) if len(steps) else source.hints.interval or 1.0
    several = whole.sum() > len(reports.runs)
    for run in reports.runs:
        if run.first_report == len(whole):
            continue
        if source.hints.first_report:
            since_boot[run.first_report] = source.hints.first_report == "since-boot"
        elif several and _counts_are_whole(grids, run.first_report, interval):
            continue
        elif run.has_banner:
            since_boot[run.first_report] = True
        elif several:
            source.warn(
                "The file has no banner, so its first report was counted as an ordinary interval. If it is the one "
                "since boot, give the hint first_report=since-boot; if not, first_report=interval."
            )
    reports.parsed.facts["first_report"] = "since-boot" if since_boot[0] else "interval"
    return since_boot


def _counts_are_whole(grids: _Grids, report: int, interval: float) -> bool:
    """Rates times the interval are counts of requests. An average since boot gives whole ones only by chance."""
    counted = [grid for (metric, _), grid in grids.items() if metric in ("iops", MERGES)]
    if not counted:
        return False
    rounding = max(grid.step for grid in counted) * interval
    rates = np.concatenate([grid.values[:, report] for grid in counted])
    counts = np.unique(rates[rates > 0]) * interval
    fit = bool((np.abs(counts - np.round(counts)) <= rounding / 2 + 1e-6).all())
    return fit and min(rounding, 1.0) ** len(counts) <= _COINCIDENCE


def _device_series(
    names: list[str], groups: set[str], grids: _Grids, kept: Mask, axis: TimeAxis, source: Source
) -> list[Series]:
    values = {key: sysstat.pick(grid, kept) for key, grid in grids.items() if key[0] != MERGES}
    steps: dict[tuple[str, str | None], Floats] = {key: np.full(len(names), grids[key].step) for key in values}
    rates = {direction: rows for (metric, direction), rows in values.items() if metric == "iops"}
    for direction, iops in rates.items():
        bandwidth, size = ("bandwidth", direction), ("request_size", direction)
        if bandwidth in values and size not in values:
            values[size] = np.divide(values[bandwidth], iops, out=np.full_like(iops, np.nan), where=iops > 0)
            busy_rate = np.nansum(iops, axis=1) / np.maximum((iops > 0).sum(axis=1), 1)
            steps[size] = steps[bandwidth] / np.maximum(busy_rate, 1e-9)
    if rates and None not in rates:
        rates[None] = np.sum(list(rates.values()), axis=0)
    for (metric, direction), rows in values.items():
        if metric in _PER_OPERATION and direction in rates:
            rows[~(rates[direction] > 0)] = np.nan  # iostat prints 0.00 for the latency of no request

    layers = devices.find_layers(names, groups)
    series = []
    for place, name in enumerate(names):
        if layers[name] == "stacked" and not devices.is_known(name) and None in rates and rates[None][place].any():
            source.warn(
                f"{name} is not the name of a disk, so it was taken to repeat the I/O of others and is left out of "
                "totals. To count it, give it a role."
            )
        for (metric, direction), rows in values.items():
            labels = {"source": "iostat", "device": name} | ({"direction": direction} if direction else {})
            step = float(steps[metric, direction][place]) if metric in (*_PER_OPERATION, "iops", "bandwidth") else None
            series.append(Series(metric, axis, rows[place], labels, resolution=step, layer=layers[name]))
    return series


PARSER = Parser("iostat", 1, _recognises, _read)

"""fio's logs over time: `--write_iops_log=fio --write_bw_log=fio --write_lat_log=fio --log_avg_msec=1000`.

A row is a time in ms, a value, a direction and a block size. Each direction of each job gives one series.
"""

import re
from dataclasses import dataclass
from pathlib import PureWindowsPath

import numpy as np
from numpy.typing import NDArray

from pmemdash.formats import clocks
from pmemdash.formats.base import LOG_SET_FACT, Parsed, ParseError
from pmemdash.formats.numbers import MAX_SAMPLES, convert_rows
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.records import Clock, Floats, Series, TimeAxis

HAS_GAPS = "The log has gaps"
_ROW = re.compile(r"[ \t]*\d{1,19}(?:[ \t]*[,;\t][ \t]*(?:0x[0-9a-f]{1,4}|\d{1,20})){3,7}[ \t]*")
_FIO_ROW = re.compile(r"[ \t]*\d{1,19}(?:[ \t]*[,;\t][ \t]*\d{1,20}){1,2}[ \t]*[,;\t][ \t]*[012][ \t]*[,;\t]")
_NAME = re.compile(
    r"(?P<set>.*)(?<![a-z])(?P<kind>iops|bw|[cs]?lat)(?![a-z])(?:\.(?P<job>\d+))?(?:\.log(?:\.(?P<host>.+))?)?",
    re.IGNORECASE,
)
_COPY_SUFFIX = re.compile(r"(?: ?\(\d+\))?(\.log)?(?:\.(?:txt|csv))?$", re.IGNORECASE)
_METRICS = {
    "iops": "iops",
    "bw": "bandwidth",
    "lat": "latency_mean",
    "clat": "completion_latency_mean",
    "slat": "submission_latency_mean",
}
_DIRECTIONS = ("read", "write", "trim")
_MAX_JOBS = 4096
_TIME, _VALUE, _DIRECTION, _SIZE = range(4)


@dataclass(frozen=True, slots=True)
class _Stream:
    """The rows of one direction of one job."""

    job: int
    direction: str
    rows: Floats


def _recognises(text: str) -> bool:
    lines = [line for line in text[:20_000].split("\n")[:50] if line.strip()]
    rows = sum(1 for line in lines if _ROW.fullmatch(line) and _FIO_ROW.match(line))
    return rows > 0 and rows * 2 >= len(lines)


def _read(source: Source, parsed: Parsed) -> None:
    path = PureWindowsPath(source.name)  # splits at either slash
    named = _NAME.fullmatch(_COPY_SUFFIX.sub(r"\1", path.name[-255:], count=1))
    kind = source.hints.log_kind or (named["kind"].lower() if named else None)
    if kind is None:
        raise ParseError(
            "this looks like a fio log, but only its name, such as job_iops.1.log, could say what it holds. "
            "Give the hint log_kind=iops, bw, lat, clat or slat"
        )
    rows, width = _read_rows(source)
    streams = _split(rows, source)
    axis, columns = _resample(streams, kind, source)
    scale = {"iops": 1.0, "bw": 1024.0}.get(kind) or _latency_scale(width, source)

    labels = {"source": "fio"}
    if named and named["host"]:
        labels["target"] = named["host"]
    appended = any(stream.job for stream in streams)
    for stream, values in zip(streams, columns, strict=True):
        job = str(stream.job + 1) if appended else named and named["job"]
        part = labels | {"direction": stream.direction} | ({"job": job} if job else {})
        parsed.series.append(Series(_METRICS[kind], axis, values * scale, part))
    parsed.facts[LOG_SET_FACT] = (path.parent / (named["set"] if named else path.name)).as_posix()
    clocks.adopt_axis(axis, source, parsed)


def _read_rows(source: Source) -> tuple[Floats, int]:
    """The four columns that matter, and how many the file has."""
    blocks = []
    width = 0
    for first_line, text in source.chunks():
        lines = text.replace(";", ",").split("\n")
        if "," not in text:
            lines = text.replace("\t", ",").split("\n")
        width = width or next((line.count(",") + 1 for line in lines if _ROW.fullmatch(line)), 0)
        if not text.endswith("\n") and text[0].isdigit() and not _fits(lines[0], width):
            source.warn_cut("row")
            continue
        block = None
        if width and text.count(",") == (width - 1) * text.count("\n"):
            block = convert_rows(lines[:-1], min(width, 5), ",", ignore_more=True)
        if block is None or not (block >= 0).all():
            good = []
            for number, line in enumerate(lines, first_line):
                if _fits(line, width):
                    good.append([float(int(cell, 16 if "x" in cell else 10)) for cell in line.split(",")[:5]])
                elif line.lstrip()[:1].isdigit():
                    source.skip(number)
            block = np.array(good)
        if len(block):
            blocks.append(block)
    if not blocks:
        raise source.nothing_found("row")
    rows = np.concatenate(blocks)
    if width > 4 and (rows[:, _DIRECTION] > 2).mean() > 0.5:  # log_window_value=both adds the maximum after the mean
        rows = np.delete(rows, _DIRECTION, axis=1)
    if (rows[:, _DIRECTION] > 2).any():
        raise ParseError("its third column is not a direction (0, 1 or 2), so this is not a log of fio's")
    return rows[:, :4], width


def _fits(line: str, width: int) -> bool:
    return line.count(",") + 1 == width and "\t" not in line.replace(",\t", ",") and _ROW.fullmatch(line) is not None


def _split(rows: Floats, source: Source) -> list[_Stream]:
    """With per_job_logs=0, jobs follow each other in one file, and the time starts over for each."""
    directions = {name: np.flatnonzero(rows[:, _DIRECTION] == code) for code, name in enumerate(_DIRECTIONS)}
    restarts = np.flatnonzero(np.diff(rows[:, _TIME]) < -_restart_ms(rows)) + 1
    if len(restarts) >= _MAX_JOBS:
        raise ParseError("its times are in no order, so this is not a log of fio's")
    if len(restarts):
        source.warn(
            f"The time starts over within the log, so it was read as {len(restarts) + 1} jobs that ran together. "
            "If they are separate runs appended to one file, split it."
        )
    return [
        _Stream(job, name, rows[places])
        for name, all_places in directions.items()
        for job, places in enumerate(np.split(all_places, np.searchsorted(all_places, restarts)))
        if len(places)
    ]


def _restart_ms(rows: Floats) -> float:
    """Directions are written out of order by a few milliseconds at most."""
    return max(5.0, float(np.ptp(rows[:, _TIME])) / len(rows) / 2)


def _resample(streams: list[_Stream], kind: str, source: Source) -> tuple[TimeAxis, list[Floats]]:
    """Put all streams on one axis. A log of single requests is reduced to one sample a second."""
    times = np.concatenate([stream.rows[:, _TIME] for stream in streams])
    first, last = float(times.min()), float(times.max())
    clock: Clock = "utc" if clocks.is_epoch(first / 1000) and clocks.is_epoch(last / 1000) else "elapsed"
    steps = np.concatenate([np.diff(stream.rows[:, _TIME]) for stream in streams])
    step = float(np.median(steps)) if len(steps) else 0.0
    # Averaged rows have no block size, except in the rate logs of fio 2, which are half a second apart.
    single_requests = all(stream.rows[:, _SIZE].all() for stream in streams) and (
        kind not in ("iops", "bw") or step < 200 or all((stream.rows[:, _VALUE] == 1).all() for stream in streams)
    )
    if single_requests:
        origin = first if clock == "utc" else 0.0
        count = max(1, int((last - origin) // 1000))
        _check_size(count, streams)
        length = 1000.0 if last - origin >= 1000 else max(last - origin, 1.0)
        columns = [_per_second(stream.rows, kind, origin, count, length) for stream in streams]
        return TimeAxis((origin + np.arange(1, count + 1) * length) / 1000, clock, origin / 1000), columns

    if len(steps) and (steps > 1.5 * step).any() and len(streams) == 1:
        source.warn(
            f"{HAS_GAPS}, the longest of {steps.max() / 1000:.3g} s. fio writes no row while no request "
            "completes, so a mean of its rows overstates the rate. Use fio's own report for that."
        )
    if len(streams) == 1:
        return TimeAxis(times / 1000, clock), [streams[0].rows[:, _VALUE]]
    _, slots = np.unique(np.round((times - first) / max(step, 1.0)), return_inverse=True)
    ends = np.zeros(slots.max() + 1)
    _check_size(len(ends), streams)
    np.maximum.at(ends, slots, times)
    columns = []
    for stream, own in zip(streams, np.split(slots, np.cumsum([len(one.rows) for one in streams])), strict=False):
        values = _means(own, stream.rows[:, _VALUE], len(ends))
        if kind in ("iops", "bw"):  # fio leaves out a direction that was idle
            running = values[own.min() : own.max()] if any(one.job for one in streams) else values
            running[np.isnan(running)] = 0.0
        columns.append(values)
    return TimeAxis(ends / 1000, clock), columns


def _check_size(count: int, streams: list[_Stream]) -> None:
    if count * len(streams) > min(MAX_SAMPLES, 1_000_000 + 100 * sum(len(stream.rows) for stream in streams)):
        raise ParseError("its rows are spread over too long a time to be one run of fio")


def _means(slots: NDArray[np.intp], values: Floats, count: int) -> Floats:
    rows = np.bincount(slots, minlength=count)[:count]
    sums = np.bincount(slots, values, minlength=count)[:count]
    means = np.full(count, np.nan)
    np.divide(sums, rows, out=means, where=rows > 0)
    return means


def _per_second(rows: Floats, kind: str, origin: float, count: int, length_ms: float) -> Floats:
    """The last, unfinished second is left out, unless it is the only one."""
    slots = ((rows[:, _TIME] - origin) // 1000).astype(np.intp)
    if kind not in ("iops", "bw"):
        return _means(slots, rows[:, _VALUE], count)
    amounts = np.ones(len(rows)) if kind == "iops" else rows[:, _SIZE] / 1024
    return np.bincount(slots, amounts * (1000 / length_ms), minlength=count)[:count].astype(np.float64)


def _latency_scale(width: int, source: Source) -> float:
    """fio 2.99 moved from microseconds to nanoseconds. The column of I/O priority came later still."""
    if source.hints.latency_unit is None and width == 4:
        source.warn(
            "Latencies were read as nanoseconds, as fio 3 writes them. fio 2 wrote microseconds, and the log does "
            "not say which. Give the hint latency_unit=ns or latency_unit=us."
        )
    return 1e-6 if source.hints.latency_unit == "us" else 1e-9


PARSER = Parser("fio-log", 1, _recognises, _read)

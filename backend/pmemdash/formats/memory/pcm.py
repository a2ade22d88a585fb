"""pcm-memory as CSV or screen output: `pcm-memory 1 -pmm -csv=pcm.csv`.

It gives series of memory bandwidth and, in Memory Mode, of how often the DRAM cache misses.
"""

from collections.abc import Iterator

import numpy as np

from pmemdash.formats import clocks
from pmemdash.formats.base import Parsed
from pmemdash.formats.lines import signature
from pmemdash.formats.memory import pcm_misses
from pmemdash.formats.memory.pcm_samples import CSV_HEADING, SCREEN, Column, read_csv, read_screen
from pmemdash.formats.memory.text import MEGA
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.records import Finding, Floats, Layer, Series, TimeAxis

_METRICS = {"all": "memory_bandwidth", "dram": "dram_bandwidth", "pmem": "pmem_bandwidth", "hbm": "hbm_bandwidth"}
_STEP = 0.01  # of a printed MB/s
_has_rates = signature(r"\(mb/s\)")  # asked first, since a search that ignores case is fifty times slower


def _recognises(text: str) -> bool:
    return _has_rates(text) and bool(CSV_HEADING.search(text) or SCREEN.search(text))


def _read(source: Source, parsed: Parsed) -> None:
    first = next((text for _, text in source.chunks() if _recognises(text)), "")
    samples = read_csv(source) if CSV_HEADING.search(first) else read_screen(source)
    columns = {column: values for column, values in samples.columns().items() if np.isfinite(values).any()}
    stamps = clocks.split_stamps([stamp if clocks.TIME.search(stamp, 8) else "" for stamp in samples.stamps])
    timed = clocks.readable(stamps)
    if timed.any():
        if not timed.all():
            source.warn(f"Rows whose time cannot be read were left out: {(~timed).sum()} of {len(timed)}.")
            stamps, columns = stamps[timed], {column: values[timed] for column, values in columns.items()}
        axis = TimeAxis(*clocks.to_clock(clocks.wall_seconds(stamps, source), stamps, source, parsed))
    else:
        if any(samples.stamps):
            source.warn("The dates and times cannot be read, so the samples are only numbered.")
        axis = clocks.untimed_axis(samples.count, source)
    parsed.series = list(_bandwidths(columns, axis))
    if not parsed.series:
        raise source.nothing_found("sample")
    if not any((series.values > 0).any() for series in parsed.series):
        message = "pcm-memory counted no traffic at all, so it could not read the counters. Run it as root on the host."
        parsed.findings.append(Finding("no_counters", "warning", message))
    clocks.adopt_axis(axis, source, parsed)
    pcm_misses.add_miss_rates(columns, axis, source, parsed)


def _bandwidths(columns: dict[Column, Floats], axis: TimeAxis) -> Iterator[Series]:
    traffic = {column: values for column, values in columns.items() if column.direction}
    media = {column.quantity for column in traffic} - {"all"}
    for column, values in list(traffic.items()):
        if column.socket is not None and column.unit is None:
            # pcm's own sum for a socket has PMEM on screen and lacks it in CSV.
            both = column._replace(quantity="all")
            traffic[both] = traffic.get(both, 0.0) + values
        elif column.quantity == "all" and media == {"dram"}:
            traffic.setdefault(column._replace(quantity="dram"), values)
        elif column.quantity == "dram" and column.socket is None and "hbm" in media:
            del traffic[column]  # pcm counts HBM in it

    # The sockets stand for the system only where they add up to its figure.
    sums: dict[Column, Floats] = {}
    for column, values in traffic.items():
        if column.socket is not None and column.unit is None:
            system = column._replace(socket=None)
            sums[system] = sums.get(system, 0.0) + values
    partial = {
        column.quantity
        for column, values in traffic.items()
        if column.socket is None
        and not np.allclose(sums.get(column, np.nan), values, rtol=0.005, atol=5 * _STEP, equal_nan=True)
    }
    for column, values in traffic.items():
        labels = {"source": "pcm", "direction": column.direction}
        layer: Layer
        if column.socket is None:
            labels["device"], layer = "system", "whole" if column.quantity in partial else "total"
        elif column.unit is None:
            labels["device"], layer = f"socket{column.socket}", "slice" if column.quantity in partial else "whole"
        elif (values > 0).any():
            labels["device"], layer = f"socket{column.socket}/channel{column.unit}", "slice"
        else:
            continue
        yield Series(_METRICS[column.quantity], axis, values * MEGA, labels, _STEP * MEGA, layer)


PARSER = Parser("pcm", 1, _recognises, _read)

"""Every parser on a file, and on one of ten times the size."""

import io
import time
from functools import partial

from backend.benchmarks.growing import GROWN, WITH_ONE_RESULT
from backend.benchmarks.rows import at_most, medians, size
from pmemdash.formats.base import Hints
from pmemdash.formats.registry import FORMATS, parse

_LIMIT = 12


def _read(format, content):
    """Gives the count of all that it found."""
    hints = Hints(format=format, numbers=[{"metric": "score", "after": "Score:"}] if format == "numbers" else None)
    parsed = parse(io.BytesIO(content), "fio_iops.1.log" if format == "fio-log" else "file", hints)
    measurements = sum(len(holder.measurements) for holder in (parsed, *parsed.results))
    return measurements + sum(len(series.values) for series in parsed.series) + len(parsed.migrations)


def _times(format, size_bytes, rounds):
    grow = GROWN[format]
    n = max(size_bytes * 10 // (len(grow(20)) - len(grow(10))), 1)
    small, large = (partial(_read, format, grow(count).encode()) for count in (n, 10 * n))
    assert format in WITH_ONE_RESULT or large() > 8 * small() > 0, f"{format} passes over what was added"
    return medians(large, small, rounds=rounds, warm_up=0, clock=time.thread_time)


def parsers(bench):
    size_bytes = bench.sized(150_000, 10_000)
    times = {format: _times(format, size_bytes, bench.sized(5, 1)) for format in FORMATS}
    ranked = sorted(times, key=lambda format: times[format][1] / times[format][0])
    for format in [one for one in ranked if times[one][0] > _LIMIT * times[one][1]] or ranked[:1]:
        large, small = times[format]
        work = f"{len(times)} parsers on {10 * size_bytes / 1e6:g} MB; the steepest: `{format}`"
        yield at_most(_LIMIT, work, large, f"on {size(size_bytes)}", small)

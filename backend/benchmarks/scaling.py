"""Every parser on a file, and on one of ten times the size."""

import io
import time
from functools import partial

from backend.benchmarks.growing import GROWN, WITH_ONE_RESULT
from backend.benchmarks.rows import at_most, size, timed
from pmemdash.formats.base import Hints
from pmemdash.formats.registry import FORMATS, parse
from pmemdash.startup import collect_garbage_less_often

_LIMIT = 12


def _read(format, content):
    """Gives the count of all that it found."""
    hints = Hints(format=format, numbers=[{"metric": "score", "after": "Score:"}] if format == "numbers" else None)
    parsed = parse(io.BytesIO(content), "fio_iops.1.log" if format == "fio-log" else "file", hints)
    measurements = sum(len(holder.measurements) for holder in (parsed, *parsed.results))
    return measurements + sum(len(series.values) for series in parsed.series) + len(parsed.migrations)


def _times(format, size_bytes, rounds, seconds):
    grow = GROWN[format]
    n = max(size_bytes * 10 // (len(grow(20)) - len(grow(10))), 1)
    tenfold = round(10 * n * 10 * len(grow(n)) / len(grow(10 * n)))  # later rows have longer numbers
    small, large = (partial(_read, format, grow(count).encode()) for count in (n, tenfold))
    assert format in WITH_ONE_RESULT or large() > 8 * small() > 0, f"{format} passes over what was added"
    # Both sides last about as long, so that a short disturbance is as likely to strike either.
    sides = large, lambda: [small() for _ in range(10)]
    times = []
    while len(times) < rounds or sum(map(sum, times)) < seconds:
        times.append([timed(side, time.thread_time) for side in sides])
    return min(one for one, _ in times), min(ten for _, ten in times) / 10


def parsers(bench):
    collect_garbage_less_often()  # as in every process that parses
    size_bytes = bench.sized(150_000, 10_000)
    times = {format: _times(format, size_bytes, *bench.sized((4, 4), (1, 0))) for format in FORMATS}
    ranked = sorted(times, key=lambda format: times[format][1] / times[format][0])
    for format in [one for one in ranked if times[one][0] > _LIMIT * times[one][1]] or ranked[:1]:
        large, small = times[format]
        work = f"{len(times)} parsers on {10 * size_bytes / 1e6:g} MB; the steepest: `{format}`"
        yield at_most(_LIMIT, work, large, f"on {size(size_bytes)}", small)

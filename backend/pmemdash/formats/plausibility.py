"""Times and figures that no tool can have measured, whichever reader let them through."""

from collections.abc import Iterator

import numpy as np

from pmemdash.formats.base import Parsed, ParseError
from pmemdash.formats.numbers import LARGEST
from pmemdash.formats.source import Source
from pmemdash.metrics.records import LATEST_S, Measurement


def require_real_times(parsed: Parsed) -> None:
    """One false time would shift every window and mean, so the file is refused."""
    for what, seconds in _times(parsed):
        if seconds is not None and not abs(seconds) < LATEST_S:
            raise ParseError(f"the time of {what}, {seconds:.4g} s, cannot be real. The file is damaged")


def _times(parsed: Parsed) -> Iterator[tuple[str, float | None]]:
    for result in parsed.results:
        if result.window:
            yield from (("a result's start", result.window.start), ("a result's end", result.window.end))
    series, events = list(parsed.series), list(parsed.events)
    for one in parsed.migrations:
        yield from (("a migration", seconds) for seconds in (one.start, one.end, one.first_seen, one.steady_since))
        series += one.progress
        events += one.phases
    for axis in dict.fromkeys(one.axis for one in series):
        yield from (("a sample", axis.start), ("a sample", float(np.abs(axis.seconds).max(initial=0))))
    for event in events:
        yield from ((f"the {event.name}", event.start), (f"the {event.name}", event.end))


def drop_unreal_figures(parsed: Parsed, source: Source) -> None:
    def is_real(metric: str, *values: float) -> bool:
        if not (real := all(abs(value) < LARGEST for value in values)):
            source.warn(f"A value of {metric} is too large to be real, and was left out. The file may be damaged.")
        return real

    def real_ones(measurements: list[Measurement]) -> list[Measurement]:
        return [one for one in measurements if is_real(one.metric, one.value, one.weight or 0)]

    parsed.measurements = real_ones(parsed.measurements)
    for result in parsed.results:
        result.measurements = real_ones(result.measurements)
    for one in parsed.migrations:
        one.figures = {metric: figure for metric, figure in one.figures.items() if is_real(metric, figure.value)}

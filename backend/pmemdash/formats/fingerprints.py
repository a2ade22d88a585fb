"""Tells when two files hold the same result, as a log that grew or a copy with other line ends does."""

import hashlib
from collections.abc import Iterable, Sequence

from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Measurement, Series, Window

_TELLING_VALUES = 3  # two honest trials can agree on one or two rounded figures


def fingerprint(case: Labels, window: Window | None, measurements: Iterable[Measurement]) -> str | None:
    """None when the figures are too few to tell a copy from a repetition."""
    figures = sorted((one.metric, sorted(one.labels.items()), one.value) for one in measurements)
    dated = window is not None and window.clock in ("utc", "local")
    if not dated and len({value for *_, value in figures} - {0}) < _TELLING_VALUES:
        return None
    when = window and (window.start, window.end)
    return hashlib.sha256(repr((sorted(case.items()), when, figures)).encode()).hexdigest()[:32]


def opening_fingerprint(series: Sequence[Series]) -> str | None:
    """Of a recording's first sample, which stays the same while its file grows."""
    axis = series[0].axis
    if not len(axis.seconds):
        return None
    first = float(axis.seconds[0])
    figures = (
        Measurement(one.metric, float(one.values[0]), one.labels) for one in series if (one.values[:1] > 0).any()
    )
    return fingerprint({}, Window(first, first, axis.clock), figures)

"""Tells when two files hold the same result, as a log that grew or a copy with other line ends does."""

import hashlib
from collections.abc import Iterable

from pmemdash.metrics.labels import Labels
from pmemdash.metrics.records import Measurement, Window

_TELLING_VALUES = 3  # two honest trials can agree on one or two rounded figures


def fingerprint(case: Labels, window: Window | None, measurements: Iterable[Measurement]) -> str | None:
    """None when the figures are too few to tell a copy from a repetition."""
    figures = sorted((one.metric, sorted(one.labels.items()), one.value) for one in measurements)
    dated = window is not None and window.clock in ("utc", "local")
    if not dated and len({value for *_, value in figures} - {0}) < _TELLING_VALUES:
        return None
    when = window and (window.start, window.end)
    return hashlib.sha256(repr((sorted(case.items()), when, figures)).encode()).hexdigest()[:32]

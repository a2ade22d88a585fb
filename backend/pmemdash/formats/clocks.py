"""Dates and times as tools print them in any locale, turned into a time axis."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from pmemdash.formats.base import Parsed, ParseError
from pmemdash.formats.source import Source
from pmemdash.formats.zones import find_zone
from pmemdash.metrics.records import LATEST_S, Clock, Floats, TimeAxis
from pmemdash.metrics.windows import span

UTC_OFFSET_FACT = "utc_offset_s"  # how far the machine's wall clock was ahead of UTC
DAY_S = 86400

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}"
_DATE = (
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{{0,6}},? )?(?P<a>\d{{4}}|\d\d?|{_MONTH})(?P<mark>[-/.年년 ]) ?"
    rf"(?P<b>\d\d?|{_MONTH})[-/.月월, ] ?(?P<c>\d{{4}}|\d\d?)[日일.]?"
)
_TIME = (
    r"(?P<hour>\d\d?)[:.时時시] ?(?P<minute>\d\d)(?:[:.分분] ?(?P<second>\d\d)[秒초]?(?:[.,](?P<fraction>\d{1,9}))?)?"
    r"(?: ?(?P<half>[ap])\.? ?m\.?)?"
    r"(?: ?(?:(?P<utc>z|utc|gmt)|(?P<sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?|[a-z]{1,3}[sde]?t\b))?"
)
DATE = re.compile(_DATE, re.IGNORECASE | re.ASCII)
TIME = re.compile(_TIME, re.IGNORECASE | re.ASCII)
STAMP = re.compile(rf"{_DATE}(?:(?:t|,? +){_TIME})?", re.IGNORECASE | re.ASCII)
_MAX_STAMP_LENGTH = 64

# The columns of an array of stamps. Dates stay as written until all of them can say which order they are in.
_A, _B, _C, _ORDER, _TIME_OF_DAY, _OFFSET = range(6)
_ORDERS = ("mdy", "dmy", "ymd")
_ANY_ORDER = len(_ORDERS)


def is_epoch(seconds: float) -> bool:
    """Whether a time counts from 1970, and not from the start of a tool or a machine."""
    return 5e8 < seconds < 1e10


def split_stamps(texts: Sequence[str] | NDArray[np.str_]) -> Floats:
    """The fields of each stamp, as one row each, for `wall_seconds`. A text that is no stamp gives a row of NaN."""
    fields = np.full((len(texts), 6), np.nan)
    if not len(texts):
        return fields
    # Stamps of one shape have their fields in the same places, so each shape is matched only once.
    longest = texts.itemsize // 4 if isinstance(texts, np.ndarray) else max(map(len, texts))
    letters = np.array(texts, dtype=f"U{min(longest, _MAX_STAMP_LENGTH) + 1}")
    codes = letters.view(np.uint32).reshape(len(texts), -1)
    shapes = np.where(codes - ord("0") < 10, ord("0"), codes).astype(np.uint32).view(letters.dtype).ravel()
    order = np.arange(len(texts)) if (shapes == shapes[0]).all() else np.argsort(shapes, kind="stable")
    ordered = shapes[order]
    for rows in np.split(order, np.flatnonzero(ordered[1:] != ordered[:-1]) + 1):
        if match := STAMP.fullmatch(str(shapes[rows[0]])):
            fields[rows] = _fields(match, codes[rows])
    return fields


def _fields(match: re.Match[str], codes: NDArray[np.uint32]) -> Floats:
    def read(group: str) -> Floats:
        text = match[group] or ""
        if not text.isdigit():
            return np.full(len(codes), _MONTHS.index(text[:3].lower()) + 1.0 if text else 0.0)
        start, end = match.span(group)
        return (codes[:, start:end] - float(ord("0"))) @ 10.0 ** np.arange(end - start - 1, -1, -1)

    if not match["a"].isdigit():
        order = _ORDERS.index("mdy")
    elif len(match["a"]) == 4:
        order = _ORDERS.index("ymd")
    elif match["mark"] == "." or not match["b"].isdigit():
        order = _ORDERS.index("dmy")
    else:
        order = _ANY_ORDER
    hour, minute, second = read("hour"), read("minute"), read("second")
    valid = (hour < 24) & (minute < 60) & (second <= 60)
    if match["half"]:
        hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
    time = hour * 3600 + minute * 60 + second + read("fraction") / 10 ** len(match["fraction"] or "")
    offset = (read("zone_hour") * 3600 + read("zone_minute") * 60) * (-1 if match["sign"] == "-" else 1)
    if not (match["sign"] or match["utc"]):
        offset[:] = np.nan
    fields = np.column_stack((read("a"), read("b"), read("c"), np.full(len(codes), order), time, offset))
    fields[~valid] = np.nan
    return fields


def readable(stamps: Floats) -> NDArray[np.bool_]:
    return ~np.isnan(stamps[:, _A])


def wall_seconds(stamps: Floats, source: Source, *, usual_order: str | None = None, continuous: bool = True) -> Floats:
    """Seconds on the wall clock, counted as if it were UTC. `usual_order` is the one that the tool always writes.

    Stamps that are not `continuous` may lie months apart, so their spread says nothing about the order.
    """
    hinted = source.hints.date_order
    open_to_doubt = stamps[:, _ORDER] == _ANY_ORDER
    readings: dict[str, Floats] = {}
    for order in [hinted] if hinted else _ORDERS if open_to_doubt.any() else _ORDERS[:1]:
        if order == "ymd" and readings:
            break  # two-digit years hardly ever come first
        days = _days(stamps, np.where(open_to_doubt, _ORDERS.index(order), stamps[:, _ORDER]))
        if days is not None:
            readings[order] = days * DAY_S + stamps[:, _TIME_OF_DAY]
    if not readings:
        order_given = f"in the order {hinted} of the hint date_order" if hinted else "in any order of day and month"
        raise ParseError(f"its dates do not exist {order_given}")
    # Past midnight, only the right order moves on by one day.
    shortest = min(float(np.ptp(seconds)) for seconds in readings.values()) if continuous else np.inf
    fitting = {order: seconds for order, seconds in readings.items() if np.ptp(seconds) < shortest + DAY_S}
    if usual_order in fitting:
        return fitting[usual_order]
    chosen, *others = fitting.values()
    if others and not np.array_equal(chosen, others[0]):
        source.warn(
            f"The date was read as {_moment(chosen[0]):%d %B %Y}, but it could be {_moment(others[0][0]):%d %B %Y}. "
            "Give the hint date_order=mdy or date_order=dmy."
        )
    return chosen


def _days(stamps: Floats, orders: Floats) -> Floats | None:
    a, b, c = stamps[:, _A], stamps[:, _B], stamps[:, _C]
    month_first, year_first = orders == _ORDERS.index("mdy"), orders == _ORDERS.index("ymd")
    year, month = np.where(year_first, a, c), np.where(month_first, a, b)
    day = np.where(year_first, c, np.where(month_first, b, a))
    year = np.where(year < 70, year + 2000, np.where(year < 100, year + 1900, year))
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    first, following = (start.astype("datetime64[D]").astype(np.int64) for start in (months, months + 1))
    exists = (year >= 1970) & (year < 2200) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    return first + day - 1 if exists.all() else None


def to_clock(
    wall: Floats, stamps: Floats, source: Source, parsed: Parsed, offset_s: float | None = None
) -> tuple[Floats, Clock]:
    """Wall-clock seconds as UTC, by the stamps' own zone, else `offset_s`, else the hint. Failing all, as they are."""
    offsets = stamps[:, _OFFSET]
    if np.isnan(offsets).any():
        if offset_s is not None:
            offsets = np.full(len(wall), offset_s)
        elif source.hints.zone:
            zone = find_zone(source.hints.zone)
            quarters, index = np.unique(wall // 900, return_inverse=True)  # zones change on a quarter of an hour
            shifts = [zone.utcoffset(_moment(quarter * 900).replace(tzinfo=None)) for quarter in quarters]
            offsets = np.array([(shift or timedelta()).total_seconds() for shift in shifts])[index]
        else:
            return wall, "local"
    parsed.facts[UTC_OFFSET_FACT] = f"{offsets[0]:.0f}"
    return wall - offsets, "utc"


def untimed_axis(count: int, source: Source) -> TimeAxis:
    """The axis of samples that carry no time."""
    interval = source.hints.interval
    return TimeAxis(np.arange(1.0, count + 1) * (interval or 1), "elapsed" if interval else "sample", 0.0)


def adopt_axis(axis: TimeAxis, source: Source, parsed: Parsed) -> None:
    """Date the file by its axis, and warn if its clock runs backwards."""
    if axis.clock in ("utc", "local"):
        parsed.measured_at = to_datetime(span(axis).start, axis.clock)
    if (np.diff(axis.seconds) < 0).any():
        source.warn("The time runs backwards within the file, so a window may take in samples of another period.")


def to_datetime(seconds: float, clock: Clock) -> datetime:
    """Naive unless the clock is UTC."""
    return _moment(seconds) if clock == "utc" else _moment(seconds).replace(tzinfo=None)


def _moment(seconds: float) -> datetime:
    if not abs(seconds) < LATEST_S:
        raise ParseError(f"a time of {seconds:.4g} s cannot be real. The file is damaged")
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=float(seconds))

"""The time that a log or a polling script wrote beside a line."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from pmemdash.formats import clocks
from pmemdash.formats.base import Parsed, ParseError
from pmemdash.formats.source import Source
from pmemdash.metrics.records import Clock

_DATE_COMMAND = re.compile(r"\b([A-Z][a-z]{2}) +(\d\d?) (\d\d:\d\d:\d\d(?: [AP]M)?(?: [A-Z]{3,4})?) (\d{4})\b(?![-:])")
_DATED = re.compile(r"(?<![\d.])\d{1,4}[-/.]\d\d?[-/.]\d{2,4}[T ]+\d\d?:\d\d|[A-Z][a-z]{2} \d\d? \d{4} \d\d:\d\d")
_EPOCH = re.compile(r"(?<![\w.])(?:\d{10}(?:\.\d{1,9})?|\d{13})(?![\w.])")
_YEARLESS = re.compile(r"\b([A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d)(\.\d{1,6})?")


class Stamp(NamedTuple):
    seconds: float
    clock: Clock


def dated_stamp(text: str, source: Source) -> Stamp | None:
    """The last date and time in a text. In a forwarded line that is the sender's own."""
    text = _DATE_COMMAND.sub(r"\1 \2 \4 \3", text)
    found = [stamp for at in _DATED.finditer(text) if (stamp := clocks.STAMP.match(text, at.start()))]
    if not found:
        return None
    fields = clocks.split_stamps([found[-1][0]])
    if not clocks.readable(fields).all():
        return None
    try:
        wall = clocks.wall_seconds(fields, source)
    except ParseError:
        return None
    # The zone of a host's log says nothing about the guest's, so it is not kept as a fact.
    seconds, clock = clocks.to_clock(wall, fields, source, Parsed("", 0))
    return Stamp(float(seconds[0]), clock)


def poller_stamp(text: str, source: Source) -> Stamp | None:
    """A date and time, else seconds or milliseconds since 1970."""
    if stamp := dated_stamp(text, source):
        return stamp
    times = [float(one) / (1000 if len(one) == 13 and one.isdigit() else 1) for one in _EPOCH.findall(text)]
    return next((Stamp(seconds, "utc") for seconds in reversed(times) if clocks.is_epoch(seconds)), None)


def yearless_stamp(text: str) -> Stamp | None:
    """Classic syslog time. It tells how far apart lines are, and not when they were written."""
    if (match := _YEARLESS.search(text)) is None:
        return None
    year = 2000 if match[1].startswith("Feb 29") else 2001
    try:
        since = datetime.strptime(f"{year} {match[1]}Z", "%Y %b %d %H:%M:%S%z") - datetime(year, 1, 1, tzinfo=UTC)
    except ValueError:
        return None
    return Stamp(since.total_seconds() + float(match[2] or 0), "elapsed")

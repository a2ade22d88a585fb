"""The log of a Redis or Valkey server: how long each start took to load its data."""

from dataclasses import dataclass, field

from pmemdash.formats.applications.runs import failed, read_times, unfinished
from pmemdash.formats.base import Parsed, ParseError, Result
from pmemdash.formats.clocks import DAY_S, to_datetime
from pmemdash.formats.lines import NUMBER, WHOLE, find_field, lines, pattern, signature
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.records import Event, Finding, Measurement, Window

_TOOL = "redis"
_SIGNATURE = signature(
    "db loaded from (?:disk|append only|base file)", "is starting oo0oo", "server started, redis version"
)
_STAMP = pattern(r"(?:\d:[A-Z]|\d\]) (\d\d? [a-z]{3}(?P<year> \d{4})? (\d\d):(\d\d):(\d\d(?:\.\d{1,6})?)) [-.*#] ")
_STARTING = pattern(r"is starting oO0Oo")
_STARTED = pattern(r"Server (?:started|initialized)")
_READY = pattern(r"ready to accept connections")
_LOADED = pattern(rf"DB loaded from (disk|append only file): {NUMBER} seconds")
_INCREMENT = pattern(rf"DB loaded from incr file .*: {NUMBER} seconds")
_VERSION = pattern(r"(?:Redis|Valkey) version[= ](\d[\w.]*)")
_DETAILS = {
    "base_file_load_s": pattern(rf"DB loaded from base file .*: {NUMBER} seconds"),
    "snapshot_keys": pattern(rf"Done loading RDB, keys loaded: {WHOLE},"),
}
_LOADING = pattern(r"Loading RDB produced|Reading RDB (?:preamble|base file)|DB loaded from")
_FAILURE = pattern(
    r"(?:Fatal error loading|Bad file format reading|Short read or OOM|Wrong RDB checksum|Unrecoverable error reading"
    r"|Unexpected end of file reading|Can't handle RDB format|Wrong signature trying).*"
)
_SHORTENED = pattern(r"loaded anyway because aof-load-truncated")


@dataclass(frozen=True, slots=True)
class _Moment:
    dated: str | None  # old versions give no year
    time_of_day_s: float


@dataclass(slots=True)
class _Start:
    seen: bool = False
    began: _Moment | None = None
    ready: _Moment | None = None
    serving: bool = False
    loading: bool = False
    persistence: str = ""
    load_s: float | None = None
    details: dict[str, str] = field(default_factory=dict)
    failure: str = ""
    shortened: bool = False


def _read(source: Source, parsed: Parsed) -> None:
    starts = [start for start in _split(source) if start.seen or start.loading or start.failure]
    parsed.facts["starts"] = str(len(starts))
    for place, start in enumerate(starts):
        if start.load_s is not None or start.failure or (start.loading and not start.serving):
            parsed.results.append(_result(start, place, source, parsed))
    if not parsed.results:
        raise ParseError("the server loaded no data at any start in this log, so it holds no recovery time")


def _split(source: Source) -> list[_Start]:
    starts = [_Start()]
    for _, line in lines(source):
        start = starts[-1]
        over = start.serving or start.load_s is not None
        if _STARTING.search(line) or (_STARTED.search(line) and (over or start.loading or not start.seen)):
            starts.append(start := _Start(seen=True, began=_moment(line)))
            over = False
        elif match := _LOADED.search(line):
            if over:
                starts.append(start := _Start())
            start.loading, start.load_s = True, float(match[2])
            start.persistence = "rdb" if match[1].lower() == "disk" else "aof"
        elif _READY.search(line) and not start.serving:
            start.serving, start.ready = True, _moment(line)
        if over:  # a replica's sync loads data too, and is no recovery
            continue
        start.loading |= bool(_LOADING.search(line))
        start.shortened |= bool(_SHORTENED.search(line))
        if match := _VERSION.search(line):
            start.details.setdefault("version", match[1])
        elif match := _INCREMENT.search(line):
            total = float(start.details.get("incr_file_load_s", 0)) + float(match[1])
            start.details["incr_file_load_s"] = f"{total:.3f}"
        elif found := find_field(line, _DETAILS):
            start.details[found[0]] = found[1]
        elif match := _FAILURE.search(line):
            start.failure = start.failure or match[0]
    return starts


def _moment(line: str) -> _Moment | None:
    if (match := _STAMP.search(line)) is None:
        return None
    return _Moment(match[1] if match["year"] else None, int(match[3]) * 3600 + int(match[4]) * 60 + float(match[5]))


def _result(start: _Start, place: int, source: Source, parsed: Parsed) -> Result:
    result = Result(str(place), {"workload": "redis-recovery"}, [], start.details)
    if start.load_s is None:
        result.findings.append(failed("Redis", start.failure) if start.failure else unfinished("Redis", source))
        return result
    result.case["persistence"] = start.persistence
    result.measurements.append(
        Measurement("recovery_time", start.load_s, {"source": _TOOL}, approximate=start.load_s <= 0.002)
    )
    if start.shortened:
        message = "The append-only file ended in the middle of a command, and Redis dropped that end."
        result.findings.append(Finding("log_truncated", "warning", message))
    if start.began and start.ready:
        startup_s = round((start.ready.time_of_day_s - start.began.time_of_day_s) % DAY_S, 6)
        if startup_s < start.load_s + DAY_S / 2:  # else the clock was set back
            result.measurements.append(Measurement("startup_time", startup_s, {"source": _TOOL}))
        if times := read_times([start.began.dated or "", start.ready.dated or ""], source, parsed):
            (began, ready), clock = times[0].tolist(), times[1]
            parsed.measured_at = parsed.measured_at or to_datetime(began, clock)
            if ready > began:
                result.window = Window(began, ready, clock)
                parsed.events.append(Event("recovery", began, ready, clock))
    return result


PARSER = Parser("redis-log", 1, _SIGNATURE, _read)

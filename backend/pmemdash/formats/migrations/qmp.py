"""QEMU's replies to `query-migrate` and its MIGRATION events: raw, or inside a script's own JSON."""

import re
from collections.abc import Iterator

from pmemdash.formats import documents
from pmemdash.formats.base import Parsed, ParseError
from pmemdash.formats.documents import Json, mapping, number
from pmemdash.formats.lines import signature
from pmemdash.formats.migrations.answers import Answer, gather, plain
from pmemdash.formats.migrations.stamps import Stamp, poller_stamp
from pmemdash.formats.source import Parser, Source
from pmemdash.metrics.migration_journal import Poll
from pmemdash.metrics.migrations import Outcome, Sourced

_ENDED: dict[str, Outcome] = {"completed": "completed", "failed": "failed", "cancelled": "aborted"}
_RUNNING = re.compile(r"setup|active|cancelling|pre-switchover|device|wait-unplug|postcopy-[a-z-]+")
_TIME_KEY = re.compile(r"(?i)^(?:t|ts|at|now)$|time|date|epoch|wall|unix")
_BYTES_IN_MEGABIT = 125_000
_DETAILS = {
    "dirty-sync-count": "passes",
    "total": "memory_total_bytes",
    "postcopy-requests": "post_copy_requests",
    "postcopy-bytes": "post_copy_bytes",
}
_ABOVE_CHARACTERS = 200


def _is_reply(value: Json, key: str) -> bool:
    """Scripts and QEMU's other jobs have a status too."""
    status = value.get("status")
    if not isinstance(status, str) or not (status in _ENDED or _RUNNING.fullmatch(status)):
        return False
    return "total-time" in value or "error-desc" in value or key == "return" or "migrat" in key.lower()


def _own_stamp(value: Json, source: Source) -> Stamp | None:
    event = mapping(value.get("timestamp"))
    if seconds := number(event.get("seconds")):
        return Stamp(seconds + (number(event.get("microseconds")) or 0) / 1e6, "utc")
    said = (str(one) for key, one in value.items() if isinstance(one, str | int | float) and _TIME_KEY.search(key))
    return next(filter(None, (poller_stamp(text[:_ABOVE_CHARACTERS], source) for text in said)), None)


def _replies(
    value: object, key: str, stamp: Stamp | None, source: Source, depth: int = 0
) -> Iterator[tuple[Json, Stamp | None, bool]]:
    """Each with the time of the nearest wrapper that has one, and whether it is an event."""
    if depth > documents.MAX_DEPTH:
        return
    if isinstance(value, list):  # a time above a list is not that of each poll in it
        for item in value:
            yield from _replies(item, key, None, source, depth + 1)
    elif isinstance(value, str):
        for reply in documents.find(value, "total-time"):
            yield from _replies(reply, key, stamp, source, depth + 1)
    elif isinstance(value, dict):
        stamp = _own_stamp(value, source) or stamp
        if value.get("event") == "MIGRATION" and _is_reply(data := mapping(value.get("data")), "return"):
            yield data, stamp, True
        elif _is_reply(value, key):
            yield value, stamp, False
        else:
            for name, item in value.items():
                yield from _replies(item, name, stamp, source, depth + 1)


def _count(holder: Json, key: str) -> int | None:
    value = number(holder.get(key))
    return None if value is None or value < 0 else round(value)


def _poll(reply: Json, at: float, outcome: Outcome) -> Poll:
    ram, disk = mapping(reply.get("ram")), mapping(reply.get("disk"))
    megabits, dirty, passes = number(ram.get("mbps")), _count(ram, "dirty-pages-rate"), _count(ram, "dirty-sync-count")
    page = _count(ram, "page-size")
    knows_dirty = dirty or (outcome == "running" and (passes or 0) > 1)
    return Poll(
        at=at,
        memory_remaining_bytes=_count(ram, "remaining"),
        memory_sent_bytes=_count(ram, "transferred"),
        disk_remaining_bytes=_count(disk, "remaining"),
        disk_sent_bytes=_count(disk, "transferred"),
        transfer_bytes_per_s=None if megabits is None or megabits < 0 else megabits * _BYTES_IN_MEGABIT,
        dirty_bytes_per_s=dirty * page if knows_dirty and dirty is not None and page else None,
        iteration=passes or None,
        throttle_percent=number(reply.get("cpu-throttle-percentage")),
    )


def _answer(reply: Json, stamp: Stamp | None, is_event: bool, place: str) -> Answer:
    ram, outcome = mapping(reply.get("ram")), _ENDED.get(reply["status"], "running")
    answer = Answer(outcome, stamp, is_event)
    if isinstance(failure := reply.get("error-desc"), str):
        answer.failure = failure
    if (total_ms := _count(reply, "total-time")) is None or (outcome == "completed" and not ram):
        return answer
    answer.poll = _poll(reply, total_ms / 1000, outcome)
    answer.set_up_s = None if (set_up_ms := _count(reply, "setup-time")) is None else set_up_ms / 1000
    answer.details = {key: plain(value) for name, key in _DETAILS.items() if (value := _count(ram, name))}
    answer.post_copy = reply["status"].startswith("postcopy") or any("post_copy" in key for key in answer.details)
    if outcome == "completed":
        downtime_ms = _count(reply, "downtime")
        stated = {
            "migration_duration": (answer.poll.at, "total-time"),
            "migration_downtime": (None if downtime_ms is None else downtime_ms / 1000, "downtime"),
            "migration_transferred": (answer.poll.memory_sent_bytes, "ram.transferred"),
            "migration_bandwidth": (answer.poll.transfer_bytes_per_s, "ram.mbps"),
            "disk_moved": (_count(mapping(reply.get("disk")), "total") or None, "disk.total"),
        }
        answer.figures = {
            metric: Sourced(float(value), f"QEMU's {name} in {place}")
            for metric, (value, name) in stated.items()
            if value is not None
        }
    return answer


def _answers(source: Source) -> Iterator[Answer]:
    above, stamp = "", None
    for item in documents.scan(source.chunks()):
        if isinstance(item, str):
            above = (above + item)[-_ABOVE_CHARACTERS:]
        elif isinstance(item, documents.Document):
            stamp, above = poller_stamp(above, source) or stamp, ""  # a greeting may come between it and the reply
            for reply, own, is_event in _replies(item.value, "", stamp, source):
                yield _answer(reply, own, is_event, f"{source.name}, line {item.line}")
                stamp = None
        elif item.cut:
            source.warn_cut("reply")
        else:
            source.skip(item.line)


def _read(source: Source, parsed: Parsed) -> None:
    parsed.migrations = gather(_answers(source), source)
    if not parsed.migrations:
        raise ParseError(
            "no whole reply describes a migration. Send query-migrate to the source: the destination has no totals"
        )


_SIGNS = (
    r'"total-time\\?"\s*:',
    r'"dirty-sync-count\\?"',
    r'"qmp"\s*:\s*\{',
    r'"error-desc"\s*:',
    r'"event"\s*:\s*"migration"',
    r'"return"\s*:\s*\{\s*"status"\s*:\s*"(?:completed|failed|cancelled|setup)"',
)
PARSER = Parser("qmp", 1, signature(*_SIGNS), _read)

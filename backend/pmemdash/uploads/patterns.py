"""Labels from paths, by a pattern such as `{platform}/{storage}/*.json`.

A pattern matches the end of a path. `{name}` and `*` stand for part of one folder or file name, and `**/` for any
number of folders. A path that can be read in two ways is never read in either.
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from itertools import pairwise

from pmemdash.metrics.labels import clean_labels

_TOKEN = re.compile(r"\{[^{}/]*\}|\*\*/|\*+|\?|[^{}*?]+|[{}]")
_ANY_FOLDERS = "**/"
_MAX_TOKENS = 60
_DATE = re.compile(
    r"(?:(?P<y>\d{4})(?P<gap>[-_.]?)(?P<m>\d\d)(?P=gap)(?P<d>\d\d)|(?P<a>\d\d?)[-_.](?P<b>\d\d?)[-_.](?P<year>\d{4}))"
    r"(?:[T_ -](?P<hour>\d\d)[-_.:h]?(?P<minute>\d\d)(?:[-_.:m]?(?P<second>\d\d)s?)?Z?)?"
)
_SIZE, _NUMBER = re.compile(r"(?i)\d+(?:[kmgt]i?)?b?"), re.compile(r"\d+")
# What a value must look like. It settles where `{storage}-{bs}` splits `pmem-aware-4k`.
_SHAPES = {"date": _DATE, "bs": _SIZE, "size": _SIZE} | dict.fromkeys(
    ("threads", "iodepth", "users", "vm_count", "rwmixread"), _NUMBER
)

_Reading = tuple[tuple[str, str], ...]


class Unclear(ValueError):
    """The path matches, but what it says is in doubt."""


@dataclass(frozen=True)
class PathPattern:
    tokens: tuple[str, ...]

    @classmethod
    def from_text(cls, text: str) -> "PathPattern":
        """Raises ValueError with the cause."""
        tokens = _TOKEN.findall(text.strip().replace("\\", "/").removeprefix("./").lstrip("/"))
        if tokens and tokens[-1].endswith("/"):
            tokens.append("*")
        names = [token[1:-1] for token in tokens if _is_name(token)]
        if not tokens or len(tokens) > _MAX_TOKENS or {"{", "}"} & set(tokens):
            raise ValueError("write it like {platform}/{storage}/*.json, with each name in a pair of braces")
        if len({name.lower() for name in names}) < len(names):
            raise ValueError("each name may stand in it once")
        if any(_is_name(one) and _is_name(other) for one, other in pairwise(tokens)):
            raise ValueError("two names need something between them, as in {rw}-{bs}")
        clean_labels(dict.fromkeys(names, "x"))
        return cls((_ANY_FOLDERS, *(token.lower() if _is_name(token) else token for token in tokens)))

    def match(self, path: str) -> dict[str, str] | None:
        """The value of each name, or None if the path does not match. Raises Unclear."""

        @cache
        def readings(index: int, start: int) -> tuple[_Reading, ...]:
            """At most two ways to read the rest of the path with the rest of the pattern."""
            if index == len(self.tokens):
                return ((),) if start == len(path) else ()
            token = self.tokens[index]
            found: dict[_Reading, None] = {}
            for end in _ends(token, path, start):
                taken = ((token[1:-1], path[start:end]),) if _is_name(token) else ()
                found |= dict.fromkeys(taken + rest for rest in readings(index + 1, end))
                if len(found) > 1:
                    break
            return tuple(found)[:2]

        ways = readings(0, 0)
        if len(ways) > 1:
            one, other = (" ".join(f"{name}={value}" for name, value in way) for way in ways)
            raise Unclear(f"The pattern reads it in two ways: {one}, or {other}. Spell out more of the path.")
        return dict(ways[0]) if ways else None


def _is_name(token: str) -> bool:
    return len(token) > 1 and token.startswith("{")


def _ends(token: str, path: str, start: int) -> list[int]:
    """Where a token that starts at `start` can end."""
    if token == _ANY_FOLDERS:
        return [start, *(at + 1 for at in range(start, len(path)) if path[at] == "/")]
    name_end = end if (end := path.find("/", start)) >= 0 else len(path)
    if token.startswith("*"):
        return list(range(start, name_end + 1))
    if token == "?":
        return [start + 1] if start < name_end else []
    if _is_name(token):
        shape = _SHAPES.get(token[1:-1])
        return [end for end in range(start + 1, name_end + 1) if shape is None or shape.fullmatch(path, start, end)]
    return [start + len(token)] if path[start : start + len(token)].lower() == token.lower() else []


def read_date(text: str, order: str | None) -> datetime:
    """Of what `{date}` matched. Raises Unclear."""
    match = _DATE.fullmatch(text)
    assert match is not None
    if match["y"]:
        year, month, day = int(match["y"]), int(match["m"]), int(match["d"])
    else:
        year, month, day = int(match["year"]), int(match["a"]), int(match["b"])
        if order not in ("dmy", "mdy") and month != day and max(month, day) <= 12:
            raise Unclear(f"{text} may start with the day or the month. Give the hint date_order=dmy or mdy.")
        if order == "dmy" or (order != "mdy" and month > 12):
            month, day = day, month
    try:
        hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
        return datetime(year, month, day, hour, minute, second, tzinfo=UTC)
    except ValueError as error:
        raise Unclear(f"{text} is not a date: {error}.") from error

"""JSON objects in a stream of text: back to back, among other output, wrapped, or cut off."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pmemdash.formats.base import ParseError
from pmemdash.formats.numbers import LARGEST, SMALLEST

Json = dict[str, Any]

MAX_DEPTH = 100
ANY_OBJECT = re.compile(r'\{\s*"')
_MAX_BROKEN = 200
_TOO_DEEP = f"the JSON is nested more than {MAX_DEPTH} levels deep"
_OPENER_LENGTH = 200
_DECODER = json.JSONDecoder(strict=False)
_UNFINISHED_VALUE = re.compile(r"[\w.+\\-]*\s*")


@dataclass(frozen=True, slots=True)
class Document:
    value: Json
    line: int


@dataclass(frozen=True, slots=True)
class Broken:
    """An object that cannot be read, from its opening brace to the fault."""

    text: str
    line: int  # of the fault
    cut: bool  # the file ended inside it
    cause: str


def scan(
    chunks: Iterable[tuple[int, str]],
    opener: re.Pattern[str] = ANY_OBJECT,
    *,
    rescue: re.Pattern[str] | None = None,
    repair: Callable[[str], str] = str,
) -> Iterator[Document | Broken | str]:
    """Every object that starts like `opener`, and the text between them, in order. Holds one object at a time.

    Reading goes on after a broken object, or inside it where `rescue` matches. `repair` mends each piece of text first.
    """
    pieces = (repair(text) for _, text in chunks)
    buffer, position, line, broken = "", 0, 1, 0

    def extend() -> bool:
        # Doubling keeps the time linear when one object spans many pieces.
        nonlocal buffer, position
        parts, added = [buffer[position:]], 0
        while added <= len(parts[0]) and (piece := next(pieces, None)) is not None:
            parts.append(piece)
            added += len(piece)
        if added:
            buffer, position = "".join(parts), 0
        return added > 0

    def advance(to: int) -> str:
        nonlocal position, line
        passed, position = buffer[position:to], to
        line += passed.count("\n")
        return passed

    while True:
        match = opener.search(buffer, position)
        if match is None:
            brace = buffer.rfind("{", max(position, len(buffer) - _OPENER_LENGTH))
            yield advance(brace if brace >= 0 else len(buffer))
            if not extend():
                yield buffer[position:]
                return
            continue
        yield advance(match.start())
        try:
            value, end = _DECODER.raw_decode(buffer, position)
        except json.JSONDecodeError as error:
            cut = error.msg.startswith("Unterminated") or bool(_UNFINISHED_VALUE.fullmatch(buffer, error.pos))
            if cut and extend():
                continue
            end = len(buffer) if cut else max(error.pos, position + 1)
            fault = line + buffer.count("\n", position, error.pos)
            if (broken := broken + 1) > _MAX_BROKEN:
                raise ParseError(f"the JSON is damaged in more than {_MAX_BROKEN} places", fault) from None
            if rescue and (inner := rescue.search(buffer, position + 1)) and inner.start() < end:
                end, cut = inner.start(), False
            yield Broken(advance(end), fault, cut, error.msg.removesuffix(" at"))
        except RecursionError:
            raise ParseError(_TOO_DEEP, line) from None
        except ValueError:
            raise ParseError("the JSON holds a number with thousands of digits", line) from None
        else:
            yield Document(value, line)
            advance(end)


def find(value: object, key: str, depth: int = 0) -> Iterator[Json]:
    """The objects that have `key`, wherever a wrapper put them, even as JSON inside a string."""
    if depth > MAX_DEPTH:
        raise ParseError(_TOO_DEEP)
    inner: Iterable[object] = ()
    if isinstance(value, dict):
        if key in value:
            yield value
        else:
            inner = value.values()
    elif isinstance(value, list):
        inner = value
    elif isinstance(value, str) and f'"{key}"' in value:
        inner = [item.value for item in scan([(1, value)]) if isinstance(item, Document)]
    for item in inner:
        yield from find(item, key, depth + 1)


def close_after(text: str, member: re.Pattern[str]) -> Json | None:
    """The members of a broken object, up to the one whose value follows `member`, if that one is whole."""
    if (match := member.search(text)) is None:
        return None
    try:
        _, end = _DECODER.raw_decode(text, match.end())
        return mapping(_DECODER.decode(text[:end] + "}"))
    except (ValueError, RecursionError):
        return None


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def number(value: object) -> float | None:
    """A JSON value as a finite number, also when a wrapper quoted it. None for anything else."""
    if isinstance(value, str):
        try:
            value = float(value)
        except ValueError:
            return None
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < LARGEST:
        return float(value) if abs(value) >= SMALLEST else 0.0
    return None

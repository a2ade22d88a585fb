"""Refuses, by field, the values that JSON or a URL can spell but that PostgreSQL or Python's arithmetic cannot take.

Schemas check what a field means. This is for what no field can hold, so that none has to remember it.
"""

import math
import re
from collections.abc import Iterator
from itertools import islice

from fastapi import Request

from pmemdash.core.errors import Invalid
from pmemdash.core.problems import join_messages

_DEEPEST = 32
_MOST_NAMED = 20
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def objection_to(value: object) -> str | None:
    match value:
        case str() if "\0" in value:
            return "text cannot hold the character NUL (U+0000)"
        case str() if half := _SURROGATE.search(value):
            return f"U+{ord(half[0]):X} is half of a surrogate pair, and no character"
        case float() if not math.isfinite(value):
            return "use a finite number"
        case int() if abs(value) >= 2**63:
            return "a whole number must fit in 64 bits"
    return None


def _objections(value: object, path: tuple[object, ...] = ()) -> Iterator[tuple[tuple[object, ...], str]]:
    if not isinstance(value, dict | list):
        if objection := objection_to(value):
            yield path, objection
    elif len(path) == _DEEPEST:
        yield path[:2], f"it is nested more than {_DEEPEST} levels deep"
    else:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if objection := objection_to(key):
                yield (*path, ascii(key)[1:-1]), f"in its name, {objection}"
            else:
                yield from _objections(inner, (*path, key))


def refuse_unstorable(value: object) -> None:
    """Of parsed JSON, or the like."""
    fields = {".".join(map(str, path)) or "body": why for path, why in islice(_objections(value), _MOST_NAMED)}
    if fields:
        raise Invalid(join_messages(fields), fields=fields)


async def check_request(request: Request) -> None:
    """A dependency of every route. A form is checked where it is read."""
    for name, value in (*request.path_params.items(), *request.query_params.multi_items()):
        refuse_unstorable({name: value})
    if request.scope["route"].body_field is not None:
        try:
            body = await request.json()  # FastAPI has read it, and Starlette keeps it
        except (ValueError, RecursionError):
            return  # it is empty or not JSON, which the route's own validation says
        refuse_unstorable(body)

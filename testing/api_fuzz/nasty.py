"""Each nasty value in each place of a good request."""

import base64
import json
import math
import random
from dataclasses import replace

from testing.api_fuzz.calls import File

# Letters at random, since PostgreSQL compresses what it puts in an index.
_LONG = "".join(random.Random(0).choices("abcdefghijklmnopqrstuvwxyz", k=9000))
_WIDE = "".join(chr(0x20000 + each) for each in random.Random(0).sample(range(40000), 200))
_TEXTS = [
    "a\0b",
    "a\ud800b",
    "",
    " ",
    "a\r\n\x1b\ufffeb",
    "%_\\'\"{[(*",
    "²",
    _WIDE,
    _LONG,
    "9" * 19,
    "9" * 5000,
    "nan",
]
_WHOLE = [0, -1, 2**31, 2**63 - 1, 2**63, -(2**63), 10**400]
_REAL = [math.nan, math.inf, -math.inf, 1.7e308, -1.7e308, 5e-324, 0, 10**400]
_MOMENTS = [
    "0001-01-01T00:00:00+23:59",
    "9999-12-31T23:59:59-23:59",
    "1971-01-01T00:00:00+23:59",
    "2999-12-31T23:59:59-23:59",
    "2030-01-01T00:00:00",
    1e18,
]
_CURSORS = [base64.urlsafe_b64encode(json.dumps(each).encode()).decode() for each in (*_TEXTS[:2], *_WHOLE)]
_DEEP = json.loads("[" * 300 + "]" * 300)
_BY_TYPE = {
    "string": _TEXTS,
    "integer": _WHOLE,
    "number": _REAL,
    "boolean": [True, False],
    "array": [[]],
    "object": [{}, *({key: "a"} for key in ("a\0b", "a\ud800b", "", _LONG))],
}
_BY_NAME = {
    "cursor": _CURSORS,
    "cron": ["0 0 31 2 *", "*/0 * * * *", "* * * * * *"],
    "zone": ["../a", "/", "Europe", "+99:99"],
    "window": ["0001-01-01T00:00+23:59..9999-12-31T23:59-23:59", "0.." + "9" * 400],
    "hint": ["interval=nan", "interval=1e308", "zone=\0"],
    "label": ["a=\0", "=", "bs=" + "9" * 400, f"a={_WIDE}"],
    "where": ["a=\0", "=", "bs=" + "9" * 400],
    "size": ["9" * 18 + "p", "0", "1e999"],
}
_HEADERS = ("Authorization", "Cookie", "Content-Type", "Content-Length", "Accept-Encoding", "Host", "X-Request-ID")


def _values(place, schema):
    if "enum" in schema:
        return [*schema["enum"], "a\0b"]
    if schema.get("format") == "date-time":
        return _MOMENTS
    if schema.get("format") == "uuid":
        return ["00000000-0000-0000-0000-000000000000", "a\0b"]
    name = next(step for step in reversed(place) if isinstance(step, str))
    limits = [schema[key] for key in ("minimum", "maximum") if key in schema]
    usual = _BY_TYPE.get(schema.get("type"), [*_TEXTS[:2], *_REAL, _DEEP])
    return [*usual, *limits, *(_BY_NAME.get(name, []) if schema.get("type") == "string" else [])]


def nasty_calls(good, shapes):
    calls = {}
    for around, place, schema in shapes.places(good):
        if schema.get("format") == "binary":
            file = good.parts["body"]["file"][0]
            values = [File(file.name, b""), *(replace(file, name=name) for name in _TEXTS)]
        else:
            values = _values(place, schema)
        for value in [*values, *([None] if place[0] == "body" else [])]:
            calls[place, repr(value)] = around.having(place, value)
    return list(calls.values())


def nasty_headers(good):
    """The headers that the document does not list."""
    values = [
        "\0",
        "\ud800",
        "é",
        "9" * 5000,
        "a/b; charset=\0",
        "multipart/form-data",
        "[",
        "Bearer é\0",
        "pmemdash_sign_in=\\000é",
    ]
    return [good.having(["header", name], value) for name in _HEADERS for value in values]

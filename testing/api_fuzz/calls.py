"""Operations, and requests to them as plain data."""

import json
import re
from dataclasses import dataclass, replace
from urllib.parse import quote, urlencode

_BOUNDARY = "7c1f0b5e9a2d4c68"


@dataclass(frozen=True)
class Operation:
    name: str
    method: str
    path: str
    schema: dict
    """Of a call's parts: an object with path, query, header and body."""
    takes_form: bool


def operations_of(document):
    found = []
    for path, item in document["paths"].items():
        for method, spec in item.items():
            parts = {}
            for parameter in spec.get("parameters", []):
                part = parts.setdefault(parameter["in"], {"type": "object", "properties": {}, "required": []})
                part["properties"][parameter["name"]] = parameter["schema"]
                part["required"] += [parameter["name"]] * parameter.get("required", False)
            content = spec.get("requestBody", {}).get("content", {})
            for body in content.values():
                parts["body"] = body["schema"]
            schema = {"type": "object", "properties": parts, "required": list(parts)}
            found.append(Operation(spec["operationId"], method.upper(), path, schema, "multipart/form-data" in content))
    return found


@dataclass(frozen=True)
class File:
    name: str
    content: bytes

    def __repr__(self):
        return f"File({self.name!r})"


def _bytes(value):
    text = value if isinstance(value, str) else json.dumps(value, default=repr)
    return text.encode(errors="surrogatepass")


def _pairs(fields):
    for name, given in fields.items():
        yield from ((name, value) for value in (given if isinstance(given, list) else [given]) if value is not None)


def _form(fields):
    parts = []
    for name, value in _pairs(fields):
        is_file = isinstance(value, File)
        head = b'Content-Disposition: form-data; name="%s"' % _bytes(name)
        head += b'; filename="%s"' % _bytes(value.name) if is_file else b""
        parts.append(
            b"--%s\r\n%s\r\n\r\n%s\r\n" % (_BOUNDARY.encode(), head, value.content if is_file else _bytes(value))
        )
    return b"".join(parts) + f"--{_BOUNDARY}--\r\n".encode()


def put(value, place, new):
    """A copy of `value` with `new` at a path of keys and indexes."""
    if not place:
        return new
    step, *rest = place
    if isinstance(step, int):
        items = list(value) if isinstance(value, list) and value else [None]
        items[step] = put(items[step], rest, new)
        return items
    fields = value if isinstance(value, dict) else {}
    return fields | {step: put(fields.get(step), rest, new)}


@dataclass(frozen=True)
class Call:
    operation: Operation
    parts: dict

    def having(self, place, value):
        return replace(self, parts=put(self.parts, place, value))

    def encoded(self):
        """By hand, since an HTTP client refuses to write NaN or half a surrogate pair."""
        parts = self.parts

        def segment(match):
            return quote(_bytes(parts["path"][match[1]]), safe="").replace(".", "%2E")

        url = re.sub(r"\{(\w+)\}", segment, self.operation.path)
        if query := urlencode([(_bytes(name), _bytes(value)) for name, value in _pairs(parts.get("query", {}))]):
            url += f"?{query}"
        headers = {name: _bytes(value) for name, value in _pairs(parts.get("header", {}))}
        content = None
        if self.operation.takes_form and isinstance(parts.get("body"), dict):
            content, headers["Content-Type"] = _form(parts["body"]), f"multipart/form-data; boundary={_BOUNDARY}"
        elif "body" in parts:
            content = json.dumps(parts["body"], default=repr)
            headers.setdefault("Content-Type", "application/json")
        return {"method": self.operation.method, "url": url, "headers": headers, "content": content}

    def __str__(self):
        shown = re.sub(r"(.{1,12}?)\1{20,}", r"\1\1\1...", ascii(self.parts))
        return f"{self.operation.method} {self.operation.path} {shown[:1200]}"

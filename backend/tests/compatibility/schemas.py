"""Compares two JSON Schemas: an input must take all that it took, and an output must keep all that it promised."""

from dataclasses import dataclass, field

from backend.tests.compatibility.documents import losses

_LOWER = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_UPPER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_UNDERSTOOD = {
    *("type", "enum", "default", "properties", "required", "additionalProperties", "patternProperties"),
    *("propertyNames", "items", "prefixItems", "repeatable", "$defs", "$schema", *_LOWER, *_UPPER),
}


def _alternatives(schema, root):
    """The schema as a list of plain ones: no reference, no union, and at most one type."""
    if isinstance(schema, bool):
        return [{}] if schema else []
    rest = dict(schema)
    if reference := rest.pop("$ref", None):
        named = root
        for step in reference.split("/")[1:]:
            named = named[step]
        return [one | rest for one in _alternatives(named, root)]
    if members := rest.pop("anyOf", None) or rest.pop("oneOf", None):
        return [one | rest for member in members for one in _alternatives(member, root)]
    if "const" in rest:
        rest["enum"] = [rest.pop("const")]
    return [rest | {"type": one} for one in rest["type"]] if isinstance(rest.get("type"), list) else [rest]


def _covers(wide, narrow):
    kinds = wide.get("type"), narrow.get("type")
    return kinds[0] in (None, kinds[1]) or kinds == ("number", "integer")


def _map_values(schema):
    patterns = list(schema.get("patternProperties", {}).values())
    return {"anyOf": patterns} if patterns else schema.get("additionalProperties", True)


def _inner(old, new):
    """The pairs of schemas that lie inside two plain ones, each with its step in a path."""
    for name, schema in old.get("properties", {}).items():
        if name in new.get("properties", {}):
            yield f".{name}", schema, new["properties"][name]
    if "items" in old or "items" in new:
        yield "[]", old.get("items", True), new.get("items", True)
    for place, pair in enumerate(zip(old.get("prefixItems", ()), new.get("prefixItems", ()), strict=False)):
        yield f"[{place}]", *pair


def _gone(old, new, at):
    return [f"{at}.{name} is gone" for name in old.get("properties", {}) if name not in new.get("properties", {})]


def _tighter(old, new):
    for names, sign in ((_LOWER, 1), (_UPPER, -1)):
        yield from (name for name in names if name in new and (name not in old or sign * (new[name] - old[name]) > 0))
    # Whether another pattern, format or unknown keyword takes more cannot be told, so it counts as taking less.
    yield from (name for name in sorted(new.keys() - _UNDERSTOOD) if new[name] != old.get(name))
    if "patternProperties" in new and new["patternProperties"].keys() != old.get("patternProperties", {}).keys():
        yield "patternProperties"


@dataclass
class Comparison:
    """References are followed in the two roots, so a model may be renamed. Each method lists what breaks."""

    old_root: dict
    new_root: dict
    _open: list = field(default_factory=list)

    def input(self, old, new, at):
        return self._once(self._input, old, new, at)

    def output(self, old, new, at):
        return self._once(self._output, old, new, at)

    def _once(self, compare, old, new, at):
        """A model may hold itself."""
        if (id(old), id(new)) in self._open:
            return []
        self._open.append((id(old), id(new)))
        found = compare(_alternatives(old, self.old_root), _alternatives(new, self.new_root), at)
        self._open.pop()
        return list(dict.fromkeys(found))

    def _input(self, olds, news, at):
        found = []
        for old in olds:
            tried = [list(self._plain_input(old, new, at)) for new in news if _covers(new, old)]
            found += min(tried, key=len, default=[f"{at} no longer takes {old.get('type', 'anything')}"])
        return found

    def _plain_input(self, old, new, at):
        yield from _gone(old, new, at)
        yield from (f"{at}.{name} is now required" for name in new.get("required", ()) if _optional(old, name))
        yield from (f"{at} is narrower: {name} is now {new[name]!r}" for name in _tighter(old, new))
        if "enum" in new and "enum" not in old:
            yield f"{at} now takes only {new['enum']}"
        elif "enum" in new:
            yield from (f"{at} no longer takes {value!r}" for value in old["enum"] if value not in new["enum"])
        if old.get("repeatable") and not new.get("repeatable"):
            yield f"{at} can no longer be repeated"
        if losses(old.get("default"), new.get("default")):
            yield f"{at} has the default {new.get('default')!r}, not {old.get('default')!r}"
        for step, before, after in _inner(old, new):
            yield from self.input(before, after, at + step)
        if old.get("type") == "object":
            yield from self.input(_map_values(old), _map_values(new), f"{at}.*")
        if "propertyNames" in new:
            yield from self.input(old.get("propertyNames", True), new["propertyNames"], f"{at} (its keys)")

    def _output(self, olds, news, at):
        if [new.get("type") for new in news] == ["null"] != [old.get("type") for old in olds]:
            return [f"{at} is now always null"]
        found = []
        for new in news:
            tried = [list(self._plain_output(old, new, at)) for old in olds if _covers(old, new)]
            found += min(tried, key=len, default=[f"{at} may now be {new.get('type', 'anything')}"])
        return found

    def _plain_output(self, old, new, at):
        """An enumeration may gain values. One that loses a value has renamed it, or no longer tells of it."""
        yield from _gone(old, new, at)
        kept = [name for name in old.get("required", ()) if name in new.get("properties", {})]
        yield from (f"{at}.{name} may now be left out" for name in kept if _optional(new, name))
        if "enum" in new:
            yield from (f"{at} is no longer {value!r}" for value in old.get("enum", ()) if value not in new["enum"])
        if "format" in old and old["format"] != new.get("format"):
            yield f"{at} is no longer a {old['format']}"
        for step, before, after in _inner(old, new):
            yield from self.output(before, after, at + step)
        if isinstance(_map_values(old), dict):
            yield from self.output(_map_values(old), _map_values(new), f"{at}.*")


def _optional(schema, name):
    return name not in schema.get("required", ())

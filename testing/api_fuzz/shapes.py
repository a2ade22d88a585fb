"""Reads JSON Schemas: a good value for one, and each place that a value of it can have."""

from itertools import product

_DEEPEST = 7
_PLAIN = {"integer": 1, "number": 1, "boolean": True, "string": "a"}


class Shapes:
    def __init__(self, document, values):
        self._named = document["components"]["schemas"]
        self._values = {name: given if isinstance(given, list) else [given] for name, given in values.items()}

    def knowing(self, schema):
        """For a schema from outside the document."""
        return Shapes({"components": {"schemas": schema.get("$defs", {})}}, self._values)

    def choices(self, schema):
        """The schemas that this one stands for, but null's."""
        if "$ref" in schema:
            return self.choices(self._named[schema["$ref"].rpartition("/")[2]])
        if options := schema.get("anyOf") or schema.get("oneOf"):
            return [choice for option in options for choice in self.choices(option)]
        if isinstance(kinds := schema.get("type"), list):
            return [schema | {"type": kind} for kind in kinds if kind != "null"]
        return [] if schema.get("type") == "null" else [schema]

    def real(self, name):
        """The ids and names of stored records that may stand in a field."""
        return [value if isinstance(value, int) else str(value) for value in self._values.get(name, [])]

    def good(self, schema, name=None):
        schema = next(iter(self.choices(schema)), {})
        kind = schema.get("type")
        if kind == "array":
            return [self.good(schema.get("items", {}), name)]
        if given := schema.get("examples") or schema.get("enum") or (kind != "object" and self.real(name)):
            return given[0]
        if kind == "object":
            return {key: self.good(schema["properties"][key], key) for key in schema.get("required", [])}
        return schema.get("const") or schema.get("default") or schema.get("minimum") or _PLAIN.get(kind, "a")

    def with_records(self, call):
        """The call, with each combination of real records in its path."""
        names = list(call.parts.get("path", {}))
        for picked in product(*(self.real(name) for name in names)):
            yield call.having(["path"], dict(zip(names, picked, strict=True))) if names else call

    def places(self, call):
        """Each place, its schema, and a call that has whatever else that place needs around it."""
        yield from self._places(call, call.operation.schema, call.parts, ())

    def _places(self, call, schema, value, place):
        for choice in self.choices(schema):
            if len(place) > 1 or place == ("body",):
                yield call, place, choice
            inner = dict(choice.get("properties", {}))
            if choice.get("type") == "array":
                inner = {0: choice.get("items", {})}
            elif not inner and choice.get("type") == "object":
                each = choice.get("additionalProperties")
                keys = value if isinstance(value, dict) and value else ["a"]
                inner = dict.fromkeys(keys, each if isinstance(each, dict) else {})
            if not inner or len(place) == _DEEPEST:
                continue
            around, filled = call, value
            if not isinstance(value, list if 0 in inner else dict) or value == []:
                filled = self.good(choice, place[-1])
                around = call.having(place, filled)
            for step, part in inner.items():
                held = filled[0] if step == 0 else filled.get(step)
                yield from self._places(around, part, held, (*place, step))

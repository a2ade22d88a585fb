"""The plan's JSON Schema. `python -m pmemdash.planning.schema` prints it."""

import json
from typing import Any

from pmemdash.planning.document import Plan

# Where a plan takes a label's value, it reads a number as its text.
_LABEL_VALUES = ("labels", "where", "baseline", "side")


def plan_schema() -> dict[str, Any]:
    schema = Plan.model_json_schema()
    for definition in schema["$defs"].values():
        for name in _LABEL_VALUES:
            _allow_numbers(definition.get("properties", {}).get(name))
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "pmemdash plan"}


def _allow_numbers(part: Any) -> None:
    if isinstance(part, dict):
        if part.get("type") == "string":
            part["type"] = ["string", "number", "boolean"]
        for inner in (part.get("additionalProperties"), part.get("items"), *part.get("anyOf", ())):
            _allow_numbers(inner)


if __name__ == "__main__":
    print(json.dumps(plan_schema(), indent=2))  # noqa: T201

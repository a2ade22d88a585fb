"""The checked-in JSON files: how they are written, and what it means for a later document to hold an earlier one."""

import json
import math

_WIDTH = 200


def compact(value, indent=""):
    """JSON with a line for each thing that fits on one, so that a change shows as a small diff."""
    line, inner = json.dumps(value, separators=(",", ":"), ensure_ascii=False), indent + " "
    if len(line) <= _WIDTH or not isinstance(value, dict | list):
        return line
    if isinstance(value, dict):
        lines = [f"{inner}{json.dumps(key)}:{compact(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if not any(isinstance(item, dict | list) for item in value):
        return line
    return "[\n" + ",\n".join(inner + compact(item, inner) for item in value) + f"\n{indent}]"


def losses(old, new, at=""):
    """Where `new` differs from `old`, other than by having more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{at}.{key} is gone" for key in old if key not in new]
        return gone + [loss for key in old if key in new for loss in losses(old[key], new[key], f"{at}.{key}")]
    if isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            return [f"{at} has {len(new)} items, not {len(old)}"]
        return [loss for place, item in enumerate(old) for loss in losses(item, new[place], f"{at}[{place}]")]
    if isinstance(old, float) and isinstance(new, float):  # another processor may round the last digits otherwise
        same = math.isclose(old, new, rel_tol=1e-12)
    else:
        same = old == new and isinstance(old, bool) == isinstance(new, bool)
    return [] if same else [f"{at} is {new!r:.200}, not {old!r:.200}"]

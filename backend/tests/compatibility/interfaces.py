"""Today's interfaces as documents, without their prose."""

import json
from enum import Enum
from typing import get_args, get_origin

from pydantic import TypeAdapter
from typer.main import get_command

from pmemdash.cli import main
from pmemdash.cli.errors import ExitStatus
from pmemdash.planning.schema import plan_schema
from pmemdash.workloads.registry import WORKLOADS

_PROSE = {"title", "description", "summary", "tags", "examples", "deprecated", "writeOnly", "advanced", "multiline"}
_BY_NAME = {"properties", "patternProperties", "$defs", "schemas", "headers"}
_VALUES = {"default", "const", "enum", "info"}


def _without_prose(part):
    if isinstance(part, list):
        return [_without_prose(item) for item in part]
    if not isinstance(part, dict):
        return part
    kept = {}
    for key, value in part.items():
        if key in _BY_NAME:
            kept[key] = {name: _without_prose(item) for name, item in value.items()}
        elif key not in _PROSE:
            kept[key] = value if key in _VALUES else _without_prose(value)
    return kept


def _parameter(parameter):
    kind = parameter.type_descriptor.annotation
    many = get_origin(kind) is list
    schema = _without_prose(TypeAdapter(get_args(kind)[0] if many else kind).json_schema())
    default = parameter.default.value if isinstance(parameter.default, Enum) else parameter.default
    more = {"minimum": parameter.min, "maximum": parameter.max, "default": default, "repeatable": many or None}
    return schema | {name: value for name, value in more.items() if value is not None}


def commands(command, name):
    """A command's line is an object, with a property for each spelling of an option and each place of an argument."""
    properties, required = {}, []
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for parameter in command.params:
        spellings = [*parameter.opts, *parameter.secondary_opts]
        if parameter in arguments:
            spellings = [f"argument {arguments.index(parameter) + 1}"]
        spellings += [f"${parameter.envvar}"] if parameter.envvar else []
        properties |= dict.fromkeys(spellings, _parameter(parameter))
        required += spellings[:1] if parameter.required else []
    found = {name: {"properties": properties} | ({"required": required} if required else {})}
    for word, below in getattr(command, "commands", {}).items():
        found |= commands(below, f"{name} {word}")
    return found


def current(app):
    """By the name of their file."""
    documents = {
        "openapi": _without_prose(app.openapi()),
        "cli": {
            "exit_statuses": {status.name: status.value for status in ExitStatus},
            "commands": dict(sorted(commands(get_command(main.app), "pmemdash").items())),
        },
        "plan": _without_prose(plan_schema()),
        "workloads": {name: _without_prose(one.params.model_json_schema()) for name, one in WORKLOADS.items()},
    }
    return json.loads(json.dumps(documents))

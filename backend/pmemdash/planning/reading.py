"""From a plan's text to a Plan, or to all that is wrong with it."""

from collections.abc import Collection, Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from pmemdash.planning.checks import faults
from pmemdash.planning.document import Plan
from pmemdash.planning.problems import BadPlan, Path, Problem, closest, suggest
from pmemdash.planning.source import MAX_BYTES, Source

__all__ = ["MAX_BYTES", "read_plan"]

_MOST_PROBLEMS = 50
_SHAPES = {
    "model_type": "keys with values",
    "dict_type": "keys with values",
    "list_type": "a list, such as [a, b]",
    "tuple_type": "a list, such as [1, 2]",
    "string_type": "one value",
}


def read_plan(text: str, commands: Collection[str] = ()) -> Plan:
    """`commands` are the workloads that admins defined. Raises BadPlan."""
    source = Source(text)
    plan = _validate(source)
    if found := list(dict.fromkeys(faults(plan, commands)))[:_MOST_PROBLEMS]:
        raise BadPlan([source.problem(path, message) for path, message in found])
    return plan


def _validate(source: Source) -> Plan:
    try:
        return Plan.model_validate(source.data)
    except ValidationError as error:
        for one in error.errors():
            if one["type"] == "string_type" and isinstance(one["input"], int | float):
                source.take_as_text(_written(source, one))
    try:
        return Plan.model_validate(source.data)
    except ValidationError as error:
        raise BadPlan(list(_problems(source, error.errors()))[:_MOST_PROBLEMS]) from None


def _written(source: Source, error: ErrorDetails) -> Path:
    """Pydantic's path without the names that it gives to the members of a union."""
    path: Path = ()
    for part in error["loc"]:
        if source.has((*path, part)):
            path = (*path, part)
    return path


def _problems(source: Source, errors: list[ErrorDetails]) -> Iterator[Problem]:
    by_path: dict[Path, ErrorDetails] = {}
    for error in errors:
        path = _written(source, error)
        by_path.setdefault((*path, error["loc"][-1]) if error["type"] == "missing" else path, error)
    around = {path[:length] for path in by_path for length in range(len(path))}
    meant = {
        (*path[:-1], closest(str(path[-1]), _keys_at(path[:-1])))
        for path, error in by_path.items()
        if error["type"] == "extra_forbidden"
    }
    for path, error in by_path.items():
        name = next((part for part in reversed(path) if isinstance(part, str)), "A plan")
        if error["type"] == "extra_forbidden":
            advice = suggest(name, _keys_at(path[:-1]))
            yield source.problem(path, f"There is no key {name!r} here. {advice}", at_key=True)
        elif error["type"] == "missing":
            if path not in meant:
                cause = f"{name} is missing." if path[-1] == name else f"An item of {name} is too short."
                yield source.problem(path, cause)
        elif path not in around:
            yield source.problem(path, _cause(name, error), at_key="[key]" in error["loc"])


def _cause(name: str, error: ErrorDetails) -> str:
    if error["input"] is None:
        return f"{name} has no value. Give it one, or take it out."
    if error["type"] in _SHAPES:
        return f"{name} takes {_SHAPES[error['type']]}."
    if error["type"] == "string_pattern_mismatch":
        return f"{error['input']!r} is not a name. Use letters, digits, and . _ or - after the first."
    cause = error["msg"].removeprefix("Value error, ")
    if "printable" in cause and (odd := [char for char in str(error["input"]) if not char.isprintable()]):
        cause += f"; it has U+{ord(odd[0]):04X}"
    return f"{name}: {cause[0].lower()}{cause[1:]}."


def _keys_at(path: Path) -> list[str]:
    model: type[BaseModel] = Plan
    named = True  # whether the next part is a field's name, rather than a key or an index inside that field
    for part in path:
        if named:
            annotation = model.model_fields[str(part)].annotation
            model = next(_models_in(annotation))
            named = not _is_container(annotation)
        else:
            named = True
    return list(model.model_fields)


def _is_container(annotation: Any) -> bool:
    return any(getattr(one, "__origin__", None) in (list, dict) for one in (annotation, *get_args(annotation)))


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _models_in(inner)

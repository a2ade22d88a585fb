"""What in a later interface would break a program that was written against an earlier one."""

from backend.tests.compatibility.documents import losses
from backend.tests.compatibility.schemas import Comparison
from pmemdash.accounts.roles import ROLES, SCOPES

_NEEDS = {"x-role": ("anyone", *ROLES), "x-token-scope": (None, *SCOPES)}


def _each(old, new, compare, at=""):
    for name, before in old.items():
        place = f"{at} {name}".strip()
        yield from compare(before, new[name], place) if name in new else [f"{place} is gone"]


def _operations(document):
    paths = document["paths"].items()
    return {f"{method.upper()} {path}": operation for path, item in paths for method, operation in item.items()}


def _parameters(operation):
    named = {f"{one['in']}.{one['name']}": one for one in operation.get("parameters", ())}
    required = [name for name, one in named.items() if one.get("required")]
    return {"properties": {name: one["schema"] for name, one in named.items()}, "required": required}


def _content(old, new, compare, at):
    def schemas(part):
        return {kind: one.get("schema", {}) for kind, one in part.get("content", {}).items()}

    return _each(schemas(old), schemas(new), compare, at)


def _openapi(old_document, new_document):
    schemas = Comparison(old_document, new_document)

    def answer(old, new, at):
        yield from _content(old, new, schemas.output, at)
        yield from _each(old.get("headers", {}), new.get("headers", {}), lambda *_: (), at)

    def operation(old, new, at):
        yield from losses(old["operationId"], new["operationId"], f"{at} operationId")
        for need, order in _NEEDS.items():
            if order.index(new.get(need, order[0])) > order.index(old.get(need, order[0])):
                yield f"{at} now needs {need} {new[need]}"
        yield from schemas.input(_parameters(old), _parameters(new), f"{at} parameters")
        old_body, new_body = old.get("requestBody", {}), new.get("requestBody", {})
        if new_body.get("required") and not old_body.get("required"):
            yield f"{at} now needs a body"
        yield from _content(old_body, new_body, schemas.input, f"{at} body")
        yield from _each(old["responses"], new["responses"], answer, f"{at} answer")
        for status in new["responses"].keys() - old["responses"].keys():
            if status.startswith(("2", "3")):
                yield f"{at} may now answer {status}"

    return _each(_operations(old_document), _operations(new_document), operation)


def _input(old, new, at="plan"):
    return Comparison(old, new).input(old, new, at)


def _cli(old, new):
    yield from losses(old["exit_statuses"], new["exit_statuses"], "exit_statuses")
    yield from _each(old["commands"], new["commands"], _input)


_CHECKERS = {"openapi": _openapi, "cli": _cli, "plan": _input, "workloads": lambda old, new: _each(old, new, _input)}
INTERFACES = tuple(_CHECKERS)


def breaks(interface, old, new):
    return list(_CHECKERS[interface](old, new))

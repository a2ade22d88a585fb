"""Today's interfaces keep what was promised, and the checker sees each kind of break."""

import json
from typing import Annotated, Literal

import pytest
import typer
from typer.main import get_command

from backend.tests.compatibility.baseline import promised, rewrite
from backend.tests.compatibility.breaks import INTERFACES, breaks
from backend.tests.compatibility.interfaces import commands, current

GONE = object()
TEXT, NULL = {"type": "string"}, {"type": "null"}
RUNS, MODELS = "openapi paths /api/v1/runs", "openapi components schemas"
TOKEN, HOST = f"{MODELS} TokenIn", f"{MODELS} HostOut"


@pytest.fixture(scope="module")
def today(app):
    return current(app)


@pytest.mark.parametrize("interface", INTERFACES)
def test_nothing_that_was_promised_breaks(today, interface):
    assert breaks(interface, promised(interface), today[interface]) == []


def planted(place, value):
    """What breaks when one place in a promised document gets this value, or what this function makes of it."""
    interface, *steps, last = place.split()
    part = changed = promised(interface)
    for step in steps:
        part = part[step.replace("+", " ")]
    if value is GONE:
        del part[last.replace("+", " ")]
    else:
        part[last] = value(part[last]) if callable(value) else value
    return breaks(interface, promised(interface), changed)


def query(name, **more):
    return lambda parameters: [*parameters, {"name": name, "in": "query", "schema": TEXT, **more}]


BREAKS = [
    (RUNS, GONE, "GET /api/v1/runs is gone"),
    (f"{RUNS} post", GONE, "POST /api/v1/runs is gone"),
    (f"{RUNS} get operationId", "runs", "operationId is 'runs'"),
    (f"{RUNS} get x-role", "member", "now needs x-role member"),
    (f"{RUNS} get x-token-scope", "write", "now needs x-token-scope write"),
    (f"{RUNS} get parameters", lambda old: [one for one in old if one["name"] != "study"], "query.study is gone"),
    (f"{RUNS} get parameters", query("team", required=True), "query.team is now required"),
    (f"{RUNS} get requestBody", {"required": True}, "now needs a body"),
    (f"{RUNS} post responses", lambda old: {"200": old["202"], "default": old["default"]}, "answer 202 is gone"),
    (f"{RUNS} post responses 204", {}, "may now answer 204"),
    (f"{RUNS} get responses 200 content", {"text/csv": {}}, "application/json is gone"),
    (f"{TOKEN} properties name", GONE, ".name is gone"),
    (f"{TOKEN} required", ["name", "scope"], ".scope is now required"),
    (f"{TOKEN} properties name maxLength", 3, "maxLength is now 3"),
    (f"{TOKEN} properties name minLength", 3, "minLength is now 3"),
    (f"{TOKEN} properties name pattern", "^a", "pattern is now '^a'"),
    (f"{TOKEN} properties name enum", ["ci"], "now takes only ['ci']"),
    (f"{TOKEN} properties name type", "integer", "no longer takes string"),
    (f"{MODELS} HostIn properties kind enum", ["native", "kvm"], "no longer takes 'esxi'"),
    (f"{MODELS} HostIn properties kind default", "kvm", "has the default 'kvm', not 'native'"),
    (f"{MODELS} MaintenanceIn properties ends_at anyOf", lambda old: old[:1], "no longer takes null"),
    (f"{MODELS} VolumeIn properties path maxLength", 5, "volumes[].path is narrower"),
    (f"{MODELS} ApplyIn properties bindings additionalProperties", {"type": "integer"}, "bindings.* no longer takes"),
    (f"{HOST} properties site", GONE, ".site is gone"),
    (f"{HOST} properties site", {"anyOf": [TEXT, NULL]}, ".site may now be null"),
    (f"{HOST} properties bios_profile", NULL, ".bios_profile is now always null"),
    (f"{HOST} properties leftover_count type", "number", ".leftover_count may now be number"),
    (f"{HOST} properties id format", GONE, ".id is no longer a uuid"),
    (f"{HOST} properties state enum", lambda old: [one.upper() for one in old], "is no longer 'ready'"),
    (f"{HOST} required", [], ".site may now be left out"),
    (f"{MODELS} HoldOut properties since", GONE, ".hold.since is gone"),
    (f"{MODELS} Problem properties code", GONE, ".code is gone"),
    ("cli commands pmemdash+host+add", GONE, "pmemdash host add is gone"),
    ("cli exit_statuses REGRESSED", 6, "REGRESSED is 6, not 4"),
    ("plan properties experiments", GONE, "plan.experiments is gone"),
    ("plan $defs Experiment required", lambda old: [*old, "owner"], "experiments[].owner is now required"),
    ("workloads pgbench", GONE, "pgbench is gone"),
    ("workloads fio properties bs", GONE, "fio.bs is gone"),
    ("workloads fio properties bs admin_only", True, "admin_only is now True"),
]
ADDITIONS = [
    (f"{RUNS} put", {"operationId": "replace_runs", "responses": {}}),
    (f"{RUNS} get parameters", query("team")),
    (f"{RUNS} post x-role", "viewer"),
    (f"{RUNS} post responses 409", {}),
    (f"{TOKEN} properties note", TEXT),
    (f"{TOKEN} required", []),
    (f"{TOKEN} properties name maxLength", lambda old: old + 1),
    (f"{TOKEN} properties name", lambda old: {"anyOf": [old, NULL]}),
    (f"{MODELS} HostIn properties kind enum", lambda old: [*old, "xen"]),
    (f"{HOST} properties rack", TEXT),
    (f"{HOST} properties bios_profile", TEXT),
    (f"{HOST} properties state enum", lambda old: [*old, "asleep"]),
    ("openapi components", lambda old: json.loads(json.dumps(old).replace("HoldOut", "Renamed"))),
    ("cli exit_statuses LATE", 6),
    ("plan properties owner", TEXT),
    ("workloads ycsb", {}),
]


@pytest.mark.parametrize(("place", "value", "words"), BREAKS, ids=[words for *_, words in BREAKS])
def test_a_planted_break_is_named(place, value, words):
    assert words in "\n".join(planted(place, value))


@pytest.mark.parametrize(("place", "value"), ADDITIONS, ids=[place for place, _ in ADDITIONS])
def test_an_addition_passes(place, value):
    assert planted(place, value) == []


def test_breaks_in_a_real_command_are_named():
    def before(
        run: str,
        label: Annotated[list[str] | None, typer.Option("--label", "-l")] = None,
        side: Literal["a", "b"] = "a",
        limit: Annotated[int, typer.Option(max=9, envvar="LIMIT")] = 5,
        wait: float = 1.0,
    ): ...

    def after(
        renamed: str,
        study: str,
        label: Annotated[str | None, typer.Option("--label")] = None,
        side: Literal["a", "c"] = "a",
        limit: Annotated[int, typer.Option(max=8)] = 6,
        wait: int = 1,
        added: bool = False,
    ): ...

    def described(function):
        app = typer.Typer()
        app.command()(function)
        return {"exit_statuses": {}, "commands": commands(get_command(app), "go")}

    assert breaks("cli", described(before), described(after)) == [
        "go.-l is gone",
        "go.$LIMIT is gone",
        "go.argument 2 is now required",
        "go.--label can no longer be repeated",
        "go.--side no longer takes 'b'",
        "go.--limit is narrower: maximum is now 8",
        "go.--limit has the default 6, not 5",
        "go.--wait no longer takes number",
    ]


def test_the_baseline_takes_additions_but_no_break_unless_forced(tmp_path):
    def workloads(*names):
        return {"workloads": {name: {} for name in names}}

    assert rewrite(workloads("a"), tmp_path) == rewrite(workloads("a", "b"), tmp_path) == []
    assert rewrite(workloads("a"), tmp_path) == ["b is gone"]
    assert list(promised("workloads", tmp_path)) == ["a", "b"]
    rewrite(workloads("a"), tmp_path, force=True)
    assert list(promised("workloads", tmp_path)) == ["a"]

import subprocess
import sys
from importlib.metadata import version

import pytest
from typer.main import get_command

from pmemdash.cli.main import app


def leaves(command, path=("pmemdash",)):
    if not hasattr(command, "commands"):
        yield " ".join(path), command
    for name, child in getattr(command, "commands", {}).items():
        yield from leaves(child, (*path, name))


def test_every_command_has_an_example_of_itself():
    commands = dict(leaves(get_command(app)))
    assert "pmemdash host trust" in commands
    for name, command in commands.items():
        assert name in f"{command.help} {command.epilog}".partition("Example: ")[2]


def test_version_and_help(offline):
    assert offline("--version").out == f"pmemdash {version('pmemdash')}\n"
    assert "compare" in offline().out
    usage = offline("run", "--help").out
    assert ("[ROLE=]NAME" in usage, "--wait" in usage, "<bool>" in usage) == (True, True, False)


def test_starting_loads_nothing_slow():
    probe = "import sys, pmemdash.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout.split()
    assert "typer" in loaded
    assert not {"httpx2", "numpy", "pydantic", "sqlalchemy", "fastapi"} & set(loaded)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("frobnicate", "frobnicate"),
        ("run fio --study s", "--target"),
        ("run fio --target t --study s --param size", "KEY=VALUE"),
        ("run fio --target t --study s --label a=1 --label a=2", "twice"),
        ("show 1 --timeout nan", "--timeout"),
        ("compare --metric iops --by storage --baseline disk", "--study"),
        ("host add h u@h --password hunter2", "--password"),
    ],
)
def test_bad_usage_is_status_2_and_one_document(offline, arguments, cause):
    outcome = offline(*arguments.split(), "--json", status=2)
    assert outcome.json["code"] == "usage"
    assert cause in outcome.json["detail"]
    assert cause in outcome.err
    assert "hunter2" not in outcome.out + outcome.err


def test_without_json_an_error_leaves_standard_output_empty(offline):
    outcome = offline("runs", status=1)
    assert outcome.out == ""
    assert "pmemdash up" in outcome.err

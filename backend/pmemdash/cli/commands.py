"""`pmemdash command`."""

import shlex
from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import Refused
from pmemdash.cli.output import Document
from pmemdash.cli.prompts import read_text

app = typer.Typer(help="Define programs of your own as workloads. For admins.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The name that it is launched by.")]


@app.command()
def add(
    name: Name,
    file: Annotated[str, typer.Argument(metavar="FILE", help="Its definition in YAML or JSON, or - to read it.")],
    replace: Annotated[bool, typer.Option("--replace", help="Change the command that has this name.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Define a command that every member can then run on any target.

    Example: pmemdash command add vmmark vmmark.yaml
    """
    body, api = {"definition": _definition(file)}, connect()
    saved = api.put("commands", name, body=body) if replace else api.post("commands", body=body | {"name": name})
    output.report(saved, lambda _: output.say(f"To run it: pmemdash run {name} --target NAME --study NAME"), as_json)


def _definition(file: str) -> object:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        # Every value stays as it was typed, so that arguments such as `no` and `010` do. The server gives the types.
        return YAML(typ="base").load(read_text(file, "FILE"))
    except (YAMLError, RecursionError) as error:
        raise Refused("usage", f"{file} is neither YAML nor JSON: {' '.join(str(error).split())}") from error


@app.command("list")
def list_commands(as_json: options.AsJson = False) -> None:
    """List the commands.

    Example: pmemdash command list
    """
    output.report(connect().get("commands"), _show_all, as_json)


def _show_all(commands: list[Document]) -> None:
    if not commands:
        output.say("There are none. To define one: pmemdash command add NAME FILE")
        return
    rows = [(one["name"], shlex.join(one["definition"]["run"]["argv"])) for one in commands]
    output.table(("Name", "Runs"), rows)


@app.command()
def show(name: Name, as_json: options.AsJson = False) -> None:
    """Print a command's definition, in a form that `add` reads.

    Example: pmemdash command show vmmark
    """
    command = connect().get("commands", name)
    output.emit(command if as_json else _without_blanks(command["definition"]))


def _without_blanks(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_blanks(item) for key, item in value.items() if item not in (None, "", [])}
    return [_without_blanks(item) for item in value] if isinstance(value, list) else value


@app.command()
def remove(name: Name, as_json: options.AsJson = False) -> None:
    """Remove a command. Its runs stay, and those that are queued still run.

    Example: pmemdash command remove vmmark
    """
    connect().delete("commands", name)
    output.report({"removed": name}, lambda _: output.say(f"The command {name} is removed."), as_json)

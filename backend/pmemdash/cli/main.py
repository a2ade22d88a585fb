"""The `pmemdash` command. Modules load what is slow only once a command needs it."""

import io
import os
import sys
import traceback
from itertools import takewhile
from typing import Annotated, Any

import typer
from typer.main import get_command

from pmemdash.cli import (
    admin,
    bulk,
    channels,
    commands,
    comments,
    completion,
    history,
    hosts,
    output,
    run_filter,
    runs,
    search,
    sharing,
    studies,
    targets,
    the_bin,
    tokens,
    users,
    vsphere,
)
from pmemdash.cli.acknowledge import acknowledge
from pmemdash.cli.attach import attach
from pmemdash.cli.audit import audit
from pmemdash.cli.check import check
from pmemdash.cli.compare import compare
from pmemdash.cli.doctor import doctor
from pmemdash.cli.download import download
from pmemdash.cli.edit import edit
from pmemdash.cli.errors import CommandError, ExitStatus, Interrupted, Refused
from pmemdash.cli.launch import run
from pmemdash.cli.parse import parse
from pmemdash.cli.parse_again import parse_again
from pmemdash.cli.report import report
from pmemdash.cli.run_again import run_again
from pmemdash.cli.status import status as show_status
from pmemdash.cli.up import up
from pmemdash.cli.upload import upload
from pmemdash.startup import collect_garbage_less_often

app = typer.Typer()
app.command(epilog="Example: pmemdash up --data-dir ~/pmemdash --port 8081")(up)
app.command()(parse)
app.command()(upload)
app.command()(attach)
app.command()(run)
app.command()(run_again)
app.command()(runs.show)
app.command("runs")(runs.list_runs)
app.command()(search.search)
app.command()(search.facets)
app.command()(edit)
app.command()(bulk.relabel)
app.command()(bulk.move)
app.command()(parse_again)
app.command()(runs.cancel)
app.command("delete")(the_bin.delete_runs)
app.command()(download)
app.command()(compare)
app.command()(report)
app.command()(acknowledge)
app.command()(check)
app.command()(audit)
app.command()(doctor)
app.add_typer(run_filter.app, name="filter")
app.command()(sharing.queue)
app.command("status")(show_status)
hosts.app.add_typer(sharing.app)
app.add_typer(history.app, name="history")
app.add_typer(hosts.app, name="host")
app.add_typer(targets.app, name="target")
app.add_typer(commands.app, name="command")
app.add_typer(vsphere.app, name="vsphere")
app.add_typer(studies.app, name="study")
app.add_typer(users.app, name="user")
app.add_typer(tokens.app, name="token")
app.add_typer(channels.app, name="channel")
app.add_typer(the_bin.app, name="bin")
app.add_typer(comments.app, name="comment")
app.add_typer(admin.app, name="admin")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        output.say(f"pmemdash {version('pmemdash')}")
        raise typer.Exit


@app.callback()
def root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Run storage benchmarks and compare them.

    Commands talk to PMEMDASH_URL with PMEMDASH_TOKEN, or else to the instance that `pmemdash up` runs here.

    Example: pmemdash run fio --target local --study first --wait
    """


def main() -> None:
    collect_garbage_less_often()
    if completion.VARIABLE in os.environ:
        app(prog_name="pmemdash")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # for terminals that lack µ
    try:
        status = _execute(sys.argv[1:] or ["--help"])
        sys.stdout.flush()
    except BrokenPipeError:  # as under `| head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = ExitStatus.FAILED
    sys.exit(status)


def _execute(arguments: list[str]) -> int:
    """Typer's own loop would print errors its way, and `--json` needs a document for each of them."""
    try:
        group = get_command(app)
        if "--help" in arguments:
            _hide_types(group)
        with group.make_context("pmemdash", list(arguments)) as context:
            group.invoke(context)
        return ExitStatus.FINE
    except typer.Exit as done:
        return done.exit_code
    except BrokenPipeError:
        raise
    except (Exception, KeyboardInterrupt) as raised:
        error = _as_command_error(raised)
    if "--json" in takewhile(lambda argument: argument != "--", arguments):
        output.emit(error.document())
    output.tell("" if isinstance(error, Interrupted) else ("Error: ", "bold red"), error.detail)
    return error.status


def _hide_types(command: Any) -> None:
    """Typer would print `--wait <bool>`, as if the flag took a value."""
    for option in command.get_params(typer.Context(command)):
        if getattr(option, "is_flag", False):
            option.metavar = ""
    for inner in getattr(command, "commands", {}).values():
        _hide_types(inner)


def _as_command_error(error: BaseException) -> CommandError:
    if isinstance(error, CommandError):
        return error
    if isinstance(error, KeyboardInterrupt):
        return Interrupted("interrupted", "Interrupted. What the server had already taken goes on.")
    if isinstance(error, typer.TyperException):
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "pmemdash"
        return Refused("usage", f"{error.format_message()}\nSee `{command} --help`.")
    if isinstance(error, OSError):
        return CommandError("file_error", f"{error.filename}: {error.strerror}." if error.filename else str(error))
    output.tell("".join(traceback.format_exception(error)))
    return CommandError("internal_error", "pmemdash hit an error of its own. Please report it, with the lines above.")

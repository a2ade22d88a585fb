"""`pmemdash study import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import CommandError, ExitStatus
from pmemdash.cli.output import Document
from pmemdash.cli.polling import poll
from pmemdash.cli.views.values import count

if TYPE_CHECKING:
    from pmemdash.cli.api import Api

app = typer.Typer()


@app.command("import")
def import_study(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A bundle, from any instance.")],
    name: Annotated[str | None, typer.Option(help="For the new study.", show_default="the bundle's")] = None,
    machine_suffix: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Add it to each machine's name, to keep their histories apart.")
    ] = None,
    wait: options.Wait = False,
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
) -> None:
    """Store a bundle as a new study, and parse its raw files again.

    Example: pmemdash study import redis.pmemdash.zip --name "Redis, Austin lab" --wait
    """
    api = connect()
    with file.open("rb") as content:
        fields = {"name": name, "machine_suffix": machine_suffix}
        done = api.post_form("bundles", fields=fields, files=[("file", ("bundle.zip", content))])
    study = done["study"]
    if not as_json:
        what = ", ".join(count(done[f"{noun}_count"], noun) for noun in ("run", "file", "figure"))
        output.say(f"Imported {study['name']}: {what}.")
        for warning in done["warnings"]:
            output.say(warning)
        output.say_verbatim(api.page_url(f"/studies/{study['id']}"))
    newly_failed = _await_parsing(api, done, timeout) if wait or timeout is not None else None
    if as_json:
        output.emit(done)
    elif newly_failed:
        output.say(f"{count(newly_failed, 'run')} failed here and had not failed there. The study's page says why.")
    else:
        output.say("Its files are being parsed." if newly_failed is None else "Its files are parsed.")
    raise typer.Exit(ExitStatus.FAILED if newly_failed else ExitStatus.FINE)


def _await_parsing(api: "Api", done: Document, timeout_s: float | None) -> int:
    """How many more runs have failed than where they came from."""
    study = {"study": done["study"]["id"]}
    try:
        for page in poll(api, "runs", query=study | {"status": "ingesting", "limit": 1}, timeout_s=timeout_s):
            if not page["items"]:
                break
    except CommandError as error:
        raise type(error)(error.code, f"{error.detail} The study is stored, and parsing goes on.", done) from error
    failed = sum(1 for _ in api.list_all("runs", query=study | {"status": "failed"}))
    return max(failed - int(done["failed_run_count"]), 0)

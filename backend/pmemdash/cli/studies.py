"""`pmemdash study`."""

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.views.values import moment

app = typer.Typer(help="See the studies: named sets of runs.")


@app.command("list")
def list_studies(as_json: options.AsJson = False) -> None:
    """List the studies.

    Example: pmemdash study list
    """
    studies = list(connect().list_all("studies"))
    if as_json:
        output.emit(studies)
    elif studies:
        rows = [(study["name"], f"{study['run_count']:,}", moment(study["last_run_at"])) for study in studies]
        output.table(("Study", "Runs", "Last run"), rows, figures={"Runs"}, whole={"Last run"})
    else:
        output.say("No studies yet. The --study of `pmemdash run` or `upload` creates one.")

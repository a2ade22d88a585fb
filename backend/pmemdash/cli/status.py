"""`pmemdash status`."""

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import ExitStatus
from pmemdash.cli.views.status import show_status


def status(as_json: options.AsJson = False) -> None:
    """Show the workers, schedulers and queues. Exit 1 if a problem holds up work.

    Example: pmemdash status
    """
    found = connect().get("status")
    output.report(found, show_status, as_json)
    if any(problem["severity"] == "error" for problem in found["problems"]):
        raise typer.Exit(ExitStatus.FAILED)

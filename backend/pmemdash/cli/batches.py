"""The end that `run`, `upload` and `show` share for a batch."""

from typing import TYPE_CHECKING, NoReturn

import typer

from pmemdash.cli import output
from pmemdash.cli.following import exit_status, follow, handle
from pmemdash.cli.output import Document
from pmemdash.cli.views.runs import has_ended, show_batch

if TYPE_CHECKING:
    from pmemdash.cli.api import Api


def report_batch(api: "Api", batch: Document, *, wait: bool, timeout_s: float | None, as_json: bool) -> NoReturn:
    if wait or timeout_s is not None:
        batch = follow(api, batch, timeout_s)
    if as_json:
        output.emit(batch)
    else:
        show_batch(api, batch)
        if not all(map(has_ended, batch["runs"])):
            output.say_verbatim(("To follow it: ", "dim"), f"pmemdash show {handle(batch)} --wait")
    raise typer.Exit(exit_status(batch))

"""`pmemdash parse-again`."""

from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import Refused
from pmemdash.cli.polling import poll
from pmemdash.cli.views.progress import spinner
from pmemdash.cli.views.values import count


def parse_again(
    run: Annotated[str | None, typer.Argument(metavar="[RUN]", help="A run's number or id.")] = None,
    study: Annotated[str | None, typer.Option(metavar="NAME", help="The runs of this study.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="The runs of every study.")] = False,
    outdated: Annotated[
        bool, typer.Option("--outdated", help="Only those read by an older parser, or by none.")
    ] = False,
    wait: options.Wait = False,
    as_json: options.AsJson = False,
) -> None:
    """Read stored files again with today's parsers. Labels, roles, hints, windows and exclusions stay.

    Example: pmemdash parse-again --all --outdated --wait
    """
    if [bool(run), bool(study), everything].count(True) != 1 or (run and outdated):
        raise Refused("usage", "Give a run, or else --study or --all.")
    api = connect()
    if run:
        answer = {"run_count": int(api.post("runs", run, "parse")["parsing_again"])}
    else:
        answer = api.post("runs", "parse", body={"study": study, "only_outdated": outdated})
    runs = count(answer["run_count"], "run")
    if wait:
        with spinner(f"Parsing {runs}"):
            left = poll(api, "runs", query={"study": study, "parsing_again": True, "limit": 1}, timeout_s=None)
            next(page for page in left if not page["items"])
    if as_json:
        output.emit(answer)
    else:
        output.say(f"Parsed {runs} again." if wait else f"Parsing {runs} again.")

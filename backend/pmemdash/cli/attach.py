"""`pmemdash attach`."""

from pathlib import Path
from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import ExitStatus, Refused
from pmemdash.cli.polling import poll
from pmemdash.cli.views.values import count


def attach(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A pcm-memory or esxtop CSV file.")],
    study: Annotated[str | None, typer.Option(metavar="NAME", help="For the launched runs of this study.")] = None,
    batch: Annotated[str | None, typer.Option(metavar="ID", help="For the runs of this batch.")] = None,
    host: Annotated[str | None, typer.Option(metavar="NAME", help="The host that it was recorded on.")] = None,
    hint: options.Hints = None,
    wait: options.Wait = False,
    as_json: options.AsJson = False,
) -> None:
    """Add a host's recording to every launched run that it overlaps. Each trial gets the means of its own window.

    Example: pmemdash attach night.csv --study memory-mode --hint zone=UTC --wait
    """
    if not (study or batch):
        raise Refused("usage", "Give --study or --batch.")
    api = connect()
    with file.open("rb") as content:
        fields = {"study": study, "batch": batch, "host": host, "hint": hint}
        answer = api.post_form("attachments", fields=fields, files=[("file", (file.name, content))])
    for run in answer["attached"] if wait else ():
        next(seen for seen in poll(api, "runs", run["id"], timeout_s=None) if not seen["parsing_again"])
    if as_json:
        output.emit(answer)
    else:
        output.say(f"{answer['name']} covers {answer['start']} to {answer['end']}.")
        output.say(f"Attached to {count(len(answer['attached']), 'run')}, and missed {len(answer['missed']):,}.")
        for run in answer["attached"]:
            if run["covered_percent"] < 100:
                output.say(f"Run {run['number']}: the file covers only {run['covered_percent']:g}% of it.")
        for run in answer["missed"]:
            output.say(f"Run {run['number']} was missed. {run['reason']}")
    if not answer["attached"] and not any(run["code"] == "has_source" for run in answer["missed"]):
        raise typer.Exit(ExitStatus.FAILED)

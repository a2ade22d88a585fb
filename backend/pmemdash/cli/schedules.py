"""`pmemdash study schedule`."""

from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.executions import study_id
from pmemdash.cli.views.plans import show_schedules

app = typer.Typer()


@app.command()
def schedule(
    study: options.StudyName,
    cron: Annotated[str | None, typer.Option(metavar="EXPRESSION", help="Add a schedule with these times.")] = None,
    zone: Annotated[str | None, typer.Option(metavar="NAME", help="Its IANA time zone. UTC unless given.")] = None,
    scale: Annotated[str | None, typer.Option(metavar="NAME", help="Its scale. Else the plan's last one.")] = None,
    remove: Annotated[str | None, typer.Option(metavar="ID", help="Remove this schedule.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """List the times at which a study's plan is applied, or change them.

    Example: pmemdash study schedule nightly --cron "0 2 * * 1-5" --zone Europe/Berlin
    """
    if cron is None and (zone or scale):
        raise typer.BadParameter("--zone and --scale need --cron")
    api = connect()
    path = ("studies", study_id(api, study), "schedules")
    if remove and remove not in [each["id"] for each in api.get(*path)]:
        raise typer.BadParameter(f"{study} has no schedule {remove}", param_hint="--remove")
    if cron is not None:
        api.post(*path, body=options.given(cron=cron, zone=zone, scale=scale))
    if remove:
        api.delete("schedules", remove)
    output.report(api.get(*path), show_schedules, as_json)

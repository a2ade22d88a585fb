"""`pmemdash audit`."""

from datetime import datetime
from itertools import islice
from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.executions import study_id
from pmemdash.cli.output import Document

_TIME = "A day or an ISO time, in UTC unless it has an offset."


def _field(field: Document, what: str) -> str:
    if field["secret"]:
        return f"{field['name']}: changed"
    if what != "changed":
        return f"{field['name']}: {field['old'] if field['new'] is None else field['new']}"
    return f"{field['name']}: " + " → ".join(
        "(none)" if field[side] is None else field[side] for side in ("old", "new")
    )


def _change(change: Document) -> list[str]:
    fields = [f"  {_field(field, change['what'])}" for field in change["fields"]]
    if change["what"] == "noted":
        return fields
    return [f"  {change['what']} {change['name']}", *(f"  {field}" for field in fields)]


def _show(entries: list[Document], with_changes: bool) -> None:
    if not entries:
        output.say("No entry matches.")
        return
    rows = []
    for entry in entries:
        lines = [entry["summary"]]
        for change in entry["changes"] if with_changes else []:
            lines += _change(change)
        if with_changes and entry["changes_left_out"]:
            lines.append(f"  and {entry['changes_left_out']} more")
        when = f"{datetime.fromisoformat(entry['at']):%Y-%m-%d %H:%M:%S}"
        rows.append([when, entry["person"], "\n".join(lines), entry["token"] or "", entry["action"]])
    output.table(["Time (UTC)", "Who", "What", "Token", "Action"], rows, whole=["Time (UTC)", "Action"])


def audit(
    person: Annotated[str | None, typer.Option(metavar="NAME", help="Only what this person did.")] = None,
    action: Annotated[str | None, typer.Option(metavar="NAME", help="Only this action, such as launch_runs.")] = None,
    run: Annotated[str | None, typer.Option("--run", metavar="RUN", help="Only about this run.")] = None,
    study: Annotated[str | None, typer.Option(metavar="NAME", help="Only about this study and its runs.")] = None,
    subject: Annotated[str | None, typer.Option(metavar="ID", help="Only about what has, or had, this id.")] = None,
    search: Annotated[str | None, typer.Option(metavar="TEXT", help="Only entries with this text.")] = None,
    since: Annotated[str | None, typer.Option(metavar="TIME", help=f"From this time on. {_TIME}")] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="Before this time.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="At most this many.")] = 50,
    changes: Annotated[bool, typer.Option("--changes", help="Show the old and new values.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """List who changed what, newest first. For admins.

    Example: pmemdash audit --study nightly --action exclude_trial --since 2026-03-01
    """
    if sum(each is not None for each in (run, study, subject)) > 1:
        raise typer.BadParameter("give only one of --run, --study and --subject")
    api = connect()
    if run is not None:
        subject = api.get("runs", run)["id"]
    if study is not None:
        subject = api.get("studies", study_id(api, study))["id"]
    query = {"person": person, "action": action, "subject": subject, "q": search, "since": since, "until": until}
    entries = list(islice(api.list_all("audit", query=query | {"limit": min(limit, 500)}), limit))
    output.report(entries, lambda found: _show(found, changes), as_json)

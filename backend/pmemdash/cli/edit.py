"""`pmemdash edit`."""

from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import Refused
from pmemdash.cli.following import exit_status, follow
from pmemdash.cli.output import Document
from pmemdash.cli.views.runs import show_run


def edit(
    run: Annotated[str, typer.Argument(metavar="RUN", help="A run's number or id.")],
    label: Annotated[
        list[str] | None, typer.Option(metavar="K=V", help="Set a label and keep the others. K= takes yours away.")
    ] = None,
    role: options.Roles = None,
    window: options.Window = None,
    hint: options.Hints = None,
    file: Annotated[str | None, typer.Option(metavar="NAME", help="Give the hints to this file alone.")] = None,
    trial: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Apply --label, --window and --exclude to this trial alone.")
    ] = None,
    exclude: Annotated[str | None, typer.Option(metavar="REASON", help="Keep it out of comparisons.")] = None,
    include: Annotated[bool, typer.Option("--include", help="Undo --exclude.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Correct a run's labels, roles, window or hints, or exclude it. Its raw files never change.

    Example: pmemdash edit 12 --label platform=esxi --hint zone=Europe/Berlin
    """
    if not (label or role or window or hint or exclude or include) or (exclude and include):
        raise Refused("usage", "Say what to change: --label, --role, --window, --hint, --exclude or --include.")
    api = connect()
    found = api.get("runs", run)
    trials = found["trials"][trial - 1 : trial] if trial else found["trials"]
    if (trial or exclude or include) and not trials:
        raise Refused("usage", f"Run {found['number']} has {len(found['trials'])} trials.")
    files = [one for one in found["artifacts"] if one["purpose"] == "result" and file in (None, one["name"])]
    if file and not files:
        raise Refused("usage", f"Run {found['number']} has no result file {file!r}.")

    subject = trials[0] if trial else found
    changes: Document = {}
    if label:
        given = {key.lower(): value for key, value in options.pairs("--label", label).items()}
        changes["labels"] = {key: value for key, value in (subject["user_labels"] | given).items() if value}
    if window:
        changes["window"] = options.window(window)
    hints = options.hints(hint).model_dump(mode="json", exclude_unset=True)
    roles = options.roles(role)

    api.patch("trials" if trial else "runs", subject["id"], body=changes)
    if roles:
        api.patch("runs", found["id"], body={"roles": roles})
    for one in files if hints else ():
        api.patch("artifacts", one["id"], body={"hints": one["hints"] | hints})
    for one in trials if exclude or include else ():
        api.patch("trials", one["id"], body={"excluded_reason": exclude})

    found = api.get("runs", found["id"])
    if found["parsing_again"]:
        found = follow(api, found, None)
    if as_json:
        output.emit(found)
    else:
        show_run(api, found, everything=False)
    raise typer.Exit(exit_status(found) if hints else 0)

"""`pmemdash edit`."""

from datetime import UTC, datetime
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
    migration: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Count only this migration. Repeat for more.")
    ] = None,
    migration_offset: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Add this to the times of the migration's logs.")
    ] = None,
    migration_start: Annotated[
        str | None, typer.Option(metavar="TIME", help="An ISO time, or seconds from the start of the throughput.")
    ] = None,
    migration_end: Annotated[str | None, typer.Option(metavar="TIME", help="Like --migration-start.")] = None,
    guest_clock: Annotated[
        bool | None, typer.Option(help="Whether the throughput was logged in the guest that moved.")
    ] = None,
    migration_reset: Annotated[
        bool, typer.Option("--migration-reset", help="Forget all that was entered about its migrations.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Correct a run's labels, roles, window, hints or migrations, or exclude it. Its raw files never change.

    Example: pmemdash edit 12 --label platform=esxi --hint zone=Europe/Berlin
    """
    times = {"start": _seconds("--migration-start", migration_start), "end": _seconds("--migration-end", migration_end)}
    entered = {"ids": migration or None, "offset_s": migration_offset, "guest_clock": guest_clock} | times
    choices = {name: value for name, value in entered.items() if value is not None}
    if not (label or role or window or hint or exclude or include or choices or migration_reset) or (
        exclude and include
    ):
        what = "--label, --role, --window, --hint, --exclude, --include or a --migration option"
        raise Refused("usage", f"Say what to change: {what}.")
    api = connect()
    found = api.get("runs", run)
    trials = found["trials"][trial - 1 : trial] if trial else found["trials"]
    if (trial or exclude or include) and not trials:
        raise Refused("usage", f"Run {found['number']} has {len(found['trials'])} trials.")
    files = [one for one in found["artifacts"] if one["purpose"] == "result" and file in (None, one["name"])]
    if file and not files:
        raise Refused("usage", f"Run {found['number']} has no result file {file!r}.")
    ids = [one["id"] for one in found["migrations"]]
    if unknown := [one for one in migration or () if one not in ids]:
        raise Refused("usage", f"Run {found['number']} has no migration {unknown[0]!r}. `pmemdash show` lists them.")

    subject = trials[0] if trial else found
    changes: Document = {}
    if label:
        given = {key.lower(): value for key, value in options.pairs("--label", label).items()}
        changes["labels"] = {key: value for key, value in (subject["user_labels"] | given).items() if value}
    if window:
        changes["window"] = options.window(window)
    hints = options.hints(hint).model_dump(mode="json", exclude_unset=True)
    roles = options.roles(role)

    if choices or migration_reset:
        kept = {} if migration_reset else found["user_migration"] or {}
        api.patch("runs", found["id"], body={"migration": kept | choices})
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


def _seconds(option: str, text: str | None) -> float | None:
    """A time with no zone is read like a file's that has none."""
    if text is None:
        return None
    if text.replace(".", "", 1).isdecimal():
        return float(text)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise Refused("usage", f"{option}: write {text!r} like 2026-03-01T10:15:00Z, or in seconds.") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()

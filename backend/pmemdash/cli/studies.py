"""`pmemdash study`."""

from pathlib import Path
from typing import Annotated

import typer

from pmemdash.cli import bundles, executions, options, output, plans, schedules, the_bin
from pmemdash.cli.connection import connect
from pmemdash.cli.views.values import moment

app = typer.Typer(help="Studies, which are named sets of runs, and the plans that fill them.")
for commands in (plans, executions, schedules, bundles):
    app.add_typer(commands.app)
app.command("delete")(the_bin.delete_study)

NotesFile = Annotated[Path | None, typer.Option("--notes", exists=True, dir_okay=False, help="A file of Markdown.")]


def _read_notes(file: Path | None) -> dict[str, str]:
    try:
        return {} if file is None else {"notes": file.read_text(encoding="utf-8-sig")}
    except UnicodeDecodeError:
        raise typer.BadParameter("save the file as UTF-8", param_hint="--notes") from None


@app.command("list")
def list_studies(as_json: options.AsJson = False) -> None:
    """List the studies.

    Example: pmemdash study list
    """
    studies = list(connect().list_all("studies"))
    if as_json:
        output.emit(studies)
    elif studies:
        rows = [
            (
                study["name"],
                "published" if study["citation"] else f"{study['run_count']:,}",
                moment(study["last_run_at"]),
            )
            for study in sorted(studies, key=lambda study: study["citation"] is not None)
        ]
        output.table(("Study", "Runs", "Last run"), rows, figures={"Runs"}, whole={"Last run"})
    else:
        output.say("No studies yet. The --study of `pmemdash run` or `upload` creates one.")


@app.command("create")
def create_study(
    name: Annotated[str, typer.Argument(help="A name that no study has.")],
    notes: NotesFile = None,
    as_json: options.AsJson = False,
) -> None:
    """Create a study with no runs.

    Example: pmemdash study create "Redis on CXL" --notes plan.md
    """
    study = connect().post("studies", body={"name": name} | _read_notes(notes))
    if as_json:
        output.emit(study)
    else:
        output.say(f"Created {study['name']}.")


@app.command("edit")
def edit_study(
    study: options.StudyName,
    name: Annotated[str | None, typer.Option(help="A new name.")] = None,
    notes: NotesFile = None,
    as_json: options.AsJson = False,
) -> None:
    """Rename a study, or replace its notes.

    Example: pmemdash study edit "Redis on CXL" --notes findings.md
    """
    changes = _read_notes(notes) | ({} if name is None else {"name": name})
    if not changes:
        raise typer.BadParameter("give --name or --notes")
    edited = connect().patch("studies", study, body=changes)
    if as_json:
        output.emit(edited)
    else:
        output.say(f"Saved {edited['name']}.")

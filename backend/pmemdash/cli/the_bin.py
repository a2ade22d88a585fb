"""`pmemdash delete`, `pmemdash study delete` and `pmemdash bin`."""

from typing import Annotated

import typer

from pmemdash.cli import options, output, prompts
from pmemdash.cli.connection import connect
from pmemdash.cli.output import Document
from pmemdash.cli.views.values import moment

app = typer.Typer(help="Deleted runs and studies, which can be restored for 30 days.")

Runs = Annotated[list[str] | None, typer.Argument(metavar="[RUN]...", help="Numbers or ids.")]
BinnedStudy = Annotated[str | None, typer.Option("--study", help="A study in the bin, by name or id.")]


def _runs(answer: Document) -> str:
    return f"{answer['run_count']:,} run{'' if answer['run_count'] == 1 else 's'}"


def _done(answer: Document, words: str, as_json: bool) -> None:
    output.report(answer, lambda _: output.say(words), as_json)


def _require_one_kind(runs: list[str] | None, study: str | None) -> None:
    if bool(runs) == (study is not None):
        raise typer.BadParameter("give either runs or --study")


def delete_runs(
    runs: Annotated[list[str], typer.Argument(metavar="RUN...", help="Numbers or ids.")],
    as_json: options.AsJson = False,
) -> None:
    """Move finished runs to the bin for 30 days.

    Example: pmemdash delete 14 15
    """
    gone = connect().post("runs", "delete", body={"runs": runs})
    _done(
        gone, f"Moved {_runs(gone)} to the bin. `pmemdash bin restore` works until {moment(gone['purge_at'])}.", as_json
    )


def delete_study(study: options.StudyName, as_json: options.AsJson = False) -> None:
    """Move a study and its runs to the bin for 30 days. Its schedules stop.

    Example: pmemdash study delete "Redis on CXL"
    """
    gone = connect().delete("studies", study)
    _done(gone, f"{gone['name']} is in the bin with {_runs(gone)}, until {moment(gone['purge_at'])}.", as_json)


@app.command("list")
def list_bin(as_json: options.AsJson = False) -> None:
    """List what is in the bin.

    Example: pmemdash bin list
    """
    api = connect()
    studies, runs = api.get("bin", "studies"), list(api.list_all("bin", "runs"))
    named = [(f"Study {one['name']}, with {_runs(one)}", one) for one in studies]
    named += [(f"Run {one['number']} of {one['study_name']}: {one['title']}", one) for one in runs]
    if as_json:
        output.emit({"studies": studies, "runs": runs})
    elif named:
        rows = [(what, one["deleted_by"], moment(one["deleted_at"]), moment(one["purge_at"])) for what, one in named]
        output.table(("What", "By", "Deleted", "Goes"), rows, whole={"Deleted", "Goes"})
    else:
        output.say("The bin is empty.")


@app.command()
def restore(
    runs: Runs = None,
    study: BinnedStudy = None,
    name: Annotated[str | None, typer.Option(help="A new name for the study, if its own is taken.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Restore runs, or a study with the runs that were deleted with it.

    Example: pmemdash bin restore --study nightly --name nightly-2025
    """
    _require_one_kind(runs, study)
    if study is not None:
        back = connect().post("bin", "studies", study, "restore", body=options.given(name=name))
        _done(back, f"Restored {back['name']} with {_runs(back)}. Any schedules of its plan stay off.", as_json)
    elif name is not None:
        raise typer.BadParameter("it goes with --study", param_hint="--name")
    else:
        back = connect().post("bin", "runs", "restore", body={"runs": runs})
        _done(back, f"Restored {_runs(back)}.", as_json)


@app.command()
def purge(
    runs: Runs = None, study: BinnedStudy = None, yes: options.Yes = False, as_json: options.AsJson = False
) -> None:
    """Remove runs or a study from the bin for good, raw files included. For admins.

    Example: pmemdash bin purge 14 15 --yes
    """
    _require_one_kind(runs, study)
    what = f"the study {study} and its runs" if study is not None else f"run {', '.join(runs or ())}"
    if not yes:
        prompts.confirm(f"Remove {what} for good?", instead="Add --yes.")
    path, body = (("studies", study), {}) if study is not None else (("runs",), {"runs": runs})
    _done(connect().post("bin", *path, "purge", body={**body, "confirm": True}), f"Purged {what}.", as_json)

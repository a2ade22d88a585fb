"""`pmemdash parse`."""

import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, cast

import typer

from pmemdash.cli import options, output
from pmemdash.cli.errors import ExitStatus
from pmemdash.cli.files import find_files
from pmemdash.cli.views.figures import show_file
from pmemdash.cli.views.notes import tell_passed_over

if TYPE_CHECKING:
    from pmemdash.formats.base import Hints
    from pmemdash.results.schemas import FileReport


def parse(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", readable=False, help="Files, archives or folders.")],
    hint: options.Hints = None,
    everything: options.Everything = False,
    as_json: options.AsJson = False,
) -> None:
    """Read result files and print their figures. It needs no server and stores nothing.

    Example: pmemdash parse fio.json iostat.txt --hint zone=Europe/Berlin
    """
    hints = options.hints(hint)
    found = find_files(paths)
    tell_passed_over(found.passed_over)
    reports = [report.model_dump(mode="json") for path in found.files for report in _reports(path, hints)]
    if as_json:
        output.emit(reports)
    else:
        for report in reports:
            show_file(report, everything=everything)
    if any(report["error"] for report in reports):
        raise typer.Exit(ExitStatus.FAILED)


def _reports(path: Path, hints: "Hints") -> list["FileReport"]:
    """One for a file, and one for each member of an archive."""
    from pmemdash.core.errors import TooLarge
    from pmemdash.results.intake import Intake, already_open
    from pmemdash.results.reading import report_item
    from pmemdash.results.schemas import FileReport

    name = bytes(path).decode(errors="replace")
    try:
        with path.open("rb") as given, tempfile.TemporaryFile() as copy, Intake() as intake:
            if not given.seekable():  # a pipe, as in `fio ... | pmemdash parse /dev/stdin`
                shutil.copyfileobj(given, copy)
            items = intake.take(path.name, already_open(given if given.seekable() else cast(BinaryIO, copy)))
            for item in items:
                item.name = name if item.name == item.source else name.removesuffix(path.name) + item.name
            return [report_item(item, hints) for item in items]
    except OSError as error:
        return [FileReport(name=name, format=None, error=f"{name}: {error.strerror or error}")]
    except TooLarge as error:
        return [FileReport(name=name, format=None, error=error.detail)]

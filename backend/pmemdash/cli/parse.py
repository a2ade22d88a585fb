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
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", readable=False, help="Files, or folders of them.")],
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
    reports = [_report(path, hints).model_dump(mode="json") for path in found.files]
    if as_json:
        output.emit(reports)
    else:
        for report in reports:
            show_file(report, everything=everything)
    if any(report["error"] for report in reports):
        raise typer.Exit(ExitStatus.FAILED)


def _report(path: Path, hints: "Hints") -> "FileReport":
    from pmemdash.results.reading import report_file
    from pmemdash.results.schemas import FileReport

    name = bytes(path).decode(errors="replace")
    try:
        with path.open("rb") as file:
            if file.seekable():
                return report_file(file, name, hints)
            with tempfile.TemporaryFile() as copy:  # a pipe, as in `fio ... | pmemdash parse /dev/stdin`
                shutil.copyfileobj(file, copy)
                copy.seek(0)
                return report_file(cast(BinaryIO, copy), name, hints)
    except OSError as error:
        return FileReport(name=name, format=None, error=f"{name}: {error.strerror or error}")

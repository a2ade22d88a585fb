"""`pmemdash report`."""

import os
import re
import uuid
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.completion import names_at
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import Refused
from pmemdash.cli.executions import study_id
from pmemdash.cli.views.values import size


class Format(StrEnum):
    HTML = "html"
    XLSX = "xlsx"
    CSV = "csv"
    BUNDLE = "bundle"


_ROUTES = {Format.HTML: "report", Format.XLSX: "numbers.xlsx", Format.CSV: "numbers.csv", Format.BUNDLE: "bundle"}
_SUFFIXES = {Format.HTML: ".html", Format.XLSX: ".xlsx", Format.CSV: ".csv", Format.BUNDLE: ".pmemdash.zip"}


def report(
    study: Annotated[
        str, typer.Option(metavar="NAME", help="The study's name or id.", autocompletion=names_at("studies"))
    ],
    wanted: Annotated[
        Format | None,
        typer.Option(
            "--format",
            help="html: the report. xlsx, csv: the numbers. bundle: all of it, for another instance.",
            show_default="by the file's ending, else html",
        ),
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option("--output", metavar="FILE", help="The file to save.", show_default="named after the study"),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Save a study as a report that works offline, as a table of its numbers, or as a bundle.

    Example: pmemdash report --study fio --output fio.html
    """
    ending = file.suffix.lower() if file else ""
    chosen = wanted or next(
        (each for each, suffix in _SUFFIXES.items() if ending and suffix.endswith(ending)), Format.HTML
    )
    api = connect()
    found = api.get("studies", study_id(api, study))
    path = file or Path(("-".join(re.findall(r"\w+", found["name"]))[:60] or "study") + _SUFFIXES[chosen])
    _require_free(path, force)
    _save(api.stream("studies", found["id"], _ROUTES[chosen]), path, force)

    size_bytes = path.stat().st_size
    if as_json:
        output.emit({"study": found["name"], "format": chosen.value, "path": str(path), "size_bytes": size_bytes})
    else:
        output.say(f"Saved {found['name']} as {path} ({size(size_bytes)}).")


def _require_free(path: Path, force: bool) -> None:
    if not path.parent.is_dir():
        raise Refused("file_error", f"There is no folder {path.parent}. Create it, or choose another --output.")
    if path.exists() and not path.is_file():
        raise Refused("file_error", f"{path} is not a regular file. Give --output the name of one.")
    if os.path.lexists(path) and not force:
        raise Refused("file_exists", f"{path} exists. Choose another name with --output, or replace it with --force.")


def _save(chunks: Iterable[bytes], path: Path, force: bool) -> None:
    """The file appears only when it is whole, so a broken download never takes an older export's place."""
    partial = path.with_name(f".pmemdash-{uuid.uuid4().hex}.part")
    try:
        with partial.open("xb") as file:
            file.writelines(chunks)
        _require_free(path, force)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

"""`pmemdash download`."""

import hashlib
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from pmemdash.cli import options, output
from pmemdash.cli.connection import connect
from pmemdash.cli.errors import CommandError, Refused
from pmemdash.cli.output import Document
from pmemdash.cli.views.progress import Transfer
from pmemdash.cli.views.values import count, size


def download(
    run: Annotated[str, typer.Argument(metavar="RUN", help="A run's number or id.")],
    to: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder to save them in.", show_default="run-NUMBER")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Save a run's raw files, byte for byte. No file is ever overwritten.

    Example: pmemdash download 12 --to raw/
    """
    api = connect()
    found = api.get("runs", run)
    folder = to or Path(f"run-{found['number']:d}")
    places = _places(folder, found["artifacts"])
    missing = {path: artifact for path, artifact in places.items() if not _is_there(path, artifact)}

    transfer = Transfer("Downloading")
    with transfer.showing(len(missing), sum(artifact["size_bytes"] for artifact in missing.values())):
        for path, artifact in missing.items():
            _save(api.stream("artifacts", artifact["id"], "content"), path, artifact["sha256"], transfer.advance)

    if as_json:
        files = [artifact | {"path": str(path), "saved": path in missing} for path, artifact in places.items()]
        output.emit({"folder": str(folder), "files": files})
    elif places:
        output.say(f"Saved {count(len(missing), 'file')} of run {found['number']} in {folder}.")
        rows = [
            (str(path), size(artifact["size_bytes"]), "" if path in missing else "was already there")
            for path, artifact in places.items()
        ]
        output.table(("File", "Size", ""), rows, figures={"Size"})
    else:
        output.say(f"Run {found['number']} has no files. Its status is {found['status']}.")


def _places(folder: Path, artifacts: list[Document]) -> dict[Path, Document]:
    several_targets = len({artifact["target"] for artifact in artifacts} - {None}) > 1
    places = {}
    for artifact in artifacts:
        own_folder = (several_targets and artifact["target"]) or ""
        path = folder / own_folder / artifact["name"].removeprefix(f"{own_folder}/" if own_folder else "")
        # Resolving also catches a link in the folder that points out of it.
        if ".." in Path(artifact["name"]).parts or folder.resolve() not in path.resolve().parents:
            raise Refused("unsafe_name", f"{artifact['name']} would land outside {folder}, so nothing was saved.")
        if path in places:
            raise Refused("unsafe_name", f"Two files would both be {path}, so nothing was saved.")
        places[path] = artifact
    return places


def _is_there(path: Path, artifact: Document) -> bool:
    if not os.path.lexists(path):
        return False
    if path.is_file():
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() == artifact["sha256"]:
                return True
    raise Refused("file_exists", f"{path} exists and differs, so nothing was saved. Choose another folder with --to.")


def _save(chunks: Iterable[bytes], path: Path, sha256: str, on_write: Callable[[int], None]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256()
    file = path.open("xb")
    try:
        with file:
            for chunk in chunks:
                digest.update(chunk)
                on_write(file.write(chunk))
        if digest.hexdigest() != sha256:
            raise CommandError("damaged_download", f"{path} arrived damaged, and was not kept. Download it again.")
    except BaseException:
        path.unlink()  # half a result file could pass for a whole one
        raise

"""The files that a person's paths stand for."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from pmemdash.cli.errors import CommandError, Refused


@dataclass(frozen=True)
class Found:
    files: list[Path]
    passed_over: dict[Path, str]  # what a folder holds besides, with the reason


def unreadable(path: Path | str, error: OSError) -> CommandError:
    return CommandError("unreadable_file", f"Cannot read {path}: {error.strerror or error}.")


def find_files(paths: Sequence[Path]) -> Found:
    """A folder stands for the files below it, by name. Any other path stands for itself, whether or not it exists."""
    found = Found([], {})
    for path in paths:
        found.files.extend(_walk(path, found.passed_over) if os.path.isdir(path) else [path])  # noqa: PTH112
    if not found.files:
        raise Refused("no_files", f"There are no files in {', '.join(map(str, paths))}.")
    return found


def _walk(folder: Path, passed_over: dict[Path, str]) -> Iterator[Path]:
    try:
        for path in sorted(folder.iterdir()):
            if path.name.startswith("."):
                passed_over[path] = "it is hidden"
            elif path.is_file():
                yield path
            elif not path.is_dir():
                passed_over[path] = "it is not a regular file"
            elif path.is_symlink():
                passed_over[path] = "it is a link to a folder"
            else:
                yield from _walk(path, passed_over)
    except OSError as error:
        raise unreadable(error.filename or folder, error) from error


def upload_names(files: Sequence[Path], given: Sequence[Path]) -> list[str]:
    """Each file's path from the folder that holds all that was given, so that `a/fio.json` stays apart from `b`'s."""

    def absolute(path: Path) -> Path:
        return Path(os.path.normpath(path.absolute()))

    root = os.path.commonpath([absolute(path).parent for path in given])
    return [os.fsencode(absolute(file).relative_to(root)).decode(errors="replace") for file in files]


def sizes_of(files: Sequence[Path]) -> Iterator[int]:
    """Raises for the first that is missing or cannot be opened."""
    for path in files:
        try:
            if not path.is_file():
                cause = "is not a regular file" if path.exists() else "does not exist"
                raise Refused("no_such_file", f"{path} {cause}.")
            with path.open("rb") as file:
                yield os.fstat(file.fileno()).st_size
        except OSError as error:
            raise unreadable(path, error) from error


class OutgoingFile:
    """A file for httpx2 to send. It is open only while it is read, so that thousands need one descriptor.

    httpx2 learns the length by `seek` and `tell`, then reads from the start to the end.
    """

    def __init__(self, path: Path, on_read: Callable[[int], None]) -> None:
        self._path, self._on_read = path, on_read
        self._file: BinaryIO | None = None
        self._position = self._reported = 0
        [self.size_bytes] = sizes_of([path])

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (self.size_bytes if whence == os.SEEK_END else 0)
        return self._position

    def read(self, size: int) -> bytes:
        try:
            self._file = self._file or self._path.open("rb")
            self._file.seek(self._position)
            chunk = self._file.read(size)
        except OSError as error:
            raise unreadable(self._path, error) from error
        self._position += len(chunk)
        if self._position > self.size_bytes or (not chunk and self._position < self.size_bytes):
            raise CommandError(
                "file_changed",
                f"{self._path} changed while it was being sent, so nothing was stored. Upload it once it is complete.",
            )
        if not chunk:
            self._file.close()
            self._file = None  # a request that met the rate limit is sent again
        self._on_read(self._position - self._reported)
        self._reported = self._position
        return chunk

"""A backup's file is private, and has its name only once it is whole and on the disk."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from pmemdash.core.errors import Conflict


@contextmanager
def whole_file(path: Path, *, overwrite: bool) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():
        raise Conflict(f"{path} is not a file. Name a file, or - for standard output.", code="not_a_file")
    path = path.resolve()
    if path.exists() and not overwrite:
        raise _exists(path)
    fd, name = tempfile.mkstemp(prefix=".pmemdash-backup-", suffix=".partial", dir=path.parent)
    draft = Path(name)
    try:
        with os.fdopen(fd, "wb") as file:
            yield file
            file.flush()
            os.fsync(fd)
        if overwrite:
            draft.replace(path)
        else:
            _name_if_free(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def _name_if_free(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except OSError as error:
        if path.exists():
            raise _exists(path) from error
        if error.errno not in (errno.EPERM, errno.ENOTSUP, errno.ENOSYS):
            raise
        draft.rename(path)  # FAT and some network file systems have no links


def _exists(path: Path) -> Conflict:
    return Conflict(f"{path} exists. Choose another name, or add --overwrite.", code="file_exists")

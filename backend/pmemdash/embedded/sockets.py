"""The private folder that holds the sockets of PostgreSQL and Redis. Neither listens on the network."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pmemdash.embedded.files import private_dir

# A socket's whole path has at most 107 bytes, and libpq, kombu and redis-py each read punctuation their own way.
_USABLE = re.compile(r"[A-Za-z0-9_./-]{1,80}")


@contextmanager
def open_dir(path: Path) -> Iterator[int]:
    fd = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield fd
    finally:
        os.close(fd)


@contextmanager
def socket_dir(folder: Path) -> Iterator[Path]:
    """A short, plain path to FOLDER/sockets, good in any process of this user while the block lasts."""
    path = private_dir(folder / "sockets")
    path.chmod(0o700)
    with open_dir(path) as fd:
        yield path if _USABLE.fullmatch(str(path)) else Path(f"/proc/{os.getpid()}/fd/{fd}")

"""A file that each process touches while it works, for a container's health check. It is off unless a folder is set."""

import os
import time
from pathlib import Path

FOLDER_VARIABLE = "PMEMDASH_PULSE_DIR"
_STALE_S = 30


def _file(kind: str) -> Path | None:
    folder = os.environ.get(FOLDER_VARIABLE)
    return Path(folder, f"pmemdash-{kind}.pulse") if folder else None


def beat(kind: str) -> None:
    if file := _file(kind):
        file.touch()


def is_beating(kind: str) -> bool:
    file = _file(kind)
    return file is not None and file.exists() and time.time() - file.stat().st_mtime < _STALE_S

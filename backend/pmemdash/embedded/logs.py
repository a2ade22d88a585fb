"""The log file of a child process."""

import os
import textwrap
from pathlib import Path
from typing import BinaryIO

from pmemdash.embedded.files import open_private

MAX_BYTES = 20_000_000


class Log:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._start = 0

    def open(self) -> BinaryIO:
        file = open(self.path, "ab", opener=open_private)  # noqa: SIM115
        self._start = file.tell()
        return file

    def tail(self, lines: int = 15) -> str:
        """The last lines written since `open`, indented."""
        with self.path.open("rb") as file:
            file.seek(max(self._start, file.seek(0, os.SEEK_END) - 8192))
            text = file.read().decode(errors="replace")
        return textwrap.indent("\n".join(text.splitlines()[-lines:]) or "(empty)", "    ")

    def rotate(self) -> None:
        """Move the text of a long log to NAME.1. The child keeps the file open, so it is copied and emptied."""
        if self.path.exists() and self.path.stat().st_size > MAX_BYTES:
            with self.path.open("r+b") as file, open(f"{self.path}.1", "wb", opener=open_private) as older:
                while chunk := file.read(1 << 20):
                    older.write(chunk)
                file.truncate(0)
            self._start = 0

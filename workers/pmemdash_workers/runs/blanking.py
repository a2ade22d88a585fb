"""Keeps a run's passwords out of its log, its failure and its files."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO, cast

from pmemdash.workloads.base import HIDDEN

_UNMISTAKABLE = 8  # a shorter one is blanked only where it stands alone, or "12" would ruin every figure
_PIECE_BYTES = 2**22


class Blanker:
    def __init__(self, passwords: Iterable[str]) -> None:
        patterns = [
            re.escape(each) if len(each) >= _UNMISTAKABLE else rf"(?<![\w.]){re.escape(each)}(?!\w|\.\d)"
            for each in sorted(set(passwords) - {"", HIDDEN}, key=len, reverse=True)
        ]
        self._pattern = "|".join(patterns)

    def text(self, text: str) -> str:
        return re.sub(self._pattern, HIDDEN, text) if self._pattern else text

    @contextmanager
    def file(self, file: BinaryIO) -> Iterator[BinaryIO]:
        if not self._pattern:
            yield file
            return
        with tempfile.TemporaryFile() as copy:
            while piece := file.read(_PIECE_BYTES) + file.readline(_PIECE_BYTES):
                copy.write(re.sub(self._pattern.encode(), HIDDEN.encode(), piece))
            copy.seek(0)
            yield cast(BinaryIO, copy)

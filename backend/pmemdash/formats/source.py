"""A file as every parser reads it: clean text, in pieces of whole lines, however it was saved."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from pmemdash.formats.base import Hints, Parsed, ParseError
from pmemdash.formats.encodings import find_encoding, is_workbook

CHUNK_BYTES = 1 << 20
_MAX_WARNINGS = 20
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][A-Z0-9]|[=>])")
_LINE_END = re.compile(r"\r{1,3}\n|\r")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_ZEROS = re.compile(r"\0+")


class Source:
    """The file, its name, the hints given for it, and the warnings raised so far."""

    def __init__(self, file: BinaryIO, name: str, hints: Hints) -> None:
        self.file = file
        self.name = name
        self.hints = hints
        self.warnings: list[str] = []
        self._skipped = 0
        self._first_skipped = 0
        file.seek(0)
        head = file.read(CHUNK_BYTES)
        if not head:
            raise ParseError("the file is empty")
        self.is_workbook = is_workbook(head, name)  # then it has no text, and only `file` can be read
        self.encoding = "utf-8" if self.is_workbook else find_encoding(head, name, hints.encoding)

    def chunks(self, size_bytes: int = CHUNK_BYTES) -> Iterator[tuple[int, str]]:
        """From the top, pieces of whole lines, each with the number of its first line.

        Every line ends in `\\n`, but for a last line that had no end. That one comes as a piece of its own.
        """
        self.file.seek(0)
        decoder = codecs.getincrementaldecoder(self.encoding)("replace")
        line = 1
        held: list[str] = []
        while data := self.file.read(size_bytes):
            text = decoder.decode(data)
            cut = text.rfind("\n") + 1 or text.rstrip("\r").rfind("\r") + 1
            if cut:
                chunk = _clean("".join([*held, text[:cut]]))
                held = []
                yield line, chunk
                line += chunk.count("\n")
            held.append(text[cut:])
        whole, end, last = _clean("".join(held).rstrip("\0\x1a")).rpartition("\n")
        if end:
            yield line, whole + end
        if last:
            yield line + whole.count("\n") + len(end), last

    def warn(self, message: str) -> None:
        if message not in self.warnings and len(self.warnings) < _MAX_WARNINGS:
            self.warnings.append(message)

    def warn_cut(self, what: str) -> None:
        self.warn(f"The file is cut off: its last {what} is incomplete and was left out.")

    def skip(self, line: int) -> None:
        """Note a line that should hold figures and cannot be read. All such lines share one warning."""
        self._first_skipped = min(self._first_skipped or line, line)
        self._skipped += 1

    def all_warnings(self) -> list[str]:
        if not self._skipped:
            return self.warnings
        more = f" and {self._skipped - 1} more" if self._skipped > 1 else ""
        return [*self.warnings, f"Values that cannot be read were left out, on line {self._first_skipped}{more}."]

    def nothing_found(self, what: str) -> ParseError:
        """The error for a file of the right format that holds no figures."""
        if self._skipped:
            return ParseError(f"no {what} can be read: its values do not fit the columns", self._first_skipped)
        return ParseError(f"the file holds no whole {what}. It may have been cut off")


@dataclass(frozen=True, slots=True)
class Parser:
    """One format. `version` is stored with results: raise it when the same file would give other figures."""

    name: str
    version: int
    recognises: Callable[[str], bool]  # given a piece of the file's text
    read: Callable[[Source, Parsed], None]  # fills in the Parsed, or raises ParseError


def _clean(text: str) -> str:
    if "\r" in text:
        text = _LINE_END.sub("\n", text) if _LONE_RETURN.search(text) else text.replace("\r", "")
    if "\x1b" in text:
        text = _ESCAPE.sub("", text)
    if "\0" in text:
        text = _ZEROS.sub("\n", text)
    if not text.isascii():
        text = text.replace("\ufeff", "").replace("\u200b", "").replace("\xa0", " ").replace("\u202f", " ")
    return text

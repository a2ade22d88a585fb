"""From the files that a person gave to the files that are kept: unpacked, within the limits, and without secrets.

The API, `pmemdash upload` and `pmemdash parse` all go through here, so they agree on every name and hash.
"""

import hashlib
import io
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any, BinaryIO, Self, cast

from pmemdash.core.errors import TooLarge
from pmemdash.formats.archives import DAMAGE, Archive, is_cut, open_archive
from pmemdash.formats.redaction import redact

MAX_FILE_BYTES = 2**30
MAX_UNPACKED_BYTES = 5 * 2**30
MAX_MEMBERS = 20_000
MAX_NESTING = 3
_MAX_NAME_LENGTH = 500

Opener = Callable[[], AbstractContextManager[BinaryIO]]


@dataclass
class Item:
    """One file as it would be stored, or the reason why it cannot be."""

    name: str
    source: str  # the given file that it is, or came out of
    open: Opener | None = None
    sha256: str = ""
    size_bytes: int = 0
    redacted: bool = False
    warnings: list[str] = field(default_factory=list)
    problem: str | None = None


def safe_name(name: str) -> str:
    """A relative path of printable characters. It only names the file: nothing is ever written there."""
    printable = "".join(char if char.isprintable() else "_" for char in name.replace("\\", "/"))
    parts = [part for part in printable[-_MAX_NAME_LENGTH:].split("/") if part not in ("", ".", "..")]
    return "/".join(parts) or "unnamed"


def already_open(file: BinaryIO) -> Opener:
    return lambda: nullcontext(file)


class _Span(io.RawIOBase):
    """A part of the scratch file, as a file of its own."""

    def __init__(self, descriptor: int, start: int, size: int) -> None:
        self._descriptor, self._start, self._size, self._position = descriptor, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(offset + (0, self._position, self._size)[whence], 0)
        return self._position

    def readinto(self, buffer: Any) -> int:
        wanted = max(min(len(buffer), self._size - self._position), 0)
        data = os.pread(self._descriptor, wanted, self._start + self._position)
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


class Intake:
    """What it unpacks or redacts goes into one scratch file, so that 20,000 members need one descriptor."""

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryFile()  # noqa: SIM115
        self._members = 0
        self._unpacked_bytes = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.close()

    def take(self, name: str, opener: Opener) -> list[Item]:
        """Raises TooLarge, naming the limit."""
        source = safe_name(name)
        return list(self._take(Item(source, source, opener), depth=0))

    def take_whole(self, name: str, file: BinaryIO) -> Item:
        """A file that is kept as one, whatever it is, as those of a launched run are."""
        return self._finish(Item(name, name, already_open(file)), file)

    def _take(self, item: Item, depth: int) -> Iterator[Item]:
        assert item.open is not None
        with item.open() as file:
            members: list[Item] = []
            try:
                archive = open_archive(item.name, file)
                if archive is not None and depth == MAX_NESTING:
                    raise TooLarge(f"{item.source} has archives over {MAX_NESTING} deep. Unpack it first.")
                for member in self._unpack(item, archive) if archive else ():
                    members += self._take(member, depth + 1) if member.open else [member]
            except DAMAGE as error:
                problem = f"The archive is damaged, so none of it was read: {error}."
                if is_cut(error) and members:
                    yield from members
                    problem = "The archive is cut off. The files before the cut were read."
                yield Item(item.name, item.source, problem=problem)
                return
            if archive is None:
                yield self._finish(item, file)
            else:
                yield from members or [Item(item.name, item.source, problem="The archive holds no files.")]

    def _unpack(self, holder: Item, archive: Archive) -> Iterator[Item]:
        self._refuse_beyond_limits(holder, archive.stated_count, archive.stated_bytes)
        for member in archive.members:
            self._members += 1
            self._refuse_beyond_limits(holder, 0, member.size_bytes)
            name = safe_name(member.name)
            inside = name.split("/")[holder.name.count("/") + 1 :]
            if any(part.startswith(".") or part == "__MACOSX" for part in inside):
                continue
            item = Item(name, holder.source, warnings=list(holder.warnings))
            if member.blocks is None:
                item.problem = "It is a link or a device, not a file."
            else:
                _refuse_large(item, member.size_bytes)
                self._extract(item, member.blocks, whole_or_nothing=not archive.is_one_file)
            yield item

    def _extract(self, item: Item, blocks: Iterator[bytes], *, whole_or_nothing: bool) -> None:
        start = self._scratch.seek(0, os.SEEK_END)
        while True:
            try:
                block = next(blocks, b"")
            except DAMAGE as error:
                if whole_or_nothing or not is_cut(error):
                    item.problem = f"It cannot be unpacked: {error}."
                    return
                item.warnings.append("The compressed file is cut off, so only its first part was read.")
                break
            if not block:
                break
            self._scratch.write(block)
            self._unpacked_bytes += len(block)
            _refuse_large(item, self._scratch.tell() - start)
            self._refuse_beyond_limits(item, 0, 0)
        item.open = self._opener_from(start)

    def _opener_from(self, start: int) -> Opener:
        self._scratch.flush()
        span = partial(_Span, self._scratch.fileno(), start, self._scratch.tell() - start)
        return lambda: cast(BinaryIO, io.BufferedReader(span()))

    def _refuse_beyond_limits(self, item: Item, more_members: int, more_bytes: int) -> None:
        if self._members + more_members > MAX_MEMBERS:
            raise TooLarge(f"With {item.source}, the archives hold over {MAX_MEMBERS:,} files. Send fewer at a time.")
        if self._unpacked_bytes + more_bytes > MAX_UNPACKED_BYTES:
            raise TooLarge(f"With {item.source}, the archives unpack to over 5 GiB. Send fewer at a time.")

    def _finish(self, item: Item, file: BinaryIO) -> Item:
        _refuse_large(item, file.seek(0, os.SEEK_END))
        file.seek(0)
        start = self._scratch.seek(0, os.SEEK_END)
        item.redacted = redact(file, cast(BinaryIO, self._scratch))
        if item.redacted:
            item.open = self._opener_from(start)
        with item.open() if item.redacted and item.open else nullcontext(file) as kept:
            item.sha256, item.size_bytes = measure(kept)
        return item


def _refuse_large(item: Item, size_bytes: int) -> None:
    if size_bytes > MAX_FILE_BYTES:
        raise TooLarge(f"{item.name} is over the limit of 1 GiB a file. Split it.")


def measure(file: BinaryIO) -> tuple[str, int]:
    """A file's SHA-256 and its size."""
    file.seek(0)
    digest = hashlib.sha256()
    for block in iter(partial(file.read, 2**20), b""):
        digest.update(block)
    return digest.hexdigest(), file.tell()

"""gzip, bzip2, xz, zip and tar, as streams of members. Nothing is ever written under a member's own name."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, Any, BinaryIO, cast

from pmemdash.formats import zip_members
from pmemdash.formats.zip_members import BLOCK_BYTES

DAMAGE = (
    *(EOFError, OSError, OverflowError, RuntimeError, ValueError),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError),
)
_COMPRESSED: dict[re.Pattern[bytes], Callable[[BinaryIO], Any]] = {
    re.compile(rb"\x1f\x8b\x08"): gzip.open,
    re.compile(rb"BZh[1-9]1AY&SY"): bz2.open,
    re.compile(rb"\xfd7zXZ\x00"): lzma.open,
}
_SUFFIX = re.compile(r"(?<=[^/])(\.tar)?\.(gz|bz2|xz|tgz|tbz2|txz|tar|zip)$", re.IGNORECASE)
_DOCUMENT_MARKS = {"[Content_Types].xml", "mimetype"}  # a workbook is a zip file too
_MAX_HEADER_BYTES = 2**26  # of one tar file: 3 KiB for each of the 20,000 members that an upload may have


@dataclass(frozen=True)
class Member:
    """Read it before asking for the next. Reading may raise one of DAMAGE."""

    name: str  # below a folder named after the archive
    blocks: Iterator[bytes] | None  # None for what is no regular file
    size_bytes: int = 0  # as far as the archive states it


@dataclass(frozen=True)
class Archive:
    members: Iterator[Member]
    stated_count: int = 0
    stated_bytes: int = 0
    is_one_file: bool = False


def open_archive(name: str, file: BinaryIO) -> Archive | None:
    """None for any other file. Raises one of DAMAGE."""
    file.seek(0)
    head = file.read(512)
    file.seek(0)
    stem = _SUFFIX.sub("", name)
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return None if name.lower().endswith((".xlsx", ".xlsm", ".ods")) else _zip(stem, zipfile.ZipFile(file))
    if _is_tar(head):
        return Archive(_tar_members(stem, file))
    for magic, decompress in _COMPRESSED.items():
        if magic.match(head):
            stream = decompress(file)
            inner = stream.read(512)
            stream.seek(0)
            if _is_tar(inner):
                return Archive(_tar_members(stem, stream))
            return Archive(iter([Member(stem, _blocks(stream))]), is_one_file=True)
    return None


def is_cut(error: Exception) -> bool:
    """What comes before a cut is sound. After any other damage, none of it can be trusted."""
    return isinstance(error, EOFError) or (isinstance(error, tarfile.ReadError) and "end of data" in str(error))


def _is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    # read1 hands over what it has before it meets a cut, where read would drop it.
    return iter(partial(stream.read1 if isinstance(stream, io.BufferedIOBase) else stream.read, BLOCK_BYTES), b"")


def _zip(folder: str, archive: zipfile.ZipFile) -> Archive | None:
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    if any(entry.filename in _DOCUMENT_MARKS for entry in entries):
        return None

    def member(entry: zipfile.ZipInfo) -> Member:
        is_link = entry.external_attr >> 28 == 0o12
        blocks = None if is_link else zip_members.content(archive, entry)
        return Member(f"{folder}/{entry.filename}", blocks, entry.file_size)

    return Archive(map(member, entries), len(entries), sum(entry.file_size for entry in entries))


class _Headers:
    """A tar stream that refuses what would fill the memory: tarfile reads a header of any size whole, and keeps it."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self.seek, self.tell = stream, stream.seek, stream.tell
        self._left = _MAX_HEADER_BYTES
        self.in_content = False

    def seekable(self) -> bool:
        return True

    def read(self, size: int) -> bytes:
        self._left -= 0 if self.in_content else size
        if size < 0 or self._left < 0:
            raise tarfile.ReadError(f"its headers state over {_MAX_HEADER_BYTES >> 20} MiB of names and attributes")
        return self._stream.read(size)


def _tar_entries(archive: tarfile.TarFile, headers: _Headers) -> Iterator[tarfile.TarInfo]:
    last = -1
    while entry := archive.next():
        if entry.size < 0 or entry.offset <= last:  # tarfile would go back, and round for ever
            raise tarfile.ReadError("a member has a negative size")
        last, headers.in_content = entry.offset, True
        yield entry
        headers.in_content = False


def _tar_members(folder: str, stream: BinaryIO) -> Iterator[Member]:
    headers = _Headers(stream)
    with tarfile.open(fileobj=cast(BinaryIO, headers), mode="r:") as archive:
        for entry in _tar_entries(archive, headers):
            if not entry.isdir():
                content = archive.extractfile(entry) if entry.isfile() else None
                yield Member(
                    f"{folder}/{entry.name}", content and iter(partial(content.read, BLOCK_BYTES), b""), entry.size
                )
        # tarfile takes a cut between two members for the end, and a checksum is compared only at the very end.
        stream.seek(archive.offset)
        if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise EOFError("its end is missing")
        stream.read(2**20)

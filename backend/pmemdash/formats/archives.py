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
from typing import IO, Any, BinaryIO

BLOCK_BYTES = 2**16
DAMAGE = (EOFError, OSError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
_COMPRESSED: dict[re.Pattern[bytes], Callable[[BinaryIO], Any]] = {
    re.compile(rb"\x1f\x8b\x08"): gzip.open,
    re.compile(rb"BZh[1-9]1AY&SY"): bz2.open,
    re.compile(rb"\xfd7zXZ\x00"): lzma.open,
}
_SUFFIX = re.compile(r"(?<=[^/])(\.tar)?\.(gz|bz2|xz|tgz|tbz2|txz|tar|zip)$", re.IGNORECASE)
_DOCUMENT_MARKS = {"[Content_Types].xml", "mimetype"}  # a workbook is a zip file too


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
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    if any(entry.filename in _DOCUMENT_MARKS for entry in entries):
        return None

    def content(entry: zipfile.ZipInfo) -> Iterator[bytes]:
        if entry.flag_bits & 1:
            raise ValueError("it is encrypted")
        with archive.open(entry) as stream:
            yield from _blocks(stream)

    def member(entry: zipfile.ZipInfo) -> Member:
        is_link = entry.external_attr >> 28 == 0o12
        return Member(f"{folder}/{entry.filename}", None if is_link else content(entry), entry.file_size)

    return Archive(map(member, entries), len(entries), sum(entry.file_size for entry in entries))


def _tar_members(folder: str, stream: BinaryIO) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for entry in archive:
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

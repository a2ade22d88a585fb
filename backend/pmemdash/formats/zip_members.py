"""A zip member's content in bounded memory.

zipfile unpacks all of the bzip2 or LZMA data that it has read at once, and a kilobyte of that can hold gigabytes.
"""

import bz2
import copy
import lzma
import struct
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO
from zipfile import ZIP_BZIP2, ZIP_LZMA, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

BLOCK_BYTES = 2**16
UNBOUNDED_METHODS = (ZIP_BZIP2, ZIP_LZMA)
_LZMA_HEADER = struct.Struct("<4xBI")  # its packed settings, and the size of its dictionary
_MAX_DICTIONARY_BYTES = 2**28


def content(archive: ZipFile, entry: ZipInfo) -> Iterator[bytes]:
    """Exactly the bytes that the entry states, or one of `archives.DAMAGE`."""
    if entry.flag_bits & 1:
        raise ValueError("it is encrypted")
    size = checksum = 0
    with ExitStack() as stack:
        stream = stack.enter_context(archive.open(_unchecked(entry)))
        if entry.compress_type == ZIP_BZIP2:
            stream = stack.enter_context(bz2.open(stream))
        elif entry.compress_type == ZIP_LZMA:
            stream = stack.enter_context(lzma.open(stream, format=lzma.FORMAT_RAW, filters=[_lzma(stream, entry)]))
        while size < entry.file_size and (block := stream.read(min(BLOCK_BYTES, entry.file_size - size))):
            size, checksum = size + len(block), zlib.crc32(block, checksum)
            yield block
        # LZMA data need not mark its end.
        if size < entry.file_size or (entry.compress_type != ZIP_LZMA and stream.read(1)):
            raise BadZipFile("its size is not the one that the archive states")
    if checksum != entry.CRC:
        raise BadZipFile("its checksum is wrong")


def _unchecked(entry: ZipInfo) -> ZipInfo:
    """An entry that makes zipfile give all that there is, and leave the unbounded methods packed."""
    loose = copy.copy(entry)
    del loose.CRC
    loose.file_size = max(entry.file_size, entry.compress_size) + 1
    if entry.compress_type in UNBOUNDED_METHODS:
        loose.compress_type = ZIP_STORED
    return loose


def _lzma(stream: IO[bytes], entry: ZipInfo) -> dict[str, int]:
    if len(header := stream.read(_LZMA_HEADER.size)) < _LZMA_HEADER.size:
        raise BadZipFile("its LZMA header is cut off")
    settings, dictionary = _LZMA_HEADER.unpack(header)
    if (dictionary := min(dictionary, entry.file_size)) > _MAX_DICTIONARY_BYTES:
        raise ValueError("its LZMA dictionary is over 256 MiB. Pack it again with a smaller one")
    bits = {"lc": settings % 9, "lp": settings // 9 % 5, "pb": settings // 45}
    return {"id": lzma.FILTER_LZMA1, "dict_size": max(dictionary, 4096)} | bits

"""The backup file. Every later release must read it, so add fields, and raise VERSION for any other change.

It is UTF-8 text, compressed with zstd, and is written and read in one pass:

    pmemdash backup VERSION
    a Header, as one line of JSON
    for each table:  {"table": TableHead}, its rows in COPY's text format, the line `\\.`, a TableSum
    {"end": the SHA-256 of the lines above, but for the rows, which their TableSum covers}
"""

import hashlib
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, TypeVar

import zstandard
from pydantic import AwareDatetime, BaseModel, ValidationError

from pmemdash.core.errors import Invalid

VERSION = 1
_FIRST_LINE = re.compile(rb"pmemdash backup (\d{1,9})\n")
_END_OF_ROWS = b"\\.\n"  # COPY doubles every backslash in a value, so no row looks like this
_LONGEST_LINE = 2**30  # PostgreSQL's own limit for a row


class Header(BaseModel):
    created_at: AwareDatetime
    pmemdash_version: str
    postgres_version: str
    revision: str
    key_fingerprint: str | None


class TableHead(BaseModel):
    name: str
    columns: list[str]
    sequences: dict[str, int]  # the last number that each numbered column gave out


class TableSum(BaseModel):
    rows: int
    sha256: str


class Manifest(Header):
    format_version: int
    tables: dict[str, TableSum]


Part = TypeVar("Part", bound=BaseModel)


class Damaged(Invalid):
    code = "damaged_backup"

    def __init__(self, cause: str) -> None:
        super().__init__(f"The backup is damaged: {cause}. Copy it again, or use another.")


class Newer(Invalid):
    code = "newer_backup"

    def __init__(self, cause: str) -> None:
        super().__init__(f"A newer pmemdash wrote this backup: {cause}. Upgrade this pmemdash first.")


class Writer:
    def __init__(self, out: BinaryIO, header: Header) -> None:
        self._out = zstandard.ZstdCompressor().stream_writer(out, closefd=False)
        self._digest = hashlib.sha256()
        self._manifest = Manifest(**dict(header), format_version=VERSION, tables={})
        self._line(f"pmemdash backup {VERSION}")
        self._line(header.model_dump_json())

    def add(self, table: TableHead, rows: Iterable[bytes]) -> None:
        self._line(json.dumps({"table": table.model_dump()}))
        digest, count = hashlib.sha256(), 0
        for data in rows:
            digest.update(data)
            count += data.count(b"\n")
            self._out.write(data)
        self._out.write(_END_OF_ROWS)
        total = self._manifest.tables[table.name] = TableSum(rows=count, sha256=digest.hexdigest())
        self._line(total.model_dump_json())

    def finish(self) -> Manifest:
        self._line(json.dumps({"end": self._digest.hexdigest()}))
        self._out.flush(zstandard.FLUSH_FRAME)
        return self._manifest

    def _line(self, text: str) -> None:
        line = text.encode() + b"\n"
        self._digest.update(line)
        self._out.write(line)


class Reader:
    """What it gives is proven only once `finish` has returned."""

    def __init__(self, source: BinaryIO) -> None:
        stream = zstandard.ZstdDecompressor().stream_reader(source, read_across_frames=True, closefd=False)
        self._in = io.BufferedReader(stream)  # type: ignore[type-var,arg-type,unused-ignore]
        self._digest = hashlib.sha256()
        self._sums: dict[str, TableSum] = {}
        self._version = self._read_version()
        self.header = _as(Header, self._document())
        self.tables = self._tables()

    def finish(self) -> Manifest:
        """Check whatever has not been read."""
        for _ in self.tables:
            pass
        return Manifest(**dict(self.header), format_version=self._version, tables=self._sums)

    def _read_version(self) -> int:
        try:
            line = self._in.readline(32)
        except zstandard.ZstdError:
            line = b""
        if not (match := _FIRST_LINE.fullmatch(line)):
            raise Invalid(
                "This is not a file that `pmemdash admin backup` wrote, or it is damaged or cut short at its start.",
                code="not_a_backup",
            )
        if (version := int(match[1])) > VERSION:
            raise Newer(f"it has format {version}, and this pmemdash reads up to {VERSION}")
        self._digest.update(line)
        return version

    def _tables(self) -> Iterator[tuple[TableHead, Iterator[bytes]]]:
        while True:
            so_far, entry = self._digest.hexdigest(), self._document()
            if "table" not in entry:
                break
            table = _as(TableHead, entry["table"])
            rows = self._rows(table.name)
            yield table, rows
            for _ in rows:
                pass
        if entry.get("end") != so_far:
            raise Damaged("its manifest does not match its checksum")
        if self._read(1):
            raise Damaged("something follows its end")

    def _rows(self, name: str) -> Iterator[bytes]:
        digest, count = hashlib.sha256(), 0
        while (row := self._line()) != _END_OF_ROWS:
            digest.update(row)
            count += 1
            yield row
        self._sums[name] = _as(TableSum, self._document())
        if self._sums[name] != TableSum(rows=count, sha256=digest.hexdigest()):
            raise Damaged(f"the table {name} does not match its checksum")

    def _document(self) -> dict[str, Any]:
        line = self._line()
        self._digest.update(line)
        try:
            document = json.loads(line)
        except (ValueError, RecursionError):
            document = None
        if not isinstance(document, dict):
            raise Damaged("its manifest cannot be read")
        return document

    def _line(self) -> bytes:
        if not (line := self._read(_LONGEST_LINE)).endswith(b"\n"):
            raise Damaged("it is cut short")
        return line

    def _read(self, most: int) -> bytes:
        try:
            return self._in.readline(most)
        except zstandard.ZstdError as error:
            raise Damaged("it cannot be decompressed") from error


def _as(part: type[Part], document: object) -> Part:
    try:
        return part.model_validate(document)
    except ValidationError as error:
        raise Damaged("its manifest cannot be read") from error


def verify(source: BinaryIO) -> Manifest:
    return Reader(source).finish()

"""The inputs that each target starts from."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import openpyxl

from backend.fuzz.targets import as_input
from backend.tests.formats.applications.test_redaction import LINES
from pmemdash.formats import named_numbers
from pmemdash.formats.base import ParseError
from pmemdash.formats.registry import FORMATS, detect, parse

_BACKEND = Path(__file__).parents[1]
_SMALL_BYTES = 4000
_MAX_BYTES = 20_000
_ROWS = (("Config", "threads", "IOPS", "Latency (ms)"), ("nvme", 4, 1200.5, 0.25), ("pmem", 4, 9100, 0.03))
_SQLSERVER_CONFIG = (
    b"SQL Server configuration of tpcc\nBenchmark: none\nFile: data, nvme, 8 MB, E:\\a.mdf\nFile: log, pmem, 1 MB, F:\n"
    b"Misplaced: a.mdf\nLabelled: nvme\nIn force: pmem-log\n"
)
_TABLES = (
    "\n".join(",".join(map(str, row)) for row in _ROWS),
    "Pattern;NVMe;PMem\nIOPS;1.200,5;9.100\nBandwidth (MB/s);4,5;36\n",
    "| Device | IOPS | p99 latency |\n|---|---|---|\n| nvme | 12k | <1 ms |\n| pmem | 1.2M | 9 us |\n",
    "Time\tIOPS\tLatency (us)\n" + "".join(f"2024-03-01 10:00:0{second}\t100\t7.5\n" for second in range(6)),
)


def fixtures() -> list[Path]:
    tests = _BACKEND / "tests" / "formats"
    return [*sorted(tests.glob("**/fixtures/**/*")), tests / "tables" / "example.json"]


def seeds_by_target(paths: Iterable[Path]) -> dict[str, list[bytes]]:
    seeds: dict[str, list[bytes]] = defaultdict(list)
    for path in paths:
        if path.is_file() and path.name not in ("README.md", "expected.json"):
            content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            for format, piece in _pieces(content, path.name):
                seeds[format].append(as_input(piece, path.name))
    seeds["table"] += [*(as_input(f"{table}\n".encode()) for table in _TABLES), as_input(_workbook(), "a.xlsx")]
    seeds[named_numbers.PARSER.name].append(as_input(b"It took 12.5 ms\nScore: 1,234.5\n"))
    seeds["sqlserver-config"].append(as_input(_SQLSERVER_CONFIG))
    seeds["detection"] = [min(inputs, key=len) for inputs in seeds.values()]
    seeds["archives"] = list(_archives())
    lines = [line.replace("§", "s3cret") + "\n" for line in LINES]
    seeds["redaction"] = [*map(str.encode, lines), lines[0].encode("utf-16"), json.dumps(lines[:6]).encode()]
    seeds["plans"] = [path.read_bytes() for path in sorted(_BACKEND.glob("pmemdash/planning/built_in/*.yaml"))]
    return dict(seeds)


def _pieces(content: bytes, name: str) -> Iterator[tuple[str, bytes]]:
    """A small input runs faster, and a mutation of it is likelier to matter."""
    if (format := detect(io.BytesIO(content), name)) is None:
        return
    if format in ("fio-text", "fio-terse", "fio") and b"\n3;fio-" in b"\n" + content:
        yield "fio-terse", next(line for line in content.splitlines(True) if line.startswith(b"3;fio-"))
    size = _SMALL_BYTES
    while size < min(len(content), _MAX_BYTES) and not _reads(content[:size], name):
        size += size // 2
    if size <= _MAX_BYTES:
        yield format, content if size >= len(content) else content[: content.rfind(b"\n", 0, size) + 1 or size]
    if format == "fio" and (start := content.find(b"\nRun status group")) > 0 and "fio-text" in FORMATS:
        yield "fio-text", content[max(content.find(b"\n}\n", 0, start), 0) : start + 400][-_MAX_BYTES:]


def _reads(content: bytes, name: str) -> bool:
    try:
        parse(io.BytesIO(content), name)
    except ParseError:
        return False
    return True


def _workbook() -> bytes:
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in _ROWS:
        book.worksheets[0].append(row)
    book.save(out)
    return out.getvalue()


def _archives() -> Iterator[bytes]:
    content = b"IOPS\n100\nPGPASSWORD=s3cret\n"
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        with zipfile.ZipFile(out := io.BytesIO(), "w", method) as archive:
            archive.writestr("run/ä.csv", content)
            with archive.open("b.gz", "w", force_zip64=True) as member:
                member.write(gzip.compress(content, mtime=0))
        yield out.getvalue()
    for format in (tarfile.PAX_FORMAT, tarfile.GNU_FORMAT):
        with tarfile.open(fileobj=(out := io.BytesIO()), mode="w", format=format) as tar:
            entry = tarfile.TarInfo("run/" + "ä" * 60)
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
        yield out.getvalue()[:3072]
    for compress in (gzip.compress, bz2.compress, lzma.compress):
        yield from (compress(content), compress(out.getvalue()))

"""Archives that would fill the memory, or never end."""

import gzip
import io
import struct
import tarfile
import tracemalloc
import zipfile

import pytest

from backend.tests.formats.reading import read
from pmemdash.formats.base import ParseError
from pmemdash.results.intake import Intake, already_open

METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
CRC, SIZE = 16, 24  # places in a zip file's central directory


def zipped(content, method, name="a.txt", stating=None):
    with zipfile.ZipFile(out := io.BytesIO(), "w", method) as archive:
        archive.writestr(name, content)
    data = bytearray(out.getvalue())
    for place, value in (stating or {}).items():
        struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + place, value)
    return bytes(data)


def unpack(data):
    """Each member's content, or its problem."""
    with Intake() as intake:
        return [item.problem or item.open().read() for item in intake.take("a", already_open(io.BytesIO(data)))]


def tar_header(kind, size):
    entry = tarfile.TarInfo("a")
    entry.type, entry.size = kind, size
    return entry.tobuf(tarfile.GNU_FORMAT)


@pytest.mark.parametrize("method", METHODS)
def test_a_zip_member_is_given_whole_or_not_at_all(method):
    content = b"".join(b"%d\n" % number for number in range(30_000))
    assert unpack(zipped(content, method)) == [content]
    assert unpack(zipped(b"", method)) == [b""]
    for lie in ({CRC: 1}, {SIZE: len(content) - 1}, {SIZE: len(content) + 1}):
        (problem,) = unpack(zipped(content, method, stating=lie))
        assert problem.startswith("It cannot be unpacked: its "), lie


@pytest.mark.parametrize("method", METHODS[1:])
def test_a_zip_member_that_understates_its_size_is_not_unpacked_into_memory(method):
    data = zipped(bytes(12 << 20), method, stating={SIZE: 10})
    workbook = data.replace(b"a.txt", b"xl/aa")
    tracemalloc.start()
    try:
        (problem,) = unpack(data)
        with pytest.raises(ParseError, match="damaged"):
            read(workbook, "a.xlsx")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert "cannot be unpacked" in problem
    assert peak < 10 << 20


@pytest.mark.parametrize("kind", [tarfile.GNUTYPE_LONGNAME, tarfile.XHDTYPE])
def test_a_tar_header_of_gigabytes_is_refused_unread(kind):
    (problem,) = unpack(gzip.compress(tar_header(kind, 4 << 30) + bytes(2048)))
    assert "headers state over 64 MiB" in problem


def test_a_tar_member_of_negative_size_does_not_lead_back_to_itself():
    (problem,) = unpack(tar_header(tarfile.REGTYPE, 0) + tar_header(tarfile.GNUTYPE_SPARSE, -512) + bytes(2048))
    assert "damaged" in problem

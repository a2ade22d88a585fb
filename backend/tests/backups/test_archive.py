import io
from datetime import UTC, datetime

import pytest
import zstandard

from pmemdash.backups.archive import Header, TableHead, Writer, verify
from pmemdash.backups.files import whole_file
from pmemdash.core.errors import AppError


@pytest.fixture(scope="module")
def small():
    out = io.BytesIO()
    versions = {"pmemdash_version": "1", "postgres_version": "15", "revision": "0001"}
    writer = Writer(out, Header(created_at=datetime(2026, 1, 1, tzinfo=UTC), key_fingerprint=None, **versions))
    writer.add(TableHead(name="run", columns=["n", "title"], sequences={"n": 2}), [b"1\t\\\\.\n", b"2\t\\N\n"])
    writer.add(TableHead(name="job", columns=["n"], sequences={}), [])
    assert writer.finish() == verify(io.BytesIO(out.getvalue()))
    return out.getvalue()


def plain(packed):
    return zstandard.ZstdDecompressor().stream_reader(packed).read()


def refusal(packed):
    with pytest.raises(AppError) as raised:
        verify(io.BytesIO(packed))
    return raised.value


def test_counts_the_rows(small):
    assert {name: table.rows for name, table in verify(io.BytesIO(small)).tables.items()} == {"run": 2, "job": 0}


def test_a_file_that_is_cut_anywhere_is_refused(small):
    text = plain(small)
    cuts = [small[:end] for end in range(len(small))] + [zstandard.compress(text[:end]) for end in range(len(text))]
    assert all("cut short" in refusal(cut).detail for cut in cuts)


def test_a_change_to_any_byte_is_refused(small):
    text = plain(small)
    for place in range(len(text)):
        refusal(zstandard.compress(text[:place] + bytes([text[place] ^ 1]) + text[place + 1 :]))


def test_says_what_is_wrong(small):
    assert "table run" in refusal(zstandard.compress(plain(small).replace(b"2\t", b"3\t"))).detail
    assert "follows its end" in refusal(small + small).detail
    assert refusal(b"-- PostgreSQL database dump\n").code == "not_a_backup"
    assert refusal(zstandard.compress(b"pmemdash backup 2\nanything")).code == "newer_backup"


def test_the_file_is_private_and_appears_only_when_whole(tmp_path):
    path = tmp_path / "lab.backup"
    with whole_file(path, overwrite=False) as out:
        out.write(b"first")
        assert not path.exists()
    with pytest.raises(KeyboardInterrupt), whole_file(path, overwrite=True):
        raise KeyboardInterrupt
    assert ([*tmp_path.iterdir()], path.read_bytes(), path.stat().st_mode & 0o777) == ([path], b"first", 0o600)


def test_a_file_that_appears_meanwhile_is_not_overwritten(tmp_path):
    path = tmp_path / "lab.backup"
    with pytest.raises(AppError, match="exists"), whole_file(path, overwrite=False):
        path.write_text("another's")
    assert ([*tmp_path.iterdir()], path.read_text()) == ([path], "another's")

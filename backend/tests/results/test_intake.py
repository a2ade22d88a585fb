"""Archives, limits and secrets, on the way in."""

import bz2
import gzip
import hashlib
import io
import lzma
import random
import tarfile
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pmemdash.core.errors import TooLarge
from pmemdash.results import intake
from pmemdash.results.intake import Intake, already_open
from testing.archives import tar_of, zip_of

FILES = {"native/a.txt": b"first\n", "kvm/b.txt": random.Random(1).randbytes(200_000)}


def take(name, content):
    """Each item with its bytes, or with None."""
    with Intake() as scratch:
        found = {}
        for item in scratch.take(name, already_open(io.BytesIO(content))):
            item.content = None
            if item.open:
                with item.open() as file:
                    file.seek(0)
                    item.content = file.read()
                assert item.sha256 == hashlib.sha256(item.content).hexdigest()
            found[item.name] = item
        return found


def contents(name, content):
    return {name: item.content for name, item in take(name, content).items()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.zip", zip_of(FILES)),
        ("r.tar", tar_of(FILES)),
        ("r.tar.gz", gzip.compress(tar_of(FILES))),
        ("r.tbz2", bz2.compress(tar_of(FILES))),
        ("r.tar.xz", lzma.compress(tar_of(FILES))),
        ("r", zip_of(FILES)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_is_a_folder_of_its_name(name, content):
    assert contents(name, content) == {f"r/{inner}": data for inner, data in FILES.items()}


def test_archives_nest_and_a_compressed_file_is_the_file():
    packed = zip_of({"a/iostat.txt.gz": gzip.compress(b"text"), "__MACOSX/a/._x": b"junk", "a/.DS_Store": b"junk"})

    assert contents("r.zip", packed) == {"r/a/iostat.txt": b"text"}


def test_a_workbook_is_not_unpacked():
    workbook = zip_of({"[Content_Types].xml": b"<Types/>"})

    assert contents("sheet", workbook) == {"sheet": workbook}


def test_paths_and_links_never_leave_the_archive():
    link = tarfile.TarInfo("link")
    link.type, link.linkname = tarfile.SYMTYPE, "/etc/hostname"
    packed = tar_of({"../../up": b"1", "/root/abs": b"2", "..\\win": b"3"}, link)

    assert contents("r.tar", packed) == {"r/up": b"1", "r/root/abs": b"2", "r/win": b"3", "r/link": None}


def test_a_cut_archive_gives_its_whole_members_and_says_so():
    for packed in (tar_of(FILES)[:100_000], gzip.compress(tar_of(FILES))[:100_000], tar_of(FILES)[:1024]):
        items = take("r.tar", packed)

        assert [name for name, item in items.items() if item.content] == ["r/native/a.txt"]
        assert "cut off" in items["r.tar"].problem


def test_a_cut_compressed_file_gives_its_start_and_a_damaged_one_nothing():
    whole = FILES["kvm/b.txt"]
    packed = gzip.compress(whole)

    cut = take("b.gz", packed[:100_000])["b"]
    assert len(cut.content) > 90_000
    assert whole.startswith(cut.content)
    assert "cut off" in cut.warnings[0]
    assert take("b.gz", packed[:5000] + b"\0" * 9 + packed[5009:])["b"].problem


def test_a_tar_whose_checksum_is_wrong_gives_nothing():
    packed = gzip.compress(tar_of(FILES))

    items = take("r.tgz", packed[:5000] + b"\0" * 9 + packed[5009:])

    assert [item.content for item in items.values()] == [None]


@pytest.mark.parametrize(
    ("limit", "value", "content", "words"),
    [
        ("MAX_FILE_BYTES", 1000, bytes(1001), "a file"),
        ("MAX_FILE_BYTES", 1000, gzip.compress(bytes(10**6)), "a file"),
        ("MAX_UNPACKED_BYTES", 100_000, zip_of(FILES), "unpack to over"),
        ("MAX_UNPACKED_BYTES", 100_000, gzip.compress(tar_of(FILES)), "unpack to over"),
        ("MAX_MEMBERS", 1, tar_of(FILES), "hold over"),
        ("MAX_NESTING", 1, gzip.compress(gzip.compress(b"x")), "deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits_are_named(monkeypatch, limit, value, content, words):
    monkeypatch.setattr(intake, limit, value)

    with pytest.raises(TooLarge, match=words):
        take("r", content)


def test_too_many_members_are_refused_before_any_is_read(monkeypatch):
    packed = zip_of({str(n): b"" for n in range(intake.MAX_MEMBERS + 1)})
    monkeypatch.setattr(zipfile.ZipFile, "open", None)

    with pytest.raises(TooLarge, match="20,000"):
        take("r.zip", packed)


def test_a_password_in_an_archive_is_taken_out():
    [item] = take("r.zip", zip_of({"m.json": b'{"configuration": {"authenticate": "hunter2"}}'})).values()

    assert item.redacted
    assert b"hunter2" not in item.content


SMALL = {"a": b"first\n" * 50, "b.gz": gzip.compress(b"second\n" * 50)}


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.sampled_from([zip_of(SMALL), tar_of(SMALL), gzip.compress(tar_of(SMALL)), lzma.compress(b"x" * 999)]),
    st.integers(0, 2500),
    st.binary(max_size=4),
    st.booleans(),
)
def test_any_damage_gives_items_or_a_refusal(packed, at, garbage, cut):
    at %= len(packed)
    try:
        items = take("r", packed[:at] + garbage + (b"" if cut else packed[at + len(garbage) :]))
    except TooLarge:
        return
    assert items
    assert all((item.content is None) == bool(item.problem) for item in items.values())


@pytest.mark.parametrize(
    "line", ["mysql -uroot -p{} db", "sqlplus system/{}@orcl", "sqlcmd -U sa -P {} -Q x", "host=h password={} x=1"]
)
def test_a_database_clients_password_is_taken_out(line):
    assert contents("log", line.format("hunter2").encode()) == {"log": line.format("[redacted]").encode()}

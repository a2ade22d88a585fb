"""What holds for every format."""

import gzip
import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from backend.tests.formats.reading import FIXTURES, figures, fixture, read, text_of
from pmemdash.formats import source
from pmemdash.formats.assembly import RunFile, assemble
from pmemdash.formats.base import Hints, ParseError
from pmemdash.formats.registry import FORMATS

FILES = sorted(str(path.relative_to(FIXTURES)) for path in FIXTURES.glob("*/*"))
ONE_OF_EACH = {
    "run/fio.json": "fio",
    "run/fio_iops.1.log": "fio-log",
    "run/iostat.txt": "iostat",
    "iostat/12.6.1-json.out": "iostat",
    "run/mpstat.txt": "mpstat",
    "mpstat/12.6.1-json.out": "mpstat",
    "perfmon/written-sql-server.csv": "perfmon",
}
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "colour": lambda text: text.replace("\n", "\x1b[0m\n\x1b[32;22m"),
    "prompts": lambda text: f"\x1b]0;me@box\x07me@box:~$ cat result\n{text}me@box:~$ ",
    "no last line end": str.rstrip,
    "padded with zeros": lambda text: text + "\0" * 5000,
}
seeded = settings(derandomize=True, max_examples=1000, deadline=None, database=None)


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("path", ONE_OF_EACH)
def test_a_file_reads_the_same_however_it_was_saved(path, way):
    parsed = read(SAVED[way](text_of(path).replace("\r\n", "\n")), Path(path).name)
    assert (parsed.format, parsed.version) == (ONE_OF_EACH[path], FORMATS[parsed.format].version)
    assert (figures(parsed), parsed.warnings) == (figures(fixture(path)), [])


@pytest.mark.parametrize("path", FILES)
def test_the_size_of_the_pieces_does_not_matter(path, monkeypatch):
    whole = fixture(path, format=fixture(path).format)
    monkeypatch.setattr(source, "CHUNK_BYTES", 37)
    pieces = fixture(path, format=whole.format)
    assert (figures(pieces), pieces.warnings) == (figures(whole), whole.warnings)


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a", "empty"),
        (b"\xef\xbb\xbf \r\n", "a", "empty"),
        (bytes(range(256)), "a", "binary"),
        (bytes(range(256)), "a.BLG", "relog FILE.blg -f csv"),
        (gzip.compress(b"text", mtime=0), "a", "gzip"),
        (b"Dear all,\nthe results follow.\n", "a", "not recognised"),
        (b"2024,10,11,12\n2025,10,11,12\n", "a_iops.log", "not recognised"),
        (b'{"fio version": "3", "a": ' + b"[" * 100_000, "a", "nested"),
        (b'{"fio version": "3", "jobs": []}', "a", "no job"),
    ],
    ids=range(9),
)
def test_an_unreadable_file_says_why(content, name, cause):
    with pytest.raises(ParseError, match=f"^{name}.*{cause}"):
        read(content, name)


@pytest.mark.parametrize("hint", [{"zone": "Mars/Olympus"}, {"zone": "../etc"}, {"encoding": "base64"}])
def test_a_hint_that_means_nothing_is_refused(hint):
    with pytest.raises(ValidationError):
        Hints(**hint)


def survive(content, name, **hints):
    """Read a damaged file. The registry wraps a reader's own faults, so those show as the error's cause."""
    try:
        parsed = read(content, Path(name).name, **hints)
    except ParseError as error:
        if error.__cause__:
            raise
        return None
    for trial in assemble([RunFile("0", name, parsed)]).trials:
        for _, measurement in trial.measurements:
            assert math.isfinite(measurement.value)
            assert math.isfinite(measurement.weight or 0)
            assert b"\0" not in "".join([measurement.metric, *measurement.labels.values()]).encode()
    return parsed


@seeded
@given(st.sampled_from(FILES), st.floats(0, 1))
def test_any_truncation_gives_a_result_or_a_parse_error(path, share):
    text = text_of(path)
    survive(text[: int(len(text) * share)], path)


@pytest.mark.parametrize("path", [path for path, kind in ONE_OF_EACH.items() if kind != "fio"])
def test_a_truncated_file_has_no_sample_that_the_whole_one_lacks(path):
    text = text_of(path)
    whole = {(s.metric, *s.labels.items()): s.values for s in fixture(path).series}
    checked = 0
    for end in range(len(text) // 2, len(text), 3):
        for series in getattr(survive(text[:end], path), "series", ()):
            expected = whole[series.metric, *series.labels.items()][: len(series.values)]
            if path.endswith(".log"):  # the last second may have the row of only one direction
                series.values, expected = series.values[:-1], expected[:-1]
            assert series.values == pytest.approx(expected, nan_ok=True), end
            checked += 1
    assert checked


ODD = [b"\n", b",", b'"', b"-", b"0", b"{", b"[]", b"null", b"1e999", b"9" * 30, b"nan", b"\\u0000", b"\0", b" ", b""]
edits = st.tuples(st.floats(0, 1), st.integers(0, 40), st.one_of(st.sampled_from(ODD), st.binary(max_size=8)))


@seeded
@given(st.sampled_from(FILES), st.lists(edits, min_size=1, max_size=5))
def test_any_damage_gives_a_result_or_a_parse_error(path, changes):
    content = text_of(path).encode()
    for share, length, inserted in changes:
        start = int(len(content) * share)
        content = content[:start] + inserted + content[start + length :]
    survive(content, path)


@seeded
@given(st.one_of(st.binary(), st.text().map(str.encode)), st.sampled_from([None, *FORMATS]))
def test_any_garbage_gives_a_result_or_a_parse_error(content, kind):
    survive(content, "a_iops.1.log", format=kind)


def test_a_console_with_two_tools_says_which_was_not_read():
    parsed = read(text_of("run/fio.json") + text_of("run/iostat.txt"))

    assert parsed.format == "fio"
    assert [warning for warning in parsed.warnings if "output of iostat" in warning]

"""Files that were saved another way, cut off or damaged."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from backend.tests.formats.memory.written import NAMES, written
from backend.tests.formats.reading import figures, read
from backend.tests.formats.test_registry import SAVED, edits, seeded, survive
from pmemdash.formats import source
from pmemdash.formats.memory.registry import PARSERS


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", NAMES)
def test_a_file_reads_the_same_however_it_was_saved(name, way):
    parsed = read(SAVED[way](written(name)))
    assert name.startswith(f"written-{parsed.format}")
    assert (figures(parsed), parsed.warnings) == (figures(read(written(name))), [])


@pytest.mark.parametrize("name", NAMES)
def test_the_size_of_the_pieces_does_not_matter(name, monkeypatch):
    whole = read(written(name))
    monkeypatch.setattr(source, "CHUNK_BYTES", 37)
    pieces = read(written(name))
    assert (figures(pieces), pieces.warnings) == (figures(whole), [])


def values(parsed):
    single = [*parsed.measurements, *(m for result in parsed.results for m in result.measurements)]
    found = {(m.metric, *m.labels.items()): np.array([m.value]) for m in single}
    return found | {(s.metric, *s.labels.items()): s.values for s in parsed.series}


@pytest.mark.parametrize("name", NAMES)
def test_no_truncation_gives_a_figure_that_the_whole_file_lacks(name):
    text = written(name)
    whole, checked = values(read(text)), 0
    for end in range(len(text)):
        if parsed := survive(text[:end], name):
            for key, found in values(parsed).items():
                assert np.array_equal(found, whole[key][: len(found)], equal_nan=True), (end, key)
                checked += 1
    assert checked


@pytest.mark.parametrize(
    ("name", "last"),
    [
        ("stream.txt", "Triad:          768"),
        ("mlc.txt", " 199"),
        ("specjbb.log", "critical-jOPS = 183"),
        ("specjbb.raw", "critical-jOPS = 183"),
        ("pcm-2018.csv", " 699"),
        ("pcm-screen.txt", " 1200"),
        ("ndctl.json", '"devdax"'),
        ("ipmctl.txt", "0x0101 | 12"),
    ],
)
def test_a_cut_file_says_so(name, last):
    text = written(name)
    assert any("cut off" in warning for warning in read(text[: text.index(last) + len(last)]).warnings)


@seeded
@given(st.sampled_from(NAMES), st.lists(edits, min_size=1, max_size=5), st.floats(0, 1))
def test_any_damage_gives_a_result_or_a_parse_error(name, changes, kept):
    content = written(name).encode()
    for share, length, inserted in changes:
        start = int(len(content) * share)
        content = content[:start] + inserted + content[start + length :]
    survive(content, name)
    survive(content[: int(len(content) * kept)], name)


@seeded
@given(st.one_of(st.binary(), st.text().map(str.encode)), st.sampled_from([parser.name for parser in PARSERS]))
def test_any_garbage_gives_a_result_or_a_parse_error(content, kind):
    survive(content, "file", format=kind)

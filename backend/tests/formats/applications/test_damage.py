"""Any truncation or garbage gives a result or a ParseError, and a cut file never gives another number."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backend.tests.formats.applications.reading import FIXTURES
from backend.tests.formats.reading import read
from pmemdash.formats.base import ParseError

FILES = {path.stem: path.read_bytes() for path in sorted(FIXTURES.glob("*.out"))}
JUNK = st.binary(max_size=12) | st.sampled_from([b"\n", b"0", b"9" * 30, b"-", b"{", b'"', b"nan", b"1e999", b"."])


def stated(content):
    """The figures that the tool itself states, or None if the file is refused with a cause."""
    try:
        parsed = read(content)
    except ParseError as error:
        if error.__cause__ is not None:  # the reader tripped, rather than refusing
            raise
        return None
    rows = [*parsed.measurements, *(row for result in parsed.results for row in result.measurements)]
    return {(row.metric, row.labels.get("operation"), float(f"{row.value:.4g}")) for row in rows}


@pytest.mark.parametrize("name", FILES)
def test_a_cut_file_gives_only_figures_of_the_whole(name):
    content = FILES[name]
    whole = stated(content)
    assert whole is not None
    for end in range(len(content), max(len(content) - 1000, 0), -3):
        assert (stated(content[:end]) or set()) <= whole, end


@settings(derandomize=True, max_examples=1000, deadline=None, database=None)
@given(st.sampled_from(list(FILES)), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 300), JUNK), max_size=4))
def test_damage_gives_a_result_or_a_parse_error(name, edits):
    content = FILES[name]
    for share, length, junk in edits:
        at = int(share * len(content))
        content = content[:at] + junk + content[at + length :]
    assert all(abs(value) < 1e40 for *_, value in stated(content) or ())


@pytest.mark.parametrize("name", FILES)
def test_the_way_a_file_was_saved_makes_no_difference(name):
    clean = FILES[name].decode()
    for saved in (clean.replace("\n", "\r\n").encode("utf-16"), f"$ ./run.sh\n{clean.rstrip()}", clean.expandtabs()):
        assert stated(saved) == stated(clean)

"""The JSON form for any other tool."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backend.tests.formats.reading import figures, one, read
from backend.tests.formats.test_registry import ODD, seeded, survive
from pmemdash.formats.base import ParseError
from pmemdash.metrics.records import Window

MANUAL = Path(__file__).parents[4] / "docs" / "formats.md"
EXAMPLE = (Path(__file__).parent / "example.json").read_text()


def test_the_example_is_read():
    parsed = read(EXAMPLE)
    (result,), (series,) = parsed.results, parsed.series
    start = datetime(2026, 3, 14, 9, 30, tzinfo=UTC).timestamp()
    assert (parsed.format, parsed.warnings) == ("json", [])
    assert (result.case, result.details) == (
        {"workload": "mybench", "storage": "pmem", "threads": "8"},
        {"build": "1.4"},
    )
    assert result.window == Window(start, start + 60)
    assert one(result.measurements, "throughput", source="mybench").value == pytest.approx(2000)
    latency = one(result.measurements, "latency_mean", direction="write")
    assert (latency.value, latency.bound) == (pytest.approx(1e-5), "upper")
    assert (list(series.axis.seconds - start), list(series.values)) == ([30, 60], [1990, 2010])


def test_the_manual_shows_this_example():
    shown = re.findall(r'```json\n(\{\s*"pmemdash".*?)```', MANUAL.read_text(), re.DOTALL)
    assert [json.loads(text) for text in shown] == [json.loads(EXAMPLE)]


def test_series_alone_are_averaged():
    parsed = read(json.dumps({"pmemdash": 1, "series": json.loads(EXAMPLE)["series"]}))
    assert one(figures(parsed), "throughput", source="json").value == 2000


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"pmemdash": 1', '"pmemdash": 2', "must be the number 1"),
        ('"unit": "us", ', "", "results[0].measurements[1]: latency_mean takes a unit"),
        ('"us"', '"MB/s"', "results[0].measurements[1]: latency_mean takes a unit"),
        ("120000", '"fast"', "results[0].measurements[0].value"),
        ("120000", "NaN", "results[0].measurements[0].value"),
        ("120000", "true", "results[0].measurements[0].value"),
        ('"details"', '"detail"', "results[0].detail: the JSON form has no such key"),
        ('"direction"', '"bs"', "put it on the result"),
        ('"threads"', '"device"', "put it on the measurements"),
        ("09:31", "09:29", "results[0].window: the end must come after"),
        ("[30, 60]", "[30]", "series[0]: it has 1 seconds and 2 values"),
        ('"TPM"},', '"TPM"}, {"metric": "throughput", "value": 1, "unit": "TPS"},', "[1] repeats throughput"),
        ('"results":', '"results"', "line 4: the JSON is damaged"),
    ],
)
def test_an_error_names_the_place(old, new, cause):
    with pytest.raises(ParseError, match=re.escape(cause)):
        read(EXAMPLE.replace(old, new))


def test_a_cut_document_after_a_whole_one_is_left_out():
    parsed = read(EXAMPLE + EXAMPLE[:200])
    assert len(parsed.results) == 1
    assert "cut off" in parsed.warnings[0]


@seeded
@given(st.integers(0, len(EXAMPLE)), st.integers(0, len(EXAMPLE)) | st.integers(0, 9), st.sampled_from(ODD))
def test_any_damage_gives_a_result_or_a_parse_error(start, length, inserted):
    content = EXAMPLE.encode()
    survive(content[:start] + inserted + content[start + length :], "a.json")

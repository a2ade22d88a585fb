"""STREAM, MLC and SPECjbb2015."""

import pytest

from backend.tests.formats.memory.written import written
from backend.tests.formats.reading import codes, one, read, some
from pmemdash.analysis.reduce import combine_parts
from pmemdash.formats.base import ParseError

STREAM, MLC, JBB = written("stream.txt"), written("mlc.txt"), written("specjbb.log")
BANNER = "Intel(R) Memory Latency Checker - v3.11\n"


def test_stream_keeps_its_kernels_apart():
    (result,) = read(STREAM).results
    assert result.case == {"workload": "stream", "array_elements": "80000000", "threads": "8"}
    assert one(result.measurements, "memory_bandwidth", kernel="triad", source="stream").value == 76.8e9
    assert combine_parts("memory_bandwidth", result.measurements) is None
    assert result.findings == []


@pytest.mark.parametrize("ending", ["", "Failed Validation on array a[], AvgRelAbsErr > epsilon\n"])
def test_only_the_stream_run_that_did_not_validate_is_an_error(ending):
    bad = STREAM[: STREAM.index("Solution")].replace("counted = 8", "counted = 2") + ending
    results = read(STREAM + bad + STREAM).results
    assert [result.case["threads"] for result in results] == ["8", "2", "8"]
    assert [[finding.severity for finding in result.findings] for result in results] == [[], ["error"], []]


def test_mlc_reads_every_section():
    (result,) = read(MLC).results
    rows = result.measurements
    assert len(some(rows, "memory_idle_latency", access="sequential")) == 5
    for metric, labels, expected in [
        ("memory_idle_latency", {"from_node": "0", "to_node": "2"}, 175.5e-9),
        ("memory_bandwidth", {"test": "peak", "traffic": "3:1"}, 180200.5e6),
        ("memory_bandwidth", {"test": "matrix", "from_node": "1", "to_node": "0"}, 33000.5e6),
        ("memory_bandwidth", {"test": "loaded", "inject_delay": "20000"}, 2100.5e6),
        ("memory_loaded_latency", {"inject_delay": "0", "traffic": "all-reads"}, 250.25e-9),
        ("cache_transfer_latency", {"transfer": "local-l2-hit"}, 48.5e-9),
        ("cache_transfer_latency", {"home": "writer", "from_node": "1"}, 111.5e-9),
    ]:
        assert one(rows, metric, **labels).value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("opening", "access", "options"),
    [
        (BANNER + "Command line parameters: --idle_latency\n", "sequential", None),
        (BANNER + "Command line parameters: --idle_latency -r -b10m\n", "random", "-b10m -r"),
        (BANNER + "*** So, enabling random access for latency measurements\n", "random", None),
        ("", "unknown", None),
    ],
)
def test_mlc_labels_latency_with_its_access(opening, access, options):
    parsed = read(opening + "Each iteration took 200.0 base frequency clocks (\t80.0\tns)\n")
    (result,) = parsed.results
    assert one(result.measurements, "memory_idle_latency", access=access).value == pytest.approx(80e-9)
    assert (result.case.get("options"), bool(parsed.warnings)) == (options, not opening)


def test_an_mlc_run_with_no_results_says_why():
    failed = BANNER + "alloc_mem: unable to get large pages\n"
    with pytest.raises(ParseError, match=r"no results.*unable to get large pages"):
        read(failed)
    parsed = read(MLC + failed + MLC)
    assert [result.place for result in parsed.results] == ["0", "2"]
    assert "Run 2 has no results" in parsed.warnings[0]


@pytest.mark.parametrize("name", ["specjbb.log", "specjbb.raw"])
def test_specjbb_log_and_raw_file_agree(name):
    (result,) = read(written(name)).results
    assert result.case == {"workload": "specjbb", "mode": "multijvm", "groups": "2"}
    assert [one(result.measurements, metric).value for metric in ("throughput", "critical_jops")] == [45240, 18310]


def test_specjbb_raw_files_in_a_row_stay_apart():
    raw = written("specjbb.raw")
    first, second = read(raw + raw.replace("count = 2", "count = 4").replace("11200", "900")).results
    assert (first.case["groups"], second.case["groups"], second.case["mode"]) == ("2", "4", "multijvm")
    assert one(second.measurements, "sla_jops", response_time="10ms").value == 900


def test_specjbb_not_available_is_missing():
    good, bad = read(JBB + JBB.replace("45240", "N/A").replace("00001", "00002")).results
    assert (codes(good), codes(bad), some(bad.measurements, "throughput")) == ([], ["no_score"], [])


def test_a_specjbb_run_that_was_reported_twice_counts_once():
    assert len(read(JBB + JBB).results) == 1


def test_a_specjbb_score_of_zero_is_kept():
    (result,) = read(JBB.replace("18310", "0")).results
    assert one(result.measurements, "critical_jops").value == 0

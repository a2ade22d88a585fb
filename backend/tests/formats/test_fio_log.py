import pytest

from backend.tests.formats.reading import figures, fixture, one, read, text_of
from pmemdash.formats.base import ParseError

ROWS = "1000, 10, 0, 0, 0\n2000, 20, 0, 0, 0\n3000, 30, 0, 0, 0\n"


def test_directions_share_an_epoch_axis():
    parsed = fixture("run/fio_bw.1.log")
    reads, writes = parsed.series
    assert reads.axis is writes.axis
    assert (reads.axis.clock, reads.labels) == ("utc", {"source": "fio", "direction": "read", "job": "1"})
    assert [m.value for m in figures(parsed)] == pytest.approx([600 * 4096, 200 * 4096], rel=0.01)
    assert not parsed.warnings


@pytest.mark.parametrize(("kind", "metric", "value"), [("iops", "iops", 20), ("bw", "bandwidth", 20 * 4096)])
def test_a_row_for_each_request_is_counted_by_the_second(kind, metric, value):
    assert one(figures(fixture(f"fio/each_{kind}.1.log")), metric).value == pytest.approx(value, rel=0.03)


@pytest.mark.parametrize(
    ("name", "metric"),
    [
        ("bw-test_iops.2.log", "iops"),
        ("iops/a_clat.log", "completion_latency_mean"),
        ("A_BW.1 (2).LOG", "bandwidth"),
        ("a_lat.1.log.server7", "latency_mean"),
    ],
)
def test_the_name_says_what_it_holds(name, metric):
    assert read(ROWS, name).series[0].metric == metric


def test_a_name_that_says_nothing_asks_for_a_hint():
    with pytest.raises(ParseError, match="log_kind"):
        read(ROWS, "flat.log")
    assert read(ROWS, "flat.log", log_kind="iops").series[0].values.tolist() == [10, 20, 30]


def test_the_unit_of_an_old_latency_log_is_in_doubt():
    old = ROWS.replace(", 0\n", "\n")
    assert "latency_unit" in read(old, "a_lat.1.log").warnings[0]
    hinted = read(old, "a_lat.1.log", latency_unit="us")
    assert (hinted.series[0].values[0], hinted.warnings) == (pytest.approx(10e-6), [])
    assert not fixture("run/fio_lat.1.log").warnings


def test_a_direction_with_no_row_was_idle():
    parsed = read("1000, 10, 0, 0, 0\n1001, 6, 1, 0, 0\n2000, 10, 0, 0, 0\n3000, 10, 0, 0, 0\n", "a_iops.1.log")
    assert one(parsed.series, "iops", direction="write").values.tolist() == [6, 0, 0]


def test_a_stall_is_pointed_out():
    assert "gaps" in read(ROWS + "9000, 30, 0, 0, 0\n", "a_iops.1.log").warnings[0]


def test_appended_jobs_are_split():
    parsed = read(ROWS + ROWS, "a_iops.log")
    assert [(s.labels["job"], s.values.tolist()) for s in parsed.series] == [("1", [10, 20, 30]), ("2", [10, 20, 30])]
    assert "starts over" in parsed.warnings[0]


def test_the_maximum_beside_the_mean_is_not_a_direction():
    (series,) = read("1000, 500, 900, 1, 0, 0\n2000, 700, 950, 1, 0, 0\n", "a_iops.1.log").series
    assert (series.labels["direction"], series.values.tolist()) == ("write", [500, 700])


def test_a_cut_row_is_left_out():
    parsed = read(text_of("run/fio_iops.1.log") + "1798186880023, 6", "fio_iops.1.log")
    assert len(parsed.series[0].values) == 4
    assert "cut off" in parsed.warnings[0]

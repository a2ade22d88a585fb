"""pcm-memory."""

import re
from datetime import UTC, datetime

import pytest

from backend.tests.formats.memory.written import written
from backend.tests.formats.reading import codes, figures, one, read, some
from pmemdash.analysis.reduce import combine_parts
from pmemdash.metrics.records import Window
from pmemdash.metrics.summary import summarise

CASCADE, OLD, SCREEN = written("pcm-cascade-lake.csv"), written("pcm-2018.csv"), written("pcm-screen.txt")


def total(rows, metric, **labels):
    return combine_parts(metric, some(rows, metric, **labels)).value


def without_columns(text, unwanted):
    rows = [line.split(",") for line in text.splitlines()]
    kept = [place for place, name in enumerate(rows[1]) if not name.startswith(unwanted)]
    return "".join(",".join(row[place] for place in kept) + "\n" for row in rows)


def test_the_miss_rate_is_weighted_by_reads_over_controllers_and_time():
    parsed = read(CASCADE)
    rows = figures(parsed)
    expected = 100 * (300 + 500 + 200 + 3600 + 500 + 1500) / 20000
    assert total(rows, "dram_read_miss_rate") == pytest.approx(expected)
    assert one(rows, "dram_read_miss_rate", device="system").value == pytest.approx(expected)
    assert (parsed.warnings, parsed.findings, some(rows, "dram_access_miss_rate")) == ([], [], [])


def test_the_miss_rate_covers_a_window_and_is_missing_without_traffic():
    series = read(CASCADE).series
    ends = series[0].axis.seconds
    assert total(summarise(series, Window(ends[0] - 1, ends[1], "local")), "dram_read_miss_rate") == pytest.approx(20)
    assert some(summarise(series, Window(ends[0], ends[1], "local")), "dram_read_miss_rate") == []
    assert some(series, "dram_read_miss_rate", device="socket1/controller1") == []


def test_without_channels_the_weights_are_said_to_be_assumed():
    parsed = read(without_columns(CASCADE, "Ch"))
    assert codes(parsed) == ["miss_rate_weights_assumed"]
    assert total(figures(parsed), "dram_read_miss_rate") == pytest.approx(100 * (1200 + 200 + 4500 + 1500) / 20000)


def test_misses_that_fetch_nothing_from_pmem_are_called_meaningless():
    assert codes(read(CASCADE.replace("PMM_Read (MB/s), PMM_Write", "PMM_Write (MB/s), PMM_Read"))) == [
        "not_memory_mode"
    ]


def test_ice_lake_has_a_metric_of_its_own():
    rows = figures(read(written("pcm-ice-lake.csv")))
    assert total(rows, "dram_access_miss_rate") == pytest.approx(100 * 130 / 400)
    assert some(rows, "dram_read_miss_rate") == []


def test_channels_sockets_and_the_system_are_counted_once():
    rows = figures(read(CASCADE))
    assert total(rows, "dram_bandwidth", direction="read") == pytest.approx(20000e6 / 3)
    assert total(rows, "pmem_bandwidth") == pytest.approx(6600e6 / 3)
    assert total(rows, "memory_bandwidth") == pytest.approx(28600e6 / 3)


def test_the_system_counts_where_a_socket_is_missing():
    first_socket = "".join(line.split("||")[0] + "\n" for line in SCREEN.splitlines())
    assert total(figures(read(first_socket)), "memory_bandwidth") == pytest.approx(880e6)


@pytest.mark.parametrize("text", [OLD, OLD.split("\n", 1)[1], OLD.replace(".", ",")], ids=["plain", "no scopes", ","])
def test_old_csv(text):
    parsed = read(text, zone="UTC")
    rows = figures(parsed)
    assert (parsed.measured_at, parsed.warnings) == (datetime(2018, 3, 5, 9, 4, 58, tzinfo=UTC), [])
    assert one(rows, "dram_bandwidth", device="socket1/channel0", direction="read").value == 300e6
    assert total(rows, "memory_bandwidth", direction="read") == 500e6


def test_a_heading_that_kept_one_semicolon():
    assert figures(read(CASCADE.replace("PMMREAD,", "PMMREAD;"))) == figures(read(CASCADE))


def test_a_row_with_other_channels_than_the_heading_is_left_out():
    parsed = read(OLD.replace("9:5:0;", "9:5:0;1.00;1.00;"))
    assert (len(parsed.series[0].values), "line 4" in parsed.warnings[0]) == (1, True)


def test_screen_output_takes_an_interval():
    series = one(read(SCREEN, interval=5).series, "dram_bandwidth", device="socket1/channel0", direction="write")
    assert (list(series.values), list(series.axis.seconds)) == ([30e6, 90e6], [5, 10])


def test_columns_in_another_order_keep_their_socket():
    mirrored = "".join(";".join(reversed(line.split(";"))) + "\n" for line in OLD.splitlines())
    assert one(figures(read(mirrored)), "dram_bandwidth", device="socket1", direction="read").value == 300e6


def test_a_date_without_a_time_is_not_midnight():
    parsed = read(without_columns(CASCADE, "Time"))
    assert (parsed.series[0].axis.clock, "only numbered" in parsed.warnings[0]) == ("sample", True)


@pytest.mark.parametrize("border", ["| ", "\t", ";"])
def test_screen_output_with_other_borders(border):
    assert figures(read(SCREEN.replace("|", border))) == figures(read(SCREEN))


def test_counters_that_are_all_zero_are_doubted():
    assert codes(read(re.sub(r"\d+\.\d\d", "0.00", SCREEN))) == ["no_counters"]

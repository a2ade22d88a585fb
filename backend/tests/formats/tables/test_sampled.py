import numpy as np
import pytest

from backend.tests.formats.reading import one, read

START = 1773480600
TIMES = {
    "timestamp": lambda n: f"2026-03-14T09:30:{n:02}Z",
    "epoch": lambda n: START + n,
    "time": lambda n: (START + n) * 1000,
}


def table(time, heading, cells):
    return f"{time},{heading}\n" + "".join(f"{TIMES[time](2 * n)},{cell}\n" for n, cell in enumerate(cells))


@pytest.mark.parametrize("time", TIMES)
@pytest.mark.parametrize(("heading", "before"), [("user commits", ""), ("NAME,VALUE", "user commits,")])
def test_a_counter_gives_a_rate_with_a_gap_where_it_resets(time, heading, before):
    parsed = read(table(time, heading, [f"{before}{count}" for count in (1000, 1200, 1200, 10, 110)]))
    series = one(parsed.series, "throughput")

    np.testing.assert_equal(series.values, [100, 0, np.nan, 50])
    assert (series.axis.clock, series.axis.start, series.axis.seconds[0]) == ("utc", START, START + 2)
    assert not parsed.results
    assert "gap" in parsed.warnings[0]


@pytest.mark.parametrize(("heading", "per"), [("TPS", 1), ("TPM", 60), ("commits/s", 1), ("user commits per sec", 1)])
def test_a_rate_is_read_as_it_is_even_while_it_rises(heading, per):
    series = one(read(table("timestamp", heading, [60, 120, 180, 240])).series, "throughput")
    assert series.values * per == pytest.approx([60, 120, 180, 240])


def test_counts_that_do_not_keep_rising_are_for_each_interval():
    parsed = read(table("epoch", "commits", [10, 8, 12, 6, 10]))
    assert one(parsed.series, "throughput").values.tolist() == [4, 6, 3, 5]
    assert "since the row before" in parsed.warnings[0]


def test_dated_trials_stay_trials():
    parsed = read("Date,TPS\n" + "".join(f"2026-03-1{n} 09:30,50\n" for n in range(5)))
    assert (len(parsed.results), parsed.series) == (5, [])


def test_a_spreadsheet_date_that_lost_its_format_is_still_a_date():
    rows = "".join(f"{25569 + (START + n) / 86400:.10f},{n * 50}\n" for n in range(5))
    series = one(read(f"timestamp,user commits\n{rows}").series, "throughput")
    assert (series.axis.clock, series.axis.start, series.values.tolist()) == ("local", START, [50] * 4)

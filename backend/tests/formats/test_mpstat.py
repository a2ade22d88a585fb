import numpy as np
import pytest

from backend.tests.formats.reading import figures, fixture, one, read, some, text_of

BANNER = "Linux 6.1.0 (example) \t01/20/2026 \t_x86_64_\t(2 CPU)\n\n"


def test_means_agree_with_the_tools_own_average():
    parsed = fixture("run/mpstat.txt")
    average = next(line for line in text_of("run/mpstat.txt").splitlines() if line.split()[:2] == ["Average:", "all"])
    idle, iowait = float(average.split()[-1]), float(average.split()[5])
    busy = one(figures(parsed), "cpu_busy", cpu=None)
    assert (busy.value, busy.layer) == (pytest.approx(100 - idle - iowait, abs=0.5), "whole")
    assert [(m.labels["cpu"], m.layer) for m in some(figures(parsed), "cpu_busy")[1:]] == [
        ("0", "slice"),
        ("1", "slice"),
    ]
    assert (len(parsed.series[0].values), parsed.warnings) == (9, [])


def test_node_and_interrupt_tables_are_not_samples():
    series = fixture("mpstat/12.6.1-all-tables.out").series
    assert [len(one.values) for one in some(series, "cpu_idle")] == [2, 2, 2]
    assert one(series, "cpu_system", cpu="0").values[0] == 1.98


def test_json_has_the_same_series_as_text():
    as_json, as_text = fixture("mpstat/12.6.1-json.out"), fixture("mpstat/12.6.1-all-tables.out")
    assert [(s.metric, s.labels) for s in as_json.series] == [(s.metric, s.labels) for s in as_text.series]
    assert as_json.series[0].axis.seconds.tolist() == as_text.series[0].axis.seconds.tolist()


def test_a_run_with_no_interval_is_since_boot():
    parsed = fixture("mpstat/12.6.1-since-boot.out")
    assert not parsed.series
    assert some(parsed.measurements, "cpu_busy")
    assert "since boot" in parsed.warnings[0]


def test_midnight_may_come_before_the_first_sample():
    text = BANNER + "11:59:59 PM CPU %usr %idle\n12:00:00 AM all 1,50 98,50\n12:00:01 AM all 2,50 97,50\n"
    parsed = read(text, zone="UTC")
    user = one(parsed.series, "cpu_user")
    assert user.values.tolist() == [1.5, 2.5]
    assert np.datetime64(int(user.axis.seconds[0]), "s") == np.datetime64("2026-01-21T00:00:00")


def test_a_cut_sample_is_left_out():
    text = text_of("run/mpstat.txt")
    parsed = read(text[: text.index("Average:")].rstrip()[:-3])
    assert len(parsed.series[0].values) == 8
    assert parsed.warnings == ["The file is cut off: its last report is incomplete and was left out."]

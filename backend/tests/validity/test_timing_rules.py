from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from backend.tests.formats.reading import FIXTURES
from pmemdash.analysis.validity.registry import judge
from pmemdash.analysis.validity.steady_state import unsteadiness
from pmemdash.analysis.validity.subject import Subject
from pmemdash.analysis.validity.timing import no_window, not_steady, too_short
from pmemdash.metrics.records import Finding, Window
from testing.subjects import figure, series, subject_from

LOGS = Path(__file__).parent / "fixtures" / "steadiness"
CLIFF = [200] * 15 + [100] * 45
MINUTE = Window(0, 60, "elapsed")


@pytest.mark.parametrize(("name", "found"), [("stall", ["not_steady"]), ("steady", []), ("ramped", [])])
def test_real_logs(name, found):
    assert [one.code for one in not_steady(subject_from(LOGS / f"{name}_iops.1.log"))] == found


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ([100] * 42 + [70] * 6 + [100] * 12, "ranged"),
        ([100] * 42 + [85] * 6 + [100] * 12, None),
        (np.linspace(130, 95, 60), "fell by 13%"),
        (np.linspace(115, 95, 60), None),
        (CLIFF, "24% above"),
        ([130] * 15 + [100] * 45, None),
        ([100] * 20 + [0] * 40, "was zero"),
    ],
)
def test_each_limit_of_the_steady_state(values, said):
    found = not_steady(Subject(series=[series("iops", values)], window=MINUTE))

    assert [said in one.message for one in found] == ([True] if said else [])


def test_jobs_that_trade_their_shares_are_steady_together():
    jobs = [series("iops", CLIFF, job="1"), series("iops", 300 - np.array(CLIFF), job="2")]

    assert not list(not_steady(Subject(series=jobs, window=MINUTE)))


@pytest.mark.parametrize("labels", [{"migration": "live"}, {"workload": "precondition"}])
def test_a_rate_that_is_meant_to_change_may(labels):
    assert not list(not_steady(Subject(labels, series=[series("iops", CLIFF)], window=MINUTE)))


def test_the_devices_stand_in_for_a_log_only_where_they_saw_the_benchmarks_work():
    seen = Subject({}, [figure("iops", 125)], [series("iops", CLIFF, "iostat", device="sda")], MINUTE)

    assert len(list(not_steady(seen))) == 1
    assert not list(not_steady(replace(seen, measurements=[figure("iops", 9000)])))


@pytest.mark.parametrize("noise", [0.05, 0.1, 0.2])
def test_noise_alone_rarely_alarms_and_a_cliff_in_it_does(noise):
    draws = 1 + noise * np.random.default_rng(1).standard_normal((300, 60))

    assert sum(unsteadiness(draw) is not None for draw in draws) <= 3
    assert sum(unsteadiness(draw * CLIFF) is not None for draw in draws) >= 285


@pytest.mark.parametrize(("seconds", "severities"), [(0.2, ["warning"]), (3, ["info"]), (9.99, [])])
def test_too_short(seconds, severities):
    short = Subject(measurements=[figure("iops", 1)], window=Window(0, seconds))

    assert [one.severity for one in too_short(short)] == severities
    assert not list(too_short(replace(short, findings=[Finding("interrupted", "warning", "")])))


def test_a_lone_iostat_file_has_no_window_and_one_beside_fio_has():
    lone = subject_from(FIXTURES / "run/iostat.txt")
    [finding] = [one for one in judge(lone) if one.code == "no_window"]

    assert (finding.severity, "idle" in finding.message) == ("warning", True)
    assert "warm-up" in finding.why
    assert "Set the window" in finding.advice
    assert not list(no_window(replace(lone, window=Window(2, 5, "elapsed"))))
    assert not list(no_window(subject_from(FIXTURES / "run/iostat.txt", FIXTURES / "run/fio.json")))


def test_a_recording_that_is_busy_throughout_is_only_noted():
    busy = Subject(series=[series("iops", CLIFF, "iostat", device="sda")], has_benchmark=False)

    assert [one.severity for one in no_window(busy)] == ["info"]

import numpy as np
import pytest

from pmemdash.metrics.records import Series, TimeAxis, Window
from pmemdash.metrics.summary import Stats, series_stats, summarise

T0 = 1_790_000_000
NAN = float("nan")


def axis(count, step=1.0, start=T0, clock="utc"):
    return TimeAxis(start + np.arange(1, count + 1) * step, clock)


def series(metric, on, values, resolution=None, **labels):
    return Series(metric, on, np.array(values, dtype=float), {"source": "test", **labels}, resolution)


def latency(values, iops):
    on = axis(len(values))
    found = summarise([series("latency_mean", on, values, 1e-5), series("iops", on, iops)], None)
    return next((m for m in found if m.metric == "latency_mean"), None)


def test_stats_leave_out_what_is_missing():
    assert series_stats(series("iops", axis(3), [1, NAN, 3])) == Stats(2, 2, 1, 3)
    assert series_stats(series("iops", axis(1), [NAN])) == Stats(0, None, None, None)
    assert summarise([series("iops", axis(1), [NAN])], None) == []


def test_latency_is_weighted_by_operations():
    found = latency([1e-3, 4e-3, 0], [300, 100, 0])
    assert (found.value, found.weight) == pytest.approx((1.75e-3, 400 / 3))
    assert (found.bound, found.approximate) == (None, False)


def test_an_idle_device_has_no_latency():
    assert latency([0, 0], [0, 0]) is None


@pytest.mark.parametrize(
    ("values", "value", "bound", "approximate"),
    [
        ([0, 0, 0], 1e-5, "upper", False),
        ([0, 0, 1e-5], 1e-5, "upper", False),
        ([1e-5] * 3, 1e-5, None, True),
        ([2e-5] * 3, 2e-5, None, True),
        ([3e-5] * 3, 3e-5, None, False),
    ],
)
def test_latency_near_the_print_step(values, value, bound, approximate):
    found = latency(values, [100] * 3)
    assert (found.value, found.bound, found.approximate) == (pytest.approx(value), bound, approximate)


def test_a_figure_of_both_directions_is_weighted_by_their_sum():
    on = axis(2)
    rates = [series("iops", on, [10, 0], direction="read"), series("iops", on, [0, 30], direction="write")]
    found = summarise([series("latency_mean", on, [4, 8]), *rates], None)[0]
    assert (found.value, found.weight) == (7, 20)


def test_latency_with_no_rate_is_approximate():
    (found,) = summarise([series("latency_mean", axis(3), [2, 0, 4])], None)
    assert (found.value, found.weight, found.approximate) == (3, None, True)


@pytest.mark.parametrize(
    ("on", "window", "samples", "approximate"),
    [
        (axis(10, start=T0 + 0.25), Window(T0 + 2.1, T0 + 6.5), [3, 4, 5, 6], False),
        (axis(10), Window(T0 + 2.1, T0 + 6.5), [4, 5], False),
        (axis(10), Window(T0 + 2, T0 + 6), [3, 4, 5, 6], False),
        (axis(10), Window(2, 6, "elapsed"), [3, 4, 5, 6], False),
        (axis(10), Window(T0 + 2.3, T0 + 4.3), [3], True),
        (axis(10, 10), Window(T0 + 12.5, T0 + 19.5), [2], True),
        (axis(10, 10), Window(T0 + 12.5, T0 + 14.5), [], None),
        (axis(10), Window(T0 + 2, T0 + 6, "local"), [], None),
        (axis(10, start=0, clock="sample"), Window(2, 6, "elapsed"), [], None),
    ],
    ids=["exact", "truncated", "read off", "elapsed", "short", "mostly", "too coarse", "other clock", "no times"],
)
def test_samples_in_a_window(on, window, samples, approximate):
    powers = 2.0 ** np.arange(1, 11)
    found = [(m.value, m.approximate) for m in summarise([series("iops", on, powers)], window)]
    assert found == ([(np.mean(2.0 ** np.array(samples)), approximate)] if samples else [])


@pytest.mark.parametrize("phase", np.linspace(0, 0.99, 12))
def test_truncated_stamps_let_in_nothing_from_outside_the_window(phase):
    start, end = T0 + 2.4, T0 + 7.4
    ends = T0 + np.arange(1, 11) + phase
    rate = 100 * np.clip(np.minimum(ends, end) - np.maximum(ends - 1, start), 0, 1)
    (found,) = summarise([series("iops", TimeAxis(np.floor(ends), "utc"), rate)], Window(start, end))
    assert found.value == pytest.approx(100)

import math

import numpy as np
import pytest

from backend.tests.analysis.replays import simulate
from pmemdash.analysis.history.changes import detect, detect_each

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def history(*levels: tuple[float, int], noise: float = 0.02) -> list[float]:
    """So many points at each level."""
    exact = np.concatenate([np.full(points, float(level)) for level, points in levels])
    return [float(value) for value in exact * (1 + noise * np.random.default_rng(7).standard_normal(len(exact)))]


def indexes(values: list[float]) -> list[int]:
    return [change.index for change in detect(values)]


def test_a_change_has_its_levels_size_and_interval() -> None:
    [change] = detect(history((200, 30), (160, 20)))
    assert (change.index, change.kind) == (30, "new")
    assert (change.before, change.after, change.ratio) == pytest.approx((200, 160, 0.8), rel=0.015)
    assert change.low is not None
    assert change.high is not None
    assert 0.77 < change.low < change.after / change.before < change.high < 0.83


def test_intervals_cover_the_true_size() -> None:
    histories = simulate(5, count=500, step=0.05, outliers=0.02)
    covered = [
        one.low <= ratio <= one.high
        for changes, ratio in zip(detect_each(histories.values), histories.ratios, strict=True)
        for one in changes
        if one.low is not None and one.high is not None
    ]
    assert len(covered) > 480
    assert 0.92 < np.mean(covered) < 0.98


def test_a_level_needs_the_minimum_segment() -> None:
    assert indexes(history((100, 30), (50, 2))) == []
    assert indexes(history((100, 30), (50, 2), (100, 30))) == []
    assert indexes(history((100, 30), (50, 3))) == [30]
    assert detect(history((100, 30), (50, 4)), min_segment=5) == []
    assert [one.index for one in detect(history((100, 30), (50, 5)), min_segment=5)] == [30]


def test_a_clear_change_needs_the_minimum_effect() -> None:
    values = history((100, 30), (102, 30), noise=0.001)
    assert detect(values) == []
    assert [one.index for one in detect(values, min_effect=0.01)] == [30]
    assert indexes(history((100, 30), (104, 30), noise=0.001)) == [30]


def test_outliers_neither_make_a_change_nor_move_its_size() -> None:
    values = history((100, 40), (110, 40))
    values[0], values[20], values[60], values[79] = 500, 10, 900, 300
    [change] = detect(values)
    assert (change.index, change.ratio) == (40, pytest.approx(1.1, abs=0.015))


def test_several_changes_are_each_sized_against_the_level_before() -> None:
    changes = detect(history((100, 20), (1000, 20), (850, 20), (100, 20)))
    assert [one.index for one in changes] == [20, 40, 60]
    assert [one.ratio for one in changes] == pytest.approx([10, 0.85, 100 / 850], rel=0.02)


def test_a_short_regression_is_found_in_a_long_history() -> None:
    assert indexes(history((100, 2500), (80, 5), (100, 2495))) == [2500, 2505]


def test_hundreds_of_changes_do_not_hide_each_other() -> None:
    assert indexes(history(*[(100, 10), (150, 10)] * 250)) == list(range(10, 5000, 10))


@pytest.mark.parametrize(
    "values",
    [[], [1.0], [1.0, 9.0], [1.0, 1.0, 9.0, 9.0, 9.0], [0.0] * 50, [0.1] * 5000, [-3.0] * 9, [0.0] * 30 + [5.0]],
)
def test_short_and_constant_histories_have_no_change(values: list[float]) -> None:
    assert detect(values) == []


def test_a_rounded_value_that_flickers_has_no_change() -> None:
    values = 1.0 + (np.random.default_rng(7).random((200, 100)) < 0.2)
    assert sum(map(bool, detect_each(values))) <= 6


@pytest.mark.parametrize("unit", [1e-300, 1e300, -1.0, -1e-300])
def test_the_unit_and_the_sign_do_not_matter(unit: float) -> None:
    values = history((100, 20), (120, 20))
    [expected], [change] = detect(values), detect([value * unit for value in values])
    assert change.index == 20
    assert (change.ratio, change.low, change.high) == pytest.approx((expected.ratio, expected.low, expected.high))


@pytest.mark.parametrize(
    ("before", "after", "ratio"),
    [(0, 5, None), (5, 0, 0), (4, 5, 1.25), (1.7e308, -1.7e308, -1), (5e-324, 1e308, None)],
)
def test_equal_values_give_a_change_with_no_interval(before: float, after: float, ratio: float | None) -> None:
    [change] = detect([before] * 10 + [after] * 10)
    assert (change.index, change.ratio, change.low, change.high) == (10, ratio, None, None)


def test_a_fixed_boundary_always_comes_back_and_others_are_ignored() -> None:
    [change] = detect(history((100, 40)), fixed=[-1, 0, 39, 39, 40, 99])
    assert (change.index, change.kind, change.low) == (39, "fixed", None)


def test_detection_starts_afresh_at_a_fixed_boundary() -> None:
    changes = detect(history((100, 20), (80, 20), (100, 20)), fixed=[20])
    assert [(one.index, one.kind) for one in changes] == [(20, "fixed"), (40, "new")]
    assert [one.ratio for one in changes] == pytest.approx([0.8, 1.25], rel=0.02)


def test_a_dismissal_holds_when_the_estimate_shifts_and_hides_no_other_change() -> None:
    changes = detect(history((100, 30), (80, 8), (50, 20)), dismissed=[31])
    assert [(one.index, one.kind) for one in changes] == [(31, "dismissed"), (38, "new")]


def test_a_dismissal_reaches_further_where_the_position_is_unclear() -> None:
    unclear = [98.0, 102.0] * 15 + [102.5] * 8 + [107.0, 103.0] * 15  # the middle fits either level
    for at in (30, 38):
        assert [(one.index, one.kind) for one in detect(unclear, dismissed=[at])] == [(at, "dismissed")]
    assert [one.kind for one in detect(history((100, 38), (130, 30)), dismissed=[31])] == ["new"]


def test_a_dismissed_change_that_is_no_longer_found_is_gone() -> None:
    assert detect(history((100, 60)), dismissed=[30]) == []


@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_a_value_that_is_no_number_is_refused(value: float) -> None:
    with pytest.raises(ValueError, match="not a finite number"):
        detect([1.0, value])


def test_a_segment_of_one_point_is_refused() -> None:
    with pytest.raises(ValueError, match="min_segment"):
        detect([1.0], min_segment=1)

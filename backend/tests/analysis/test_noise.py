import pytest

from backend.tests.analysis.replays import band_coverage, simulate
from pmemdash.analysis.history.noise import Band, bands


@pytest.mark.parametrize("points", [3, 10, 50])
def test_the_band_holds_95_percent_of_later_points(points: int) -> None:
    assert band_coverage(simulate(6, count=600).values, points) == pytest.approx(0.95, abs=0.02)


def test_an_outlier_does_not_widen_the_band() -> None:
    usual = [98.0, 101.0, 100.0, 102.0, 99.0]
    [plain], [spiked] = bands(usual), bands([*usual, 160.0])
    assert (spiked.level, spiked.low, spiked.high) == (plain.level, plain.low, plain.high)
    # 100 ± t(4) × s × sqrt(1 + 1/5), with t(4) = 2.776 and s = 1.581
    assert (plain.low, plain.high) == pytest.approx((95.191, 104.809), abs=0.001)


def test_each_stretch_has_its_own_band_once_it_has_three_points() -> None:
    assert bands([5, 5, 5, 8, 10], starts=[0, 3, 7]) == [Band(0, 3, 5, 5, 5), Band(3, 5, 9, None, None)]
    assert bands([]) == []


def test_the_band_goes_below_zero_only_if_the_values_do() -> None:
    [never], [sometimes] = bands([0, 1, 3]), bands([-0.1, 1, 3])
    assert never.low == 0
    assert sometimes.low is not None
    assert sometimes.low < -1


def test_a_band_too_wide_for_a_float_has_no_limits() -> None:
    [band] = bands([1.7e308, -1.7e308, 0])
    assert (band.low, band.high) == (None, None)

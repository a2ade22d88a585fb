import numpy as np
import pytest
from scipy import optimize, stats

from backend.tests.analysis.builders import ask, row, trial, versus
from pmemdash.analysis.ratios import fieller, spread_of

SIDE, BASELINE = [97.0, 99.5, 98.2, 96.1], [100.0, 103.0, 99.0, 101.5, 98.0, 100.4]


def roots(excess, ratio):
    return optimize.brentq(excess, ratio / 4, ratio, xtol=1e-14), optimize.brentq(excess, ratio, ratio * 4, xtol=1e-14)


@pytest.mark.parametrize(("side", "baseline"), [(SIDE, BASELINE), ([40.0, 55.0, 47.0], [9.0, 10.0, 11.5])])
def test_the_limits_are_where_welchs_test_starts_to_reject_a_ratio(side, baseline):
    ratio = np.mean(side) / np.mean(baseline)
    critical = stats.t.ppf(0.975, stats.ttest_ind(side, ratio * np.array(baseline), equal_var=False).df)

    def excess(guess):
        return abs(stats.ttest_ind(side, guess * np.array(baseline), equal_var=False).statistic) - critical

    (cell,) = versus(side, baseline).cells
    assert cell.ratio == pytest.approx(ratio, rel=1e-12)
    assert (cell.low, cell.high) == pytest.approx(roots(excess, ratio), rel=1e-9)
    assert (cell.n, cell.baseline_n, cell.reason) == (len(side), len(baseline), None)
    assert cell.side.standard_deviation == pytest.approx(np.std(side, ddof=1))


def test_figures_of_the_same_trials_get_a_paired_interval():
    reads, writes = [100.0, 120.0, 90.0, 110.0], [51.0, 59.0, 45.5, 56.0]
    both = [trial(row(r, direction="read"), row(w, direction="write")) for r, w in zip(reads, writes, strict=True)]
    (cell,) = ask(both, by="direction", baseline="read").cells
    expected = roots(lambda guess: stats.ttest_rel(writes, guess * np.array(reads)).pvalue - 0.05, cell.ratio)
    assert (cell.low, cell.high) == pytest.approx(expected, rel=1e-9)

    (cell,) = ask([*both, trial(row(105, direction="read"))], by="direction", baseline="read").cells
    assert (cell.low, cell.reason_code) == (None, "same_trials")


@pytest.mark.parametrize("n", [3, 5, 10])
def test_the_interval_covers_the_true_ratio(n):
    repetitions, truth = 20_000, 0.97
    noise = np.random.default_rng(n).normal(1, 0.02, (repetitions, 2, n))
    limits = (fieller(spread_of(list(truth * side)), spread_of(list(baseline))) for side, baseline in noise)
    coverage = sum(low <= truth <= high for low, high in limits) / repetitions
    print(f"{n} trials: {coverage:.2%}")  # noqa: T201
    assert 0.94 <= coverage <= 0.975


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_interval_does_not_depend_on_the_unit(scale):
    (plain,) = versus(SIDE, BASELINE).cells
    (scaled,) = versus([scale * value for value in SIDE], [scale * value for value in BASELINE]).cells
    assert (scaled.low, scaled.high) == pytest.approx((plain.low, plain.high))


@pytest.mark.parametrize(
    ("side", "baseline", "ratio", "code"),
    [
        ([2], [3, 5], 0.5, "one_trial"),
        ([0.1, 0.1, 0.1], [0.1, 0.3], 0.5, "no_variance"),
        ([1, 3], [4, 4], 0.5, "no_variance"),
        ([1, 3], [1, 7], 0.5, "unbounded"),
        ([1, 3], [0, 0], None, "zero_baseline"),
        ([1e300], [1e-300], None, "out_of_range"),
    ],
)
def test_a_missing_interval_has_a_reason(side, baseline, ratio, code):
    (cell,) = versus(side, baseline).cells
    assert (cell.ratio, cell.low, cell.high, cell.reason_code) == (pytest.approx(ratio), None, None, code)
    assert cell.reason


@pytest.mark.parametrize(
    ("bound", "baseline_bound", "expected"),
    [
        ("upper", None, (0.5, "upper", "bound")),
        ("lower", None, (0.5, "lower", "bound")),
        (None, "upper", (0.5, "lower", "bound")),
        (None, "lower", (0.5, "upper", "bound")),
        ("upper", "upper", (None, None, "two_bounds")),
        ("upper", "lower", (None, None, "two_bounds")),
    ],
)
def test_one_bounded_trial_bounds_its_side_and_the_ratio(bound, baseline_bound, expected):
    side = [trial(row(1, bound=bound), platform="kvm"), trial(row(3), platform="kvm")]
    baseline = [trial(row(3, bound=baseline_bound), platform="native"), trial(row(5), platform="native")]
    (cell,) = ask(side + baseline).cells
    assert (cell.ratio, cell.bound, cell.reason_code) == expected
    assert (cell.side.bound, cell.baseline_side.bound, cell.low) == (bound, baseline_bound, None)


def test_opposite_bounds_have_no_mean():
    side = [trial(row(1, bound=bound), platform="kvm") for bound in ("upper", "lower")]
    answer = ask([*side, trial(row(3), platform="native")])
    assert answer.cells == []
    assert [entry.code for entry in answer.left_out] == ["cannot_combine"] * 2

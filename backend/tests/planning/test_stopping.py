import numpy as np
import pytest
from scipy import stats

from pmemdash.planning.document import Until
from pmemdash.planning.stopping import wants_more, width_percent

UNTIL = Until(metric="iops", within_percent=2)


def coverage(noise_percent, studies):
    """How often the interval at which the rule stops holds the true mean of normal trials, and the mean trial count."""
    held, counts = 0, []
    for draws in np.random.default_rng(1).normal(100, noise_percent, (studies, UNTIL.max_trials)).tolist():
        count = next(n for n in range(UNTIL.max_trials + 1) if not wants_more(UNTIL, draws[:n], n))
        mean = sum(draws[:count]) / count
        held += abs(mean - 100) <= mean * width_percent(draws[:count]) / 100
        counts.append(count)
    return held / studies, sum(counts) / studies


def test_the_width_is_that_of_the_t_interval():
    values = [98, 103, 99, 101, 104]
    low, high = stats.t.interval(0.95, 4, np.mean(values), stats.sem(values))

    assert width_percent(values) == pytest.approx(100 * (high - low) / 2 / 101)
    assert (width_percent([1]), width_percent([-1, 1])) == (None, None)


def test_it_stops_between_five_trials_and_the_cap():
    steady, noisy = [100, 100.1, 99.9, 100, 100.1], [50, 150] * 10

    assert [wants_more(UNTIL, steady[:n], n) for n in (4, 5)] == [True, False]
    assert [wants_more(UNTIL, noisy[:n], n) for n in (19, 20)] == [True, False]
    assert [wants_more(UNTIL, [], attempts) for attempts in (19, 20)] == [True, False]


@pytest.mark.parametrize(("noise_percent", "least"), [(1, 0.935), (3, 0.9)])
def test_stopping_on_the_width_costs_little_coverage(noise_percent, least):
    assert least < coverage(noise_percent, 3000)[0] < 0.965

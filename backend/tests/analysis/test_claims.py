import math

import pytest

from backend.tests.analysis.builders import ask, trials, versus

BASELINE = [99.9, 100, 100.1]


def around(mean, spread=0.1):
    return [mean - spread, mean, mean + spread]


@pytest.mark.parametrize(
    ("metric", "mean", "verdict", "limit"),
    [
        ("iops", 98, "shown", 0.97),
        ("iops", 120, "shown", 0.97),
        ("iops", 96, "refuted", 0.97),
        ("iops", 97.1, "undecided", 0.97),
        ("latency_mean", 102, "shown", 1.03),
        ("latency_mean", 80, "shown", 1.03),
        ("latency_mean", 104, "refuted", 1.03),
        ("latency_mean", 103.1, "undecided", 1.03),
    ],
)
def test_the_whole_interval_decides_in_the_metrics_direction(metric, mean, verdict, limit):
    claim = versus(around(mean), BASELINE, metric, overhead_under_percent=3).claim
    assert (claim.verdict, claim.limit_ratio) == (verdict, limit)
    assert (claim.more_trials is not None) == (verdict == "undecided")


def test_the_trials_still_needed_are_just_enough():
    def claim(n):
        """n trials a side, with means of 98 and 100 and a standard deviation of exactly 2."""
        steps = [place - (n - 1) / 2 for place in range(n)]
        noise = [2 * step / math.sqrt(sum(step**2 for step in steps) / (n - 1)) for step in steps]
        return versus([98 + e for e in noise], [100 + e for e in noise], overhead_under_percent=3).claim

    # The margin is 1 and its variance (4 + 0.97² x 4) / n. With t = 2, n must pass 31.05.
    assert claim(3).more_trials == 29
    assert claim(3).sentence == "Overhead under 3% is undecided: it needs about 29 more trials a side."
    assert (claim(31).verdict, claim(32).verdict) == ("undecided", "shown")


@pytest.mark.parametrize(
    ("side", "metric", "more_trials", "why"),
    [
        ([50], "iops", 2, "about 2 more trials"),
        (around(97), "iops", None, "too near the limit"),
        ([99, 99, 99], "iops", None, "all equal"),
        (around(99), "cpu_busy", None, "no better direction"),
    ],
)
def test_a_claim_is_undecided_without_evidence(side, metric, more_trials, why):
    claim = versus(side, BASELINE, metric, overhead_under_percent=3).claim
    assert (claim.verdict, claim.more_trials) == ("undecided", more_trials)
    assert why in claim.sentence


@pytest.mark.parametrize(
    ("means", "verdict"), [((99, 98), "shown"), ((99, 97.1), "undecided"), ((97.1, 90), "refuted"), ((), "undecided")]
)
def test_one_case_refutes_a_claim_and_all_must_show_it(means, verdict):
    cases = [
        one
        for threads, mean in enumerate(means)
        for one in trials(around(mean), platform="kvm", threads=threads)
        + trials(BASELINE, platform="native", threads=threads)
    ]
    assert ask(cases, overhead_under_percent=3).claim.verdict == verdict


def test_a_claim_names_the_cases_that_it_could_not_judge():
    cases = (
        trials(around(99), platform="kvm") + trials(BASELINE, platform="native") + trials([1], platform="kvm", bs="4k")
    )
    assert ask(cases, overhead_under_percent=3).claim.sentence == (
        "Overhead under 3% is shown in 1 of 1 case; 1 case with no baseline could not be judged."
    )

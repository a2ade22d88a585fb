from dataclasses import dataclass

import pytest

from backend.tests.analysis.builders import row, trial, trials
from pmemdash.analysis.compare import compare
from pmemdash.analysis.inputs import Evidence
from pmemdash.planning.claims import judge_claim
from pmemdash.planning.document import PlanClaim

SIDES = {"by": "storage", "baseline": "nvme"}
MEASURED = [
    one
    for bs, on_pmem in (("4k", 500), ("64k", 200))
    for storage, mean in (("nvme", 100), ("pmem", on_pmem), ("san", 50))
    for one in trials([mean * 0.99, mean, mean * 1.01], storage=storage, bs=bs)
]


@dataclass
class Lab:
    found: list

    def evidence(self, question):
        return Evidence(self.found)

    def compare(self, question):
        return compare(Evidence(self.found), question)


def judged(found, metric="iops", **claim):
    return judge_claim(PlanClaim(text="T", metric=metric, **claim), Lab(found))


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ({"side": "vPMEM", "ratio_above": 1.5}, "shown"),
        ({"ratio_above": 1.5}, "refuted"),
        ({"side": "pmem", "ratio_above": 4}, "refuted"),
        ({"side": "pmem", "ratio_above": 4, "cases": "some"}, "shown"),
        ({"side": "pmem", "ratio_above": 6, "cases": "some"}, "refuted"),
        ({"side": "pmem", "ratio_above": 4.95, "cases": "some"}, "undecided"),
        ({"side": "san", "ratio_below": 0.6}, "shown"),
        ({"side": "san", "overhead_under_percent": 3}, "refuted"),
        ({"side": "pmem", "overhead_under_percent": 0}, "shown"),
        ({"side": "pmem", "value_above": 150}, "shown"),
        ({"side": "pmem", "value_below": 150}, "refuted"),
        ({"side": "nvme", "value_below": 101}, "undecided"),
        ({"value_below": 0}, "refuted"),
    ],
)
def test_a_verdict_needs_the_whole_interval(claim, verdict):
    assert judged(MEASURED, **SIDES, **claim).verdict == verdict


@pytest.mark.parametrize("cases", ["every", "some"])
@pytest.mark.parametrize("limit", ["ratio_above", "ratio_below", "value_above", "value_below"])
def test_nothing_measured_decides_nothing(limit, cases):
    for found, more in (([], {}), (MEASURED, {"side": "cxl"}), (MEASURED, {"where": {"bs": "1m"}})):
        assert judged(found, **SIDES, cases=cases, **{limit: 1}, **more).verdict == "undecided"


def test_an_undecided_value_says_how_many_trials_it_needs():
    outcome = judged(trials([99, 100, 101]), value_below=101)

    # t x 1 / sqrt(n) falls under 1 at n = 7.
    assert (outcome.more_trials, outcome.sentence[:44]) == (4, "Undecided: it needs about 4 more trials. IOP")
    assert judged(trials([5]), value_below=101).more_trials == 2


@pytest.mark.parametrize(
    ("limit", "verdict"),
    [({"value_below": 1e-5}, "shown"), ({"value_below": 1e-6}, "undecided"), ({"value_above": 2e-5}, "refuted")],
)
def test_a_bound_decides_only_on_its_own_side(limit, verdict):
    found = [trial(row(1e-5, "latency_mean", bound="upper")) for _ in range(3)]

    assert judged(found, "latency_mean", **limit).verdict == verdict

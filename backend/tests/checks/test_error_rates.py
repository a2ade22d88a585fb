"""How often the gate is wrong. Run as a module, it prints the table of docs/statistics.md."""

import random
import sys
import uuid
from collections import Counter

from backend.tests.analysis.builders import trials
from pmemdash.analysis.inputs import Evidence
from pmemdash.checks.baselines import compare_sides, hear_baseline, questions_of
from pmemdash.checks.schemas import CheckRequest
from pmemdash.checks.verdicts import decide

NOISE = 0.02


def verdicts(rounds, cases, loss, n=5, tolerance=5):
    """The share of each verdict, when the first of the cases has lost `loss` percent."""
    draw = random.Random(8)
    request = CheckRequest(batch=uuid.uuid4(), against="base", metrics=["iops"], tolerance_percent=tolerance)
    [question] = questions_of(request)

    def side(first):
        means = enumerate([first] + [100] * (cases - 1))
        values = ((case, [mean * draw.gauss(1, NOISE) for _ in range(n)]) for case, mean in means)
        return Evidence([one for case, own in values for one in trials(own, threads=case)])

    seen = Counter()
    for _ in range(rounds):
        batch = side(100 - loss)
        comparison = compare_sides(batch, side(100), question, {})
        seen[decide(hear_baseline(request, "base", batch, [comparison]), []).verdict] += 1
    return {verdict: seen[verdict] / rounds for verdict in ("pass", "undecided", "regressed")}


def test_an_unchanged_system_mostly_passes_and_is_not_called_regressed():
    shares = verdicts(200, 1, 0)
    assert shares["regressed"] == 0
    assert shares["pass"] > 0.85


def test_a_loss_at_the_tolerance_seldom_passes():
    assert verdicts(200, 1, 5)["pass"] < 0.05


def test_one_regressed_case_in_twenty_is_found():
    shares = verdicts(20, 20, 10)
    assert shares["pass"] == 0
    assert shares["regressed"] > 0.8


if __name__ == "__main__":
    for loss, n, tolerance in ((0, 5, 5), (0, 10, 5), (5, 5, 5), (10, 5, 5), (0, 5, 0)):
        both = (verdicts(rounds, cases, loss, n, tolerance).values() for rounds, cases in ((2000, 1), (500, 20)))
        figures = " | ".join(" / ".join(f"{100 * share:.1f}" for share in shares) for shares in both)
        sys.stdout.write(f"| {loss}% | {tolerance}% | {n} | {figures} |\n")

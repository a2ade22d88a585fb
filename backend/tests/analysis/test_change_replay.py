"""The detector's error rates, over whole replays. docs/statistics.md quotes these seeds, which it was not tuned on."""

import pytest

from backend.tests.analysis.replays import HISTORIES, alarmed_share, hits, simulate
from pmemdash.analysis.history.changes import detect, detect_each


def test_unchanged_histories_rarely_ever_raise_an_alarm() -> None:
    share = alarmed_share(simulate(1))
    print(f"{share:.2%} raised an alarm")  # noqa: T201
    assert share <= 0.02


@pytest.mark.parametrize(("seed", "outliers", "needed"), [(2, 0.0, 0.95), (3, 0.02, 0.90)])
def test_a_step_of_five_percent_raises_an_alarm_within_ten_points(seed: int, outliers: float, needed: float) -> None:
    share = len(hits(simulate(seed, step=0.05, outliers=outliers))) / HISTORIES
    print(f"{share:.2%} were found in time")  # noqa: T201
    assert share >= needed


def test_a_history_alone_gives_what_it_gives_among_others() -> None:
    values = simulate(4, count=60, step=0.05, outliers=0.02).values
    values[::3] -= 1000  # these have no logarithms
    together = detect_each(values)
    assert sum(map(bool, together)) > 50
    assert together == [detect(row.tolist()) for row in values]

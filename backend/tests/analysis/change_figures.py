"""Prints the figures on change detection in docs/statistics.md: python -m backend.tests.analysis.change_figures"""

# ruff: noqa: T201

from typing import Any

import numpy as np

from backend.tests.analysis.replays import HISTORIES, alarmed_share, band_coverage, first_alarms, hits, simulate
from pmemdash.analysis.history.changes import Change, detect, detect_each

CONDITIONS: list[dict[str, Any]] = [
    {"outliers": 0.02},
    {"noise": 0.005},
    {"noise": 0.05},
    {"correlation": 0.3},
    {"correlation": 0.6},
]


def conditions() -> None:
    for seed, condition in enumerate(CONDITIONS, 10):
        alarmed = alarmed_share(simulate(seed, **condition))
        found = len(hits(simulate(seed + 10, step=0.05, **condition))) / HISTORIES
        print(f"{condition}: {alarmed:.2%} of unchanged histories alarmed, {found:.2%} of steps found")
    for drift in (0.02, 0.05, 0.1):
        print(f"drift of {drift:.0%}: {alarmed_share(simulate(30, drift=drift)):.2%} alarmed")


def long_histories() -> None:
    for noise in (0.02, 0.05):
        histories = simulate(31, count=200, length=1000, noise=noise)
        at_end, ever = sum(map(bool, detect_each(histories.values))), len(first_alarms(histories.values[:30]))
        print(f"1,000 points at {noise:.0%}: {at_end} of 200 with a change at the end, {ever} of 30 ever alarmed")


def positions_and_sizes() -> None:
    histories = simulate(2, step=0.05)

    def describe(when: str, changes: dict[int, Change]) -> None:
        off = np.array([abs(one.index - histories.steps[row]) for row, one in changes.items()])
        covered = [
            one.low is not None and one.high is not None and one.low <= histories.ratios[row] <= one.high
            for row, one in changes.items()
        ]
        size = np.mean([abs(one.after / one.before - 1) for one in changes.values()])
        print(
            f"{when}, {len(changes)} histories: {np.mean(off == 0):.1%} exact, {np.mean(off <= 2):.1%} within two, "
            f"mean size {size:.2%}, {np.mean(covered):.1%} covered"
        )

    alarms = {row: one for row, one in first_alarms(histories.values).items() if one.seen > histories.steps[row]}
    print(f"median points to an alarm: {np.median([one.seen - histories.steps[row] for row, one in alarms.items()])}")
    describe("at the alarm", {row: one.change for row, one in alarms.items()})
    describe("at the end", {row: found[0] for row, found in enumerate(detect_each(histories.values)) if found})


def decisions() -> None:
    histories = simulate(32, count=300, step=0.05)
    alarms = hits(histories)
    again = {"fixed": 0, "dismissed": 0}
    for row, alarm in alarms.items():
        values, at = histories.values[row].tolist(), [alarm.change.index]
        seen = range(alarm.seen, len(values) + 1)
        again["fixed"] += any(one.kind == "new" for n in seen for one in detect(values[:n], fixed=at))
        again["dismissed"] += any(one.kind == "new" for n in seen for one in detect(values[:n], dismissed=at))
    print(f"of {len(alarms)} steps decided at their alarm, these raised another: {again}")


if __name__ == "__main__":
    positions_and_sizes()
    for points in (3, 5, 10, 50):
        print(f"band of {points} points: {band_coverage(simulate(33).values, points):.1%} of later points")
    conditions()
    decisions()
    long_histories()

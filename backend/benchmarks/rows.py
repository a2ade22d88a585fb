"""What a benchmark reports, and how its two sides are timed."""

import statistics
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    baseline: str = ""
    result: str = ""
    target: str = ""
    holds: bool | None = None  # None where there is no target

    def __str__(self):
        verdict = {True: "holds", False: "**missed**", None: ""}[self.holds]
        return f"| {self.work} | {self.measured} | {self.baseline} | {self.result} | {self.target} | {verdict} |"


HEADING = "| Work | Measured | Baseline | Ratio | Target | |\n|---|---|---|---|---|---|"


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def size(count):
    return f"{count / 1e3:.0f} kB" if count < 999_500 else f"{count / 1e6:.0f} MB"


def at_most(times, work, ours, baseline_name, baseline, show=duration):
    ratio = ours / baseline
    target, holds = (f"at most {times:g}x", ratio <= times) if times else ("", None)
    return Row(work, show(ours), f"{baseline_name}: {show(baseline)}", f"{ratio:.2f}x", target, holds)


def faster(times, work, ours, baseline_name, baseline):
    ratio = baseline / ours
    against = f"{baseline_name}: {duration(baseline)}"
    return Row(work, duration(ours), against, f"{ratio:.1f}x faster", f"{times}x faster", ratio >= times)


def under(limit, work, ours, show):
    return Row(work, show(ours), target=f"under {show(limit)}", holds=ours < limit)


def timed(deed, clock=time.perf_counter):
    began = clock()
    deed()
    return clock() - began


def medians(*deeds, rounds, warm_up=2):
    """The deeds take turns, so that a slow minute of the machine slows them all."""
    times = [[timed(deed) for deed in deeds] for _ in range(warm_up + rounds)]
    return [statistics.median(column) for column in zip(*times[warm_up:], strict=True)]

"""Judges claims: that an overhead, a ratio or a value lies on one side of a limit."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pmemdash.analysis.documents import ClaimResult, Side, Verdict
from pmemdash.analysis.naming import count
from pmemdash.analysis.ratios import REASONS, Ratio, correlation_of, fieller, reach_of, spread_of_side
from pmemdash.metrics.metric import Metric
from pmemdash.metrics.records import Bound

FEWEST_TRIALS = 3
MOST_TRIALS = 1000

Interval = tuple[float, float]


@dataclass(frozen=True)
class Limit:
    value: float
    above: bool  # the side of it on which the claim holds


@dataclass(frozen=True)
class Judged:
    verdict: Verdict
    remark: str = ""  # goes straight after the verdict
    more_trials: int | None = None

    @property
    def sentence(self) -> str:
        return f"{self.verdict.capitalize()}{self.remark}."


def judge_ratio(limit: Limit, ratio: Ratio, side: Side, baseline: Side) -> Judged:
    """Shown or refuted only when the whole interval lies on one side of the limit."""
    if ratio.low is not None and ratio.high is not None and (verdict := _verdict(limit, (ratio.low, ratio.high))):
        return Judged(verdict)
    if ratio.reason == "one_trial":
        return _too_few(min(side.n, baseline.n), " a side")
    if ratio.reason and ratio.reason != "unbounded":
        return Judged("undecided", f": {REASONS[ratio.reason]}")
    one, other, correlation = spread_of_side(side), spread_of_side(baseline), correlation_of(side, baseline)

    def interval(more: int) -> Interval | None:
        return fieller(replace(one, n=one.n + more), replace(other, n=other.n + more), correlation)

    return _more_trials(limit, interval, "ratio", " a side")


def judge_value(limit: Limit, side: Side) -> Judged:
    if side.n < 2:
        return _too_few(side.n, "")
    if side.bound:
        return _judge_bound(limit, side.bound, [point.value for point in side.trials])
    if not side.standard_deviation:
        return Judged("undecided", ": its trials are all equal, which hides the noise")
    spread = spread_of_side(side)

    def interval(more: int) -> Interval:
        reach = reach_of(replace(spread, n=spread.n + more))
        return spread.mean - reach, spread.mean + reach

    verdict = _verdict(limit, interval(0))
    return Judged(verdict) if verdict else _more_trials(limit, interval, "value", "")


def _judge_bound(limit: Limit, bound: Bound, values: Sequence[float]) -> Judged:
    """It decides only where every trial lies beyond the limit, as “less than 10 µs” does for a limit of 10 µs."""
    if max(values) <= limit.value if bound == "upper" else min(values) >= limit.value:
        return Judged("shown" if limit.above == (bound == "lower") else "refuted")
    return Judged("undecided", f": {REASONS['bound']}")


def _verdict(limit: Limit, interval: Interval | None) -> Verdict | None:
    if interval is None or interval[0] <= limit.value <= interval[1]:
        return None
    return "shown" if (interval[0] > limit.value) == limit.above else "refuted"


def _too_few(trials: int, where: str) -> Judged:
    more = FEWEST_TRIALS - trials
    return Judged("undecided", f": it needs about {count(more, 'more trial')}{where}", more)


def _more_trials(limit: Limit, interval: Callable[[int], Interval | None], subject: str, where: str) -> Judged:
    """The trials to add until the interval clears the limit, if means and noise stay as they are."""
    more = bisect_left(range(MOST_TRIALS + 1), True, lo=1, key=lambda more: bool(_verdict(limit, interval(more))))
    if more > MOST_TRIALS:
        return Judged("undecided", f": the {subject} is too near the limit for {MOST_TRIALS:,} trials to tell")
    return Judged("undecided", f": it needs about {count(more, 'more trial')}{where}", more)


def judge_cases(results: Sequence[Judged], unpaired: int = 0, *, some: bool = False) -> Judged:
    """One case can refute a claim, and it takes all of them to show it; with `some`, the other way round.

    `unpaired` cases have no baseline.
    """
    if not results:
        return Judged("undecided", ": there is nothing to compare")
    if len(results) == 1 and not unpaired:
        return results[0]
    by_one: Verdict = "shown" if some else "refuted"
    cases = count(len(results), "case")
    rest = f"; {count(unpaired, 'case')} with no baseline could not be judged" if unpaired else ""
    if deciding := sum(result.verdict == by_one for result in results):
        return Judged(by_one, f" in {deciding} of {cases}{rest}")
    needed = [result.more_trials for result in results if result.verdict == "undecided"]
    if not needed:
        return Judged(results[0].verdict, f" in {len(results)} of {cases}{rest}")
    more = None if None in needed else max(filter(None, needed))
    advice = f": it needs about {count(more, 'more trial')} a side" if more else ""
    return Judged("undecided", f" in {len(needed)} of {cases}{advice}{rest}", more)


def limit_ratio(metric: Metric, percent: float) -> float:
    return (100 + percent if metric.better == "lower" else 100 - percent) / 100


def judge_overhead(metric: Metric, percent: float, ratio: Ratio, side: Side, baseline: Side) -> Judged:
    if metric.better == "neither":
        return Judged("undecided", f": {metric.name} has no better direction")
    return judge_ratio(Limit(limit_ratio(metric, percent), above=metric.better == "higher"), ratio, side, baseline)


def judge(metric: Metric, percent: float, ratio: Ratio, side: Side, baseline: Side) -> ClaimResult:
    return _result(metric, percent, judge_overhead(metric, percent, ratio, side, baseline))


def judge_all(metric: Metric, percent: float, results: Sequence[ClaimResult], unpaired: int) -> ClaimResult:
    if len(results) == 1 and not unpaired:
        return results[0]
    return _result(
        metric, percent, judge_cases([Judged(one.verdict, "", one.more_trials) for one in results], unpaired)
    )


def _result(metric: Metric, percent: float, judged: Judged) -> ClaimResult:
    sentence = f"Overhead under {percent:g}% is {judged.verdict}{judged.remark}."
    return ClaimResult(percent, judged.verdict, limit_ratio(metric, percent), judged.more_trials, sentence)

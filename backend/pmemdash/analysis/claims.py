"""Judges the claim that a side's overhead is under some percentage."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from pmemdash.analysis.documents import ClaimResult, Side, Verdict
from pmemdash.analysis.naming import count
from pmemdash.analysis.ratios import REASONS, Ratio, correlation_of, fieller, spread_of_side
from pmemdash.metrics.metric import Metric

FEWEST_TRIALS = 3
MOST_TRIALS = 1000


def limit_ratio(metric: Metric, percent: float) -> float:
    return (100 + percent if metric.better == "lower" else 100 - percent) / 100


def judge(metric: Metric, percent: float, ratio: Ratio, side: Side, baseline: Side) -> ClaimResult:
    """Shown or refuted only when the whole interval lies on one side of the limit."""
    limit = limit_ratio(metric, percent)

    def result(verdict: Verdict, remark: str = "", more_trials: int | None = None) -> ClaimResult:
        return _result(metric, percent, verdict, remark, more_trials)

    if metric.better == "neither":
        return result("undecided", f": {metric.name} has no better direction")
    if ratio.low is not None and ratio.high is not None and not ratio.low <= limit <= ratio.high:
        return result("shown" if (ratio.low > limit) == (metric.better == "higher") else "refuted")
    if ratio.reason == "one_trial":
        more = FEWEST_TRIALS - min(side.n, baseline.n)
        return result("undecided", f": it needs at least {count(more, 'more trial')} a side", more)
    if ratio.reason and ratio.reason != "unbounded":
        return result("undecided", f": {REASONS[ratio.reason]}")
    if (needed := _more_trials(side, baseline, limit)) is None:
        return result("undecided", f": the ratio is too near the limit for {MOST_TRIALS:,} trials to tell")
    return result("undecided", f": it needs about {count(needed, 'more trial')} a side", needed)


def _more_trials(side: Side, baseline: Side, limit: float) -> int | None:
    """The trials to add to each side until the interval clears the limit, if means and noise stay as they are."""
    one, other, correlation = spread_of_side(side), spread_of_side(baseline), correlation_of(side, baseline)

    def decides(more: int) -> bool:
        limits = fieller(replace(one, n=one.n + more), replace(other, n=other.n + more), correlation)
        return limits is not None and not limits[0] <= limit <= limits[1]

    more = bisect_left(range(MOST_TRIALS + 1), True, lo=1, key=decides)
    return more if more <= MOST_TRIALS else None


def judge_all(metric: Metric, percent: float, results: Sequence[ClaimResult], unpaired: int) -> ClaimResult:
    """One cell can refute a claim, and it takes all of them to show it. `unpaired` cases have no baseline."""
    if not results:
        return _result(metric, percent, "undecided", ": there is nothing to compare")
    if len(results) == 1 and not unpaired:
        return results[0]
    cases = count(len(results), "case")
    rest = f"; {count(unpaired, 'case')} with no baseline could not be judged" if unpaired else ""
    if refuted := sum(result.verdict == "refuted" for result in results):
        return _result(metric, percent, "refuted", f" in {refuted} of {cases}{rest}")
    needed = [result.more_trials for result in results if result.verdict == "undecided"]
    if not needed:
        return _result(metric, percent, "shown", f" in {len(results)} of {cases}{rest}")
    more = None if None in needed else max(filter(None, needed))
    advice = f": it needs about {count(more, 'more trial')} a side" if more else ""
    return _result(metric, percent, "undecided", f" in {len(needed)} of {cases}{advice}{rest}", more)


def _result(metric: Metric, percent: float, verdict: Verdict, remark: str, more: int | None = None) -> ClaimResult:
    sentence = f"Overhead under {percent:g}% is {verdict}{remark}."
    return ClaimResult(percent, verdict, limit_ratio(metric, percent), more, sentence)

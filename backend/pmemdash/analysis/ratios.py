"""The ratio of two means, and its 95% Fieller interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pmemdash.analysis.documents import ReasonCode, Side
from pmemdash.metrics.records import Bound

CONFIDENCE = 0.95
REASONS: dict[ReasonCode, str] = {
    "two_bounds": "both values are bounds",
    "zero_baseline": "the baseline is zero",
    "out_of_range": "the values are out of range",
    "bound": "a value is only a bound",
    "one_trial": "one trial says nothing about the noise",
    "no_variance": "the trials of a side are all equal, which hides the noise",
    "same_trials": "the sides share some of their trials",
    "unbounded": "the baseline is too noisy to tell from zero",
}


@dataclass(frozen=True, slots=True)
class Spread:
    mean: float
    standard_deviation: float
    n: int


@dataclass(frozen=True, slots=True)
class Ratio:
    value: float | None = None
    low: float | None = None
    high: float | None = None
    bound: Bound | None = None
    reason: ReasonCode | None = None


def spread_of(values: Sequence[float]) -> Spread:
    n = len(values)
    if min(values) == max(values):
        return Spread(values[0], 0.0, n)
    total = sum(values)
    mean = total / n if math.isfinite(total) else sum(value / n for value in values)
    return Spread(mean, math.hypot(*((value - mean) / math.sqrt(n - 1) for value in values)), n)


def reach_of(spread: Spread) -> float:
    """Half the width of the mean's 95% t interval. It needs several trials."""
    from scipy.special import stdtrit

    return float(stdtrit(spread.n - 1, (1 + CONFIDENCE) / 2)) * spread.standard_deviation / math.sqrt(spread.n)


def fieller(side: Spread, baseline: Spread, correlation: float | None = None) -> tuple[float, float] | None:
    """The interval of side / baseline, or None where it is unbounded. Both need several trials that vary.

    A `correlation` says that both are figures of the same trials. Otherwise they are independent, and the degrees
    of freedom are Welch's.
    """
    from scipy.special import stdtrit  # slow to import, so no start of the server pays for it

    # In units of the baseline's mean, b is 1 and a is the ratio, and no square of a measurement can overflow.
    ratio = side.mean / baseline.mean
    error_a = side.standard_deviation / abs(baseline.mean) / math.sqrt(side.n)
    error_b = baseline.standard_deviation / abs(baseline.mean) / math.sqrt(baseline.n)
    va, vb = error_a * error_a, error_b * error_b
    variance = va + ratio * ratio * vb
    if not 0 < variance < math.inf:
        return None
    if correlation is None:
        share = va / variance
        freedom, covariance = 1 / (share**2 / (side.n - 1) + (1 - share) ** 2 / (baseline.n - 1)), 0.0
    else:
        freedom, covariance = side.n - 1, correlation * error_a * error_b
    t2 = float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) ** 2
    divisor = 1 - t2 * vb
    if divisor <= 0:
        return None
    # The usual discriminant with its two large terms cancelled, since they would swallow a small variance.
    discriminant = t2 * (variance - 2 * ratio * covariance - t2 * (va * vb - covariance * covariance))
    middle, reach = (ratio - t2 * covariance) / divisor, math.sqrt(max(discriminant, 0)) / divisor
    return (middle - reach, middle + reach) if math.isfinite(abs(middle) + reach) else None


def spread_of_side(side: Side) -> Spread:
    return Spread(side.value, side.standard_deviation or 0.0, side.n)


def correlation_of(side: Side, baseline: Side) -> float | None:
    """Null unless both sides are figures of the very same trials, as reads and writes are."""
    others = {point.trial_id: point.value for point in baseline.trials}
    if not (side.standard_deviation and baseline.standard_deviation):
        return None
    if others.keys() != {point.trial_id for point in side.trials}:
        return None
    return sum(
        (point.value - side.value)
        / side.standard_deviation
        * ((others[point.trial_id] - baseline.value) / baseline.standard_deviation)
        for point in side.trials
    ) / (side.n - 1)


def ratio_of(side: Side, baseline: Side) -> Ratio:
    if side.bound and baseline.bound:
        return Ratio(reason="two_bounds")
    if baseline.value == 0:
        return Ratio(reason="zero_baseline")
    value = side.value / baseline.value
    if not math.isfinite(value):
        return Ratio(reason="out_of_range")
    if side.bound or baseline.bound:
        if min(side.value, baseline.value) < 0:  # the direction of the bound would depend on unknown signs
            return Ratio(reason="out_of_range")
        return Ratio(value, bound=side.bound or opposite(baseline.bound), reason="bound")
    if min(side.n, baseline.n) < 2:
        return Ratio(value, reason="one_trial")
    if not (side.standard_deviation and baseline.standard_deviation):
        return Ratio(value, reason="no_variance")
    correlation = correlation_of(side, baseline)
    if correlation is None and {one.trial_id for one in side.trials} & {one.trial_id for one in baseline.trials}:
        return Ratio(value, reason="same_trials")
    limits = fieller(spread_of_side(side), spread_of_side(baseline), correlation)
    if limits is None:
        return Ratio(value, reason="unbounded")
    never_negative = all(point.value >= 0 for point in (*side.trials, *baseline.trials))
    return Ratio(value, max(limits[0], 0.0) if never_negative else limits[0], limits[1])


def opposite(bound: Bound | None) -> Bound | None:
    return None if bound is None else "lower" if bound == "upper" else "upper"

"""A history's answer in words."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal, Protocol

from pmemdash.analysis.history.changes import MIN_SEGMENT
from pmemdash.analysis.history.documents import HistoryPoint
from pmemdash.analysis.history.following import Known
from pmemdash.analysis.history.points import Line
from pmemdash.analysis.naming import BOUND_WORDS, count, digits_apart, show_number, show_quantity
from pmemdash.metrics.metric import Metric

_STANDING = {
    "open": "Nobody has decided on this change yet.",
    "confirmed": "This change is confirmed.",
    "accepted": "That level is the accepted baseline.",
}


class Sized(Known, Protocol):
    @property
    def ratio(self) -> float | None: ...
    @property
    def low(self) -> float | None: ...
    @property
    def high(self) -> float | None: ...


def _is_noise(change: Sized) -> bool:
    """A decided change point stays when the trials that showed it are gone."""
    return change.low is not None and change.high is not None and change.low <= 1 <= change.high


def effect_of(metric: Metric, change: Sized) -> Literal["better", "worse", "neither"]:
    if metric.better == "neither" or change.after == change.before or _is_noise(change):
        return "neither"
    return "better" if (change.after > change.before) == (metric.better == "higher") else "worse"


def change_sentence(metric: Metric, change: Sized) -> str:
    sign, verb = (1, "rose") if change.after > change.before else (-1, "fell")
    size = ""
    if change.ratio is not None and change.before > 0:
        size = f" by {_percent(sign * (change.ratio - 1))}%"
        if change.low is not None and change.high is not None:
            limits = sorted(sign * (limit - 1) for limit in (change.low, change.high))
            size += f" ({' to '.join(map(_percent, limits))})"
    digits = digits_apart((change.before, change.after))
    before, after = (show_quantity(level, metric.unit, digits=digits) for level in (change.before, change.after))
    effect = effect_of(metric, change)
    verdict = "" if effect == "neither" else f", which is {effect}"
    if _is_noise(change):
        verdict = ", which is inside the noise"
    return f"{metric.title} {verb}{size} on {_day(change.at)}, from {before} to {after}{verdict}."


def history_sentence(
    metric: Metric, line: Line | None, changes: Sequence[Sized], baseline: float | None, level: float | None
) -> str:
    """`changes` are those that stand, the oldest first, and `level` is the one after the last."""
    if line is None:
        return f"No trial of this case gives a figure for {metric.name}."
    if not line.points:
        return f"No file says when its {count(len(line.undated), 'trial')} ran. Give each run a date to plot it."
    settled, last = line.settled, line.points[-1]
    latest = show_quantity(last.value, metric.unit, last.bound)
    if changes:
        text = f"{change_sentence(metric, changes[-1])} {_STANDING[changes[-1].status]}"
        if (
            baseline
            and level is not None
            and len(changes) > 1
            and "accepted" not in (changes[-1].status, changes[-2].status)
        ):
            way = "above" if level > baseline else "below"
            text += f" The level is now {_percent(abs(level / baseline - 1))}% {way} the baseline."
    elif len(settled) < 2 * MIN_SEGMENT or level is None:
        have = f"{len(settled)} of the {2 * MIN_SEGMENT} points"
        return f"{metric.title} was {latest} on {_day(last.at)}. It has {have} that are needed to find a change."
    else:
        span = f"{count(len(settled), 'point')} since {_day(settled[0].at)}"
        text = f"{metric.title} is about {show_quantity(level, metric.unit)}, with no change in {span}."
    if last.bound:
        text += f" The last point, {latest}, is only a bound."
    elif last.band and not last.band.low <= last.value <= last.band.high:
        text += f" The last point, {latest}, is outside the noise band."
    return text


def native_sentence(point: HistoryPoint) -> str:
    if (native := point.native) is None:
        return "This case has not been measured natively on this machine, so it has no ratio to native."
    if native.ratio is None:
        return f"The last point has no ratio to native, as {native.reason}."
    text = f"The last point is {BOUND_WORDS[native.bound]}{show_number(100 * native.ratio, native.bound)}% of native"
    if native.low is not None and native.high is not None:
        text += f" ({show_number(100 * native.low)} to {show_number(100 * native.high)})"
    return f"{text}, which was measured {_age(native.age_s)}."


def _percent(share: float) -> str:
    return f"{100 * share:,.1f}"


def _day(moment: datetime) -> str:
    return moment.astimezone(UTC).date().isoformat()


def _age(seconds: float) -> str:
    hours = abs(seconds) / 3600
    if hours < 1:
        return "within an hour of it"
    span = count(round(hours), "hour") if hours < 48 else count(round(hours / 24), "day")
    return f"{span} {'earlier' if seconds > 0 else 'later'}"

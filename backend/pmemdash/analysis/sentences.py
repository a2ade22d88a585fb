"""A comparison's answer in words."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pmemdash.analysis.documents import Cell, Difference, Side
from pmemdash.analysis.naming import (
    BOUND_WORDS,
    case_name,
    count,
    digits_apart,
    is_virtual,
    listing,
    show_number,
    show_quantity,
    value_name,
)
from pmemdash.analysis.ratios import REASONS, Ratio, opposite
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.metric import Metric

# percent: "98.1% of". times: "4.5x the IOPS of". lower: "12x lower latency than".
_Form = Literal["percent", "times", "lower"]
_FAR = 1.2  # from this factor on, a multiple reads better than a percentage
_MOST_SIDES = 6
_NOUNS = {"latency_mean": "latency", "cpu_busy": "CPU use"}


@dataclass(frozen=True, slots=True)
class Narrator:
    metric: Metric
    by: str
    split_by: Collection[str]

    def cell(self, labels: Labels, ratio: Ratio, side: Side, baseline: Side, differences: list[Difference]) -> str:
        """`labels` are those that name the case."""
        values = f"{self._quantity(side)} against {self._quantity(baseline)}"
        if ratio.value is None:
            why = REASONS[ratio.reason or "out_of_range"]
            text = f"{self._subject([side])} has no ratio to {baseline.name} ({values}), as {why}"
        else:
            form = self._form([ratio])
            digits = _digits(ratio, form)
            amount = _amount(ratio, form, digits, approximate=side.approximate or baseline.approximate)
            text = self._statement([side], baseline, form, amount)
            if ratio.low is not None and ratio.high is not None:
                limits = sorted(_scale(limit, form) for limit in (ratio.low, ratio.high))
                text += ", " + " to ".join(show_number(limit, digits=digits) for limit in limits)
            else:
                text += f" ({values})"
            text += f", {_trials([side], [baseline])}{_caveat(ratio)}"
        return f"{self._prefix(labels, side)}{text}.{_apart([differences])}"

    def alone(self, labels: Labels, side: Side) -> str:
        subject = f"{self._prefix(labels, side)}{self._subject([side])}"
        return f"{subject} has {self._quantity(side)}, from {count(side.n, 'trial')}."

    def unpaired(self, labels: Labels, side: Side, partner: Side | None, differences: list[Difference]) -> str:
        text = f"{self._prefix(labels, side)}{self._subject([side])} has {self._quantity(side)} and no partner"
        if partner is None:
            return f"{text}."
        barring = [one for one in differences if one.kind == "case"] or differences
        return f"{text}: the nearest case of {partner.name} differs in {_contrast(barring)}."

    def overall(self, cells: Sequence[Cell]) -> str:
        if len(cells) == 1:
            return cells[0].sentence
        sides: dict[str, list[Cell]] = {}
        for cell in cells:
            sides.setdefault(cell.labels[self.by], []).append(cell)
        sentences = [own[0].sentence if len(own) == 1 else self._range(own) for own in sides.values()]
        if len(sentences) > _MOST_SIDES:
            sentences[_MOST_SIDES:] = [f"The table has {count(len(sentences) - _MOST_SIDES, 'more side')}."]
        return " ".join(sentences)

    def _range(self, cells: list[Cell]) -> str:
        sides, baselines = [cell.side for cell in cells], [cell.baseline_side for cell in cells]
        if len({side.name for side in baselines}) > 1:
            baselines[0] = replace(baselines[0], name=value_name(self.by, baselines[0].labels[self.by]))
        ratios = [Ratio(c.ratio, c.low, c.high, c.bound, c.reason_code) for c in cells if c.ratio is not None]
        if not ratios:
            reasons = listing(dict.fromkeys(cell.reason for cell in cells if cell.reason))
            return f"{self._subject(sides)} has no ratio to {baselines[0].name} in any case, as {reasons}."
        form = self._form(ratios)
        ratios.sort(key=lambda ratio: _scale(ratio.value or 0, form))
        rough = any(side.approximate for side in (*sides, *baselines))
        ends = dict.fromkeys(_amount(ratio, form, _digits(ratio, form)) for ratio in (ratios[0], ratios[-1]))
        amount = ("from " if len(ends) > 1 else "") + " to ".join(ends)
        text = self._statement(sides, baselines[0], form, amount)
        text += f" in {count(len(ratios), 'case')}, {_trials(sides, baselines)}"
        limits = [_scale(end, form) for one in ratios for end in (one.low, one.high) if end is not None]
        if len(limits) == 2 * len(ratios):  # or the range of the ratios would pass for their uncertainty
            low, high = min(limits), max(limits)
            digits = digits_apart({low, high, _scale(1.0, form)}, fewest=3)
            text += f"; their intervals span {show_number(low, digits=digits)} to {show_number(high, digits=digits)}"
        elif all(ratio.reason == "one_trial" for ratio in ratios):
            text += ", so the noise is unknown"
        elif bare := sum(ratio.low is None and not ratio.bound for ratio in ratios):
            text += f"; the noise is unknown in {bare} of them"
        if bounds := sum(ratio.bound is not None for ratio in ratios):
            text += f"; the ratio is only a bound in {bounds} of them"
        if noisy := sum(map(_inside_noise, ratios)):
            text += f"; the difference is inside the noise in {noisy} of them"
        if rough:
            text += "; some figures are near the tool's resolution"
        if missing := len(cells) - len(ratios):
            text += f"; there is no ratio in {count(missing, 'other case')}"
        return f"{text}.{_apart([cell.differences for cell in cells])}"

    def _form(self, ratios: Sequence[Ratio]) -> _Form:
        values = [ratio.value or 0 for ratio in ratios]
        invertible = all(ratio.bound != "lower" and (ratio.low is None or ratio.low > 0) for ratio in ratios)
        if self.metric.better == "lower" and invertible and min(values) > 1e-300 and max(values) <= 1 / _FAR:
            return "lower"
        return "times" if max(values) >= _FAR or min(values) < 0 else "percent"

    def _statement(self, sides: Sequence[Side], baseline: Side, form: _Form, amount: str) -> str:
        subject, noun = self._subject(sides), noun_of(self.metric)
        if form == "lower":
            return f"{subject} has {amount} lower {noun} than {baseline.name}"
        if form == "percent" and self.metric.better == "higher":
            return f"{subject} reaches {amount} of {baseline.name}"
        verb = "reaches" if self.metric.better == "higher" else "has"
        return f"{subject} {verb} {amount} {'of ' if form == 'percent' else ''}the {noun} of {baseline.name}"

    def _subject(self, sides: Sequence[Side]) -> str:
        side = sides[0]
        storage = side.labels.get("storage")
        if self.by == "platform" and storage and all(one.labels.get("storage") == storage for one in sides):
            return f"{value_name('storage', storage, virtual=is_virtual(side.labels))} on {side.name}"
        # PMEM is vPMEM only in the cases that are virtual.
        return side.name if all(one.name == side.name for one in sides) else value_name(self.by, side.labels[self.by])

    def _prefix(self, labels: Labels, side: Side) -> str:
        in_subject = "storage" if self.by == "platform" else None
        split_by = [label for label in self.split_by if label != in_subject and label in labels]
        return f"{case_name(labels, split_by, virtual=is_virtual(side.labels))}: " if split_by else ""

    def _quantity(self, side: Side) -> str:
        about = "about " if side.approximate and not side.bound else ""
        return about + show_quantity(side.value, self.metric.unit, side.bound)


def noun_of(metric: Metric) -> str:
    """Its title within a sentence."""
    title = _NOUNS.get(metric.name, metric.title)
    is_a_word = title != metric.name and title[1:2].islower()
    return title[0].lower() + title[1:] if is_a_word else title


def _scale(ratio: float, form: _Form) -> float:
    return 100 * ratio if form == "percent" else 1 / ratio if form == "lower" else ratio


def _digits(ratio: Ratio, form: _Form) -> int:
    """Enough digits to keep the limits apart, and a ratio or limit that is not 1 from looking like it."""
    marks = {_scale(mark, form) for mark in (ratio.low, ratio.high, ratio.value, 1.0) if mark is not None}
    return digits_apart(marks, fewest=4 if form == "percent" and (ratio.value or 0) >= 1 else 3)


def _amount(ratio: Ratio, form: _Form, digits: int, *, approximate: bool = False) -> str:
    bound = opposite(ratio.bound) if form == "lower" else ratio.bound
    qualifier = BOUND_WORDS[bound] or ("about " if approximate else "")
    return qualifier + show_number(_scale(ratio.value or 0, form), bound, digits) + ("%" if form == "percent" else "x")


def _inside_noise(ratio: Ratio) -> bool:
    return ratio.low is not None and ratio.high is not None and ratio.low <= 1 <= ratio.high


def _caveat(ratio: Ratio) -> str:
    if _inside_noise(ratio):
        return "; the difference is inside the noise"
    if ratio.reason == "one_trial":
        return ", so the noise is unknown"
    return f"; there is no interval, as {REASONS[ratio.reason]}" if ratio.reason not in (None, "bound") else ""


def _trials(sides: Sequence[Side], baselines: Sequence[Side]) -> str:
    counts = sorted({side.n for side in (*sides, *baselines)})
    if len(counts) == 1:
        return "one trial a side" if counts == [1] else f"{counts[0]} trials a side"
    if len(sides) == 1:
        return f"{count(sides[0].n, 'trial')} against {baselines[0].n}"
    return f"{counts[0]} to {counts[-1]} trials a side"


def _apart(cases: Sequence[Sequence[Difference]]) -> str:
    """How the sides were driven differently. Values are given where every case has the same."""
    first, *others = ([one for one in own if one.kind in ("follows", "ignored")] for own in cases)
    if all(own == first for own in others):
        return f" The sides differ in {_contrast(first)}." if first else ""
    labels = dict.fromkeys(one.label for own in (first, *others) for one in own)
    return f" The sides differ in {listing(labels)}{'' if first and all(others) else ', in some cases'}."


def _contrast(differences: Sequence[Difference]) -> str:
    return listing(f"{one.label} ({one.value or 'none'} against {one.other_value or 'none'})" for one in differences)

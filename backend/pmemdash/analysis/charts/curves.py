"""Figures along a label: two metrics side by side, scaling, and the sweep of threads and queue depth."""

from collections.abc import Sequence
from dataclasses import replace

from pmemdash.analysis.charts.cases import (
    Case,
    Lab,
    common,
    gather,
    measure,
    nothing_has,
    same_trials,
    some_of,
    with_caveats,
    with_number,
)
from pmemdash.analysis.charts.documents import Curve, Drawing, Point
from pmemdash.analysis.documents import Side
from pmemdash.analysis.inputs import Question
from pmemdash.analysis.naming import is_virtual, number_in, show_number, show_quantity, value_name, value_order
from pmemdash.analysis.ratios import ratio_of
from pmemdash.metrics.labels import FOLLOWS_STORAGE
from pmemdash.metrics.metric import Metric

# Twice as many of these should do twice the work.
WORKERS = ("vm_count", "tiles", "threads", "users", "clients")
KNEE_SHARE = 0.95


def _point(case: Case, label: str, metric: Metric, seconds: Sequence[Case] = ()) -> Point:
    value = case.labels.get(label)
    name = value_name(label, value, virtual=is_virtual(case.side.labels)) if value else f"no {label}"
    x = number_in(label, value) if value else None
    return Point(name if label else metric.title, x, case.labels, case.side, metric.name, same_trials(case, seconds))


def _along(cases: Sequence[Case], label: str) -> list[Case]:
    return sorted(cases, key=lambda case: value_order(label, case.labels.get(label)))


def _show(side: Side | None, metric: Metric) -> str:
    return show_quantity(side.value, metric.unit, side.bound) if side else "unknown"


def _prefixed(name: str, text: str) -> str:
    return f"{name}: {text}" if name else text[0].upper() + text[1:]


def _second(question: Question) -> Question:
    """A second metric often comes from another tool, and has none of the first one's parts."""
    return replace(question, source=None)


def two_metrics(lab: Lab, question: Question, second_metric: str) -> Drawing:
    first, second = measure(lab, question, question.metric), measure(lab, _second(question), second_metric)
    drawing = Drawing(f"{first.metric.title} and {second.metric.title}", "", [first.metric, second.metric])
    along = {question.by}
    # A setting that only follows from the storage kind must not put each kind in a chart of its own.
    if question.by in ("storage", "config"):
        wider = along | FOLLOWS_STORAGE | {"storage"}
        sides = [[case.labels.get(question.by) for case in own] for own in gather(first.cases, wider).values()]
        along = wider if all(len(set(own)) == len(own) for own in sides) else along
    for name, cases in gather(first.cases, along).items():
        points = [_point(case, question.by, first.metric, second.cases) for case in _along(cases, question.by)]
        points.sort(key=lambda point: point.labels.get(question.by) != question.baseline)
        drawing.curves.append(Curve(name, "", common(cases), points))

    if question.baseline:
        asked = replace(question, overhead_under_percent=None, best_of=None)
        drawing.comparisons = [lab.compare(asked), lab.compare(replace(_second(asked), metric=second_metric))]
    told = [f"{answer.metric.title}: {answer.sentence}" for answer in drawing.comparisons if answer.cells]
    plain = [
        _prefixed(
            ", ".join(filter(None, (curve.name, point.name if question.by in point.labels else ""))),
            f"{first.metric.title} {_show(point.side, first.metric)}, "
            f"{second.metric.title} {_show(point.second, second.metric)}.",
        )
        for curve in drawing.curves
        for point in curve.points
    ]
    drawing.sentence = " ".join(told) or some_of(plain, "case") or nothing_has(question.metric)
    if drawing.curves and not second.cases:
        drawing.sentence += f" No trial has {second_metric}."
    return with_caveats(drawing, first, second)


def scaling(lab: Lab, question: Question, x: str) -> Drawing:
    found = with_number(measure(lab, question, question.metric, [x]), x, number_in)
    metric = found.metric
    drawing = Drawing(f"{metric.title} against {x}", "", [metric])
    for name, cases in gather(found.cases, {x}).items():
        points = [_point(case, x, metric) for case in _along(cases, x)]
        if x in WORKERS and metric.better == "higher" and metric.combine == "sum":
            _add_ideal(points)
        drawing.curves.append(Curve(name, "", common(cases), points))
    told = [_tell_scaling(curve, metric) for curve in drawing.curves]
    drawing.sentence = some_of(told, "curve") or nothing_has(question.metric, f"a number in the label {x}")
    return with_caveats(drawing, found)


def _add_ideal(points: list[Point]) -> None:
    first = points[0]
    if len(points) < 2 or not first.x or first.x < 0 or first.side is None or first.side.bound or first.side.value <= 0:
        return
    for point in points:
        assert point.x is not None
        assert point.side is not None
        factor = point.x / first.x
        point.ideal = first.side.value * factor
        if not point.side.bound:
            point.efficiency = point.side.value / point.ideal
        ratio = ratio_of(point.side, first.side)
        if point is not first and ratio.low is not None and ratio.high is not None:
            point.efficiency_low, point.efficiency_high = ratio.low / factor, ratio.high / factor


def _tell_scaling(curve: Curve, metric: Metric) -> str:
    first, last = curve.points[0], curve.points[-1]
    if first is last:
        return _prefixed(curve.name, f"only {first.name} was measured, at {_show(first.side, metric)}.")
    text = f"from {_show(first.side, metric)} at {first.name} to {_show(last.side, metric)} at {last.name}"
    if last.efficiency is not None and last.x and first.x:
        text += f", which is {show_number(last.efficiency * last.x / first.x)}x"
        text += f", or {show_number(100 * last.efficiency)}% of ideal scaling"
        if last.efficiency_low is not None and last.efficiency_high is not None:
            text += f" ({show_number(100 * last.efficiency_low)} to {show_number(100 * last.efficiency_high)})"
        else:
            text += "; the noise is unknown"
    return _prefixed(curve.name, f"{text}.")


def sweep(lab: Lab, question: Question, second_metric: str, x: str, y: str) -> Drawing:
    found = with_number(with_number(measure(lab, question, question.metric, [x, y]), x, number_in), y, number_in)
    second = measure(lab, question, second_metric, [x, y])
    metric = found.metric
    drawing = Drawing(f"{metric.title} by {y} and {x}", "", [metric, second.metric])
    told = []
    for panel, cases in gather(found.cases, {x, y}).items():
        rows: dict[str, list[Case]] = {}
        for case in _along(_along(cases, x), y):
            rows.setdefault(case.labels[y], []).append(case)
        curves = [
            Curve(value_name(y, value), panel, common(own), [_point(case, x, metric, second.cases) for case in own])
            for value, own in rows.items()
        ]
        drawing.curves += curves
        told.append(_prefixed(panel, _mark_knee(curves, y, metric, second.metric)))
    drawing.sentence = some_of(told, "case") or nothing_has(question.metric, f"numbers in the labels {x} and {y}")
    return with_caveats(drawing, found, second)


def knee_among(points: Sequence[tuple[float, float]]) -> int:
    """Of loads and their values, the place of the lightest load that comes within 5% of the peak, which is positive."""
    peak = max(value for _, value in points)
    near = [place for place, (_, value) in enumerate(points) if value >= KNEE_SHARE * peak]
    return min(near, key=lambda place: (points[place][0], -points[place][1]))


def _mark_knee(curves: list[Curve], y: str, metric: Metric, second: Metric) -> str:
    """It is a knee only if heavier loads were tried, and gained no more."""
    loads = [
        ((point.x or 0) * (number_in(y, point.labels[y]) or 0), point.side.value, curve, point)
        for curve in curves
        for point in curve.points
        if point.side
    ]
    _, peak, best_curve, best_point = (min if metric.better == "lower" else max)(loads, key=lambda entry: entry[1])

    def at(curve: Curve, point: Point) -> str:
        with_second = f" and {_show(point.second, second)}" if point.second else ""
        return f"{curve.name} and {point.name}, with {_show(point.side, metric)}{with_second}"

    if len(loads) == 1:
        return f"only one load was measured: {at(best_curve, best_point)}."
    if metric.better != "higher" or peak <= 0:
        return f"{'the lowest' if metric.better == 'lower' else 'the highest'} is at {at(best_curve, best_point)}."
    load, value, curve, point = loads[knee_among([entry[:2] for entry in loads])]
    if load == max(entry[0] for entry in loads):
        return f"there is no knee yet: it still rises at {at(best_curve, best_point)}."
    point.is_knee = True
    gain = f"adds at most {show_number(100 * (peak / value - 1), 'upper', 2)}%" if peak > value else "adds nothing"
    lowest = min(entry[1] for entry in loads if entry[0] > load)
    loss = f", and takes away up to {show_number(100 * (1 - lowest / value), 'upper', 2)}%"
    return f"the knee is at {at(curve, point)}; more load {gain}{loss if lowest < KNEE_SHARE * value else ''}."

"""A figure's numbers as a table: a row for each value, in base units."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from pmemdash.analysis.charts.documents import Drawing
from pmemdash.analysis.documents import Comparison, Side
from pmemdash.analysis.migration.documents import TimelineData
from pmemdash.analysis.naming import in_order
from pmemdash.analysis.pairing import varying_labels
from pmemdash.metrics.labels import Labels
from pmemdash.metrics.metric import Metric
from pmemdash.metrics.records import Finding

_Row = tuple[Labels, dict[str, object]]


class Table(NamedTuple):
    heading: Sequence[str]
    rows: Iterable[Sequence[object]]


def to_table(drawing: Drawing, *, lines_are_series: bool) -> Table:
    rows = [
        *(row for comparison in drawing.comparisons for row in _comparison_rows(comparison)),
        *(() if drawing.comparisons else _curve_rows(drawing)),
        *_line_rows(drawing, lines_are_series),
        *(_timeline_rows(drawing.timeline) if drawing.timeline else ()),
        *map(_finding_row, drawing.findings),
    ]
    fields = list(dict.fromkeys(name for _, own in rows for name in own))
    labels = in_order({label for own, _ in rows for label in own})
    cells = ([*map(own_labels.get, labels), *map(own.get, fields)] for own_labels, own in rows)
    return Table([*label_headings(labels, fields), *fields], cells)


def label_headings(labels: Iterable[str], fixed: Container[str]) -> list[str]:
    return [f"label:{label}" if label in fixed or label.startswith("label:") else label for label in labels]


def _finding_row(finding: Finding) -> _Row:
    said: dict[str, object] = {"row": "finding", "finding": finding.code, "severity": finding.severity}
    said |= {"message": finding.message, "why": finding.why, "advice": finding.advice}
    if mark := finding.acknowledged:
        said |= {"acknowledged": mark.reason, "acknowledged_by": mark.by, "acknowledged_at": mark.at.isoformat()}
    return {}, said


def _numbers(runs: Iterable[int]) -> str:
    return " ".join(map(str, dict.fromkeys(runs)))


def _side(kind: str, side: Side, metric: Metric) -> dict[str, object]:
    return {
        "row": kind,
        "metric": metric.name,
        "unit": metric.unit,
        "value": side.value,
        "value_bound": side.bound,
        "approximate": side.approximate,
        "n": side.n,
        "standard_deviation": side.standard_deviation,
        "runs": _numbers(point.run_number for point in side.trials),
    }


def _comparison_rows(comparison: Comparison) -> Iterator[_Row]:
    for kind, cells in (("cell", comparison.cells), ("total", comparison.totals)):
        for cell in cells:
            baseline = {"baseline": cell.baseline_side.name, "baseline_value": cell.baseline_value}
            baseline |= {"baseline_bound": cell.baseline_side.bound, "baseline_n": cell.baseline_n}
            baseline |= {"baseline_standard_deviation": cell.baseline_side.standard_deviation}
            ratio = {"ratio": cell.ratio, "low": cell.low, "high": cell.high, "ratio_bound": cell.bound}
            remarks = {"reason": cell.reason, "claim": cell.claim and cell.claim.verdict}
            yield cell.labels, _side(kind, cell.side, comparison.metric) | baseline | ratio | remarks
    for case in comparison.unpaired:
        yield case.labels, _side("unpaired", case.side, comparison.metric)


def _curve_rows(drawing: Drawing) -> Iterator[_Row]:
    metrics = {metric.name: metric for metric in drawing.metrics}
    for point in (point for curve in drawing.curves for point in curve.points):
        marks = {name: getattr(point, name) for name in ("ideal", "efficiency", "efficiency_low", "efficiency_high")}
        marks = {
            name: value for name, value in (marks | {"is_knee": point.is_knee or None}).items() if value is not None
        }
        if point.side:
            yield point.labels, _side("point", point.side, metrics[point.metric]) | marks
        if point.second:
            yield point.labels, _side("point", point.second, drawing.metrics[1])


def _line_rows(drawing: Drawing, are_series: bool) -> Iterator[_Row]:
    varying = varying_labels(frozenset(line.labels.items()) for line in drawing.lines)
    for line in drawing.lines:
        labels = {label: value for label, value in line.labels.items() if label in varying}
        shared = {"line": line.name, "runs": _numbers(line.run_numbers)}
        for x, y in zip(line.x, line.y, strict=True):
            if are_series:
                yield (
                    labels,
                    {
                        "row": "sample",
                        **shared,
                        "metric": line.metric.name,
                        "unit": line.metric.unit,
                        "elapsed_s": x,
                        "value": y,
                    },
                )
            else:
                yield labels, {"row": "distribution", **shared, "latency_s": x, "percent_slower": y}


def _timeline_rows(timeline: TimelineData) -> Iterator[_Row]:
    varying = varying_labels(frozenset(side.labels.items()) for side in timeline.sides)
    for place, side in enumerate(timeline.sides):
        labels = {label: value for label, value in side.labels.items() if label in varying}
        shared = {"side": side.name, "runs": str(side.run_number), "migration": side.migration.id}
        for one in side.migration.figures:
            value = {"metric": one.metric, "unit": one.unit, "value": one.value, "value_bound": one.bound}
            origin = {"approximate": one.approximate, "origin": one.origin, "artifact": one.artifact}
            yield labels, {"row": "figure", **shared, **value, **origin}
        for phase in side.migration.phases:
            yield labels, {"row": "phase", **shared, "line": phase.title, "elapsed_s": phase.start, "end_s": phase.end}
        for panel in timeline.panels:
            for trace in (trace for trace in panel.traces if trace.side == place):
                line: dict[str, object] = {"row": "sample", **shared, "line": trace.name}
                line |= {"metric": trace.metric, "unit": panel.unit}
                yield from (
                    (labels, line | {"elapsed_s": x, "value": y}) for x, y in zip(trace.x, trace.y, strict=True)
                )

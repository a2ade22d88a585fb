"""The series of several runs, overlaid on the time since their ramp-up began."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.analysis import inputs
from pmemdash.analysis.charts.cases import nothing_has, some_of
from pmemdash.analysis.charts.documents import Drawing, Line
from pmemdash.analysis.charts.overlay import combine_series
from pmemdash.analysis.naming import case_name, is_virtual, number_in, show_quantity
from pmemdash.analysis.pairing import varying_labels
from pmemdash.core.bulk import one_of
from pmemdash.figures.recordings import Recording, find_recordings
from pmemdash.figures.schemas import Zoom
from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.records import Finding, Floats, Window
from pmemdash.metrics.windows import span
from pmemdash.results.models import Event
from pmemdash.results.samples import thin, visible
from pmemdash.results.series import load_records

MOST_LINES = 24
_MOST_TOLD = 3  # lines that the sentence describes one by one


def draw_series(
    db: Session, evidence: inputs.Evidence, question: inputs.Question, second: str | None, zoom: Zoom
) -> Drawing:
    asked = [
        question,
        *([replace(question, metric=second, source=None)] if second and second != question.metric else []),
    ]
    drawing = Drawing("", "", left_out=[entry for _, entry in evidence.barred])
    for one in asked:
        recordings = find_recordings(db, evidence.trials, one)
        if len(recordings) > MOST_LINES:
            message = f"Only the latest {MOST_LINES} of {len(recordings)} series are drawn. Filter, or tick runs."
            drawing.findings.append(Finding("too_many_series", "warning", message))
        lines = _lines(db, recordings[-MOST_LINES:], one, evidence.case_labels, zoom, drawing.findings)
        drawing.metrics.append(lines[0].metric if lines else describe(one.metric))
        drawing.lines += lines
    drawing.title = " and ".join(metric.title for metric in drawing.metrics) + " over time"
    own = [line for line in drawing.lines if line.metric.name == question.metric]
    drawing.sentence = _sum_up(own) or nothing_has(f"a series of {question.metric} with times")
    drawing.findings = list(dict.fromkeys(drawing.findings))
    return drawing


def _sum_up(lines: list[Line]) -> str:
    known = sorted((line.mean, line.name) for line in lines if line.mean is not None)
    if len(known) <= _MOST_TOLD:
        return some_of([_tell(line) for line in lines], "line")
    least, most = (f"{show_quantity(mean, lines[0].metric.unit)} ({name})" for mean, name in (known[0], known[-1]))
    empty = f" {len(lines) - len(known)} more had no sample in the window." if len(known) < len(lines) else ""
    return f"The means of {len(known)} series range from {least} to {most}.{empty}"


def _tell(line: Line) -> str:
    if line.mean is None or line.low is None or line.high is None:
        return f"{line.name} has no sample in its window."
    mean, low, high = (show_quantity(value, line.metric.unit) for value in (line.mean, line.low, line.high))
    return f"{line.name}: samples average {mean}, from {low} to {high}."


def _lines(
    db: Session,
    recordings: list[Recording],
    question: inputs.Question,
    case_labels: frozenset[str],
    zoom: Zoom,
    findings: list[Finding],
) -> list[Line]:
    records = load_records(db, [series_id for one in recordings for series_id in one.ids + one.rate_ids])
    of_runs = one_of(Event.run_id, [one.trial.run_id for one in recordings])
    ramps = db.scalars(select(Event).where(Event.name == "ramp-up", of_runs)).all()
    telling = [
        {label: value for label, value in one.trial.labels.items() if label in case_labels | question.splits}
        | one.labels
        for one in recordings
    ]
    varying = varying_labels(frozenset(labels.items()) for labels in telling) - {"result"}
    lines = []
    for recording, labels in zip(recordings, telling, strict=True):
        parts, trial = [records[series_id] for series_id in recording.ids], recording.trial
        metric = describe(question.metric, parts[0].unit)
        combined = combine_series(metric, parts, [records[series_id] for series_id in recording.rate_ids])
        covered = span(parts[0].axis)
        if combined is None or covered is None or covered.clock == "sample":
            cause = (
                "has no times; give it the hint interval"
                if combined
                else "has parts that cannot be combined; filter on one"
            )
            findings.append(Finding("series_left_out", "warning", f"The series of run {trial.run_number} {cause}."))
            continue
        case = case_name(labels, varying & labels.keys(), virtual=is_virtual(trial.labels))
        name = f"{case}, run {trial.run_number}" if case else f"Run {trial.run_number}"
        line = Line(name, metric, trial.labels | recording.labels, [trial.run_id], [trial.run_number], [], [])
        own_ramps = [ramp for ramp in ramps if ramp.run_id == trial.run_id]
        _place(line, *combined, *_origin(recording, covered, own_ramps), zoom)
        lines.append(line)
        if parts[0].resolution and metric.unit == "s" and line.low == 0:
            findings.append(Finding("below_resolution", "info", "A latency of 0 is one below the tool's resolution."))
    return lines


def _origin(recording: Recording, covered: Window, ramps: Sequence[Event]) -> tuple[float, Window | None]:
    """When ramp-up began, and the measurement window, both on the series' own clock."""
    window = recording.window
    if window is not None and window.clock == "elapsed" and covered.clock != "elapsed":
        return covered.start, Window(covered.start + window.start, covered.start + window.end, covered.clock)
    if window is None or window.clock != covered.clock or window.end < covered.start or window.start > covered.end:
        return covered.start, None
    for ramp in ramps:
        if ramp.clock == window.clock and ramp.end is not None and abs(ramp.end - window.start) < 1:
            return ramp.start, window
    ramp_s = number_in("ramp_time", recording.trial.labels.get("ramp_time", ""))
    return (min(covered.start, window.start) if ramp_s is None else window.start - ramp_s), window


def _place(line: Line, times: Floats, values: Floats, origin: float, window: Window | None, zoom: Zoom) -> None:
    measured = values[(times > window.start) & (times <= window.end)] if window else values
    measured = measured[np.isfinite(measured)]
    if len(measured):
        line.mean, line.low, line.high = float(measured.mean()), float(measured.min()), float(measured.max())
    line.ramp_up_s = window.start - origin if window and window.start > origin else None
    elapsed = times - origin
    shown = visible(elapsed, zoom.start, zoom.end)
    kept = thin(values[shown], zoom.points)
    line.x = np.round(elapsed[shown][kept], 3).tolist()
    line.y = [None if value != value else value for value in values[shown][kept].tolist()]
    line.downsampled = len(kept) < len(values[shown])

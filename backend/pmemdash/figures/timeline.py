"""Migrations side by side, on the time since each began."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sqlalchemy.orm import Session

from pmemdash.analysis import inputs
from pmemdash.analysis.charts.documents import Drawing
from pmemdash.analysis.migration.documents import Panel, PanelKind, TimelineData, Trace
from pmemdash.analysis.migration.sentences import sum_up
from pmemdash.analysis.migration.tracks import RATES, Track
from pmemdash.analysis.naming import in_order, listing, sorted_values
from pmemdash.analysis.options import usual_baselines
from pmemdash.figures.schemas import FigureSpec, Zoom
from pmemdash.findings.marks import Marks
from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.records import Finding
from pmemdash.results.samples import thin_keeping_stalls, visible
from pmemdash.timelines.live import WAITING
from pmemdash.timelines.sides import Picked, find_candidates, pick_sides

_TITLE = "Throughput through a live migration"
_MOST_SIDES = 12
_PANELS: dict[PanelKind, tuple[str, str, tuple[str, ...]]] = {
    "throughput": ("Throughput", "1/s", RATES),
    "latency": ("Latency", "s", ()),
    "remaining": ("Data remaining", "B", ("migration_remaining",)),
    "rates": ("Transfer and dirty rates", "B/s", ("migration_transfer_rate", "migration_dirty_rate")),
    "throttle": ("CPU throttling", "%", ("migration_throttle",)),
    "progress": ("Progress", "%", ("migration_progress",)),
    "cpu": ("CPU busy", "%", ("cpu_busy",)),
}
_KINDS = {metric: kind for kind, (_, _, metrics) in _PANELS.items() for metric in metrics}


def draw_timeline(
    db: Session, evidence: inputs.Evidence, question: inputs.Question, spec: FigureSpec, zoom: Zoom
) -> Drawing:
    """It fills in the baseline of `spec`, which only the migrations can tell."""
    candidates = find_candidates(db, evidence, question, all_=bool(spec.runs))
    if not candidates:
        return Drawing("Nothing to draw", "No run here has a migration. Launch a run with one, or upload its logs.")
    values = sorted_values(question.by, {one.labels.get(question.by, "") for one in candidates} - {""})
    spec.baseline = question.baseline or next(iter(usual_baselines(values)), None)
    picked = pick_sides(candidates, replace(question, baseline=spec.baseline or ""), evidence.case_labels, spec.picks)
    findings = _remarks(picked, spec, Marks(db, {one.candidate.run.id for one in picked}, ()))
    picked = picked[:_MOST_SIDES]
    tracks = [one.candidate.tracks() for one in picked]
    rests = _rests(picked, findings) if spec.normalised else None

    panels = {kind: Panel(kind, title, unit, []) for kind, (title, unit, _) in _PANELS.items()}
    if rests:
        panels["throughput"].title, panels["throughput"].unit = "Throughput over the baseline at rest", ""
    for place, own in enumerate(tracks):
        for track in own:
            kind = _KINDS.get(track.metric, "latency")
            rest = rests[place] if rests and kind == "throughput" else 1.0
            if rest and np.isfinite(track.values).any():
                panels[kind].traces.append(_trace(place, track, rest, zoom))

    sides = [one.side for one in picked]
    moments = [float(moment) for own in tracks for track in own for moment in (track.times.min(), track.times.max())]
    moments += [moment for side in sides for phase in side.migration.phases for moment in (phase.start, phase.end or 0)]
    timeline = TimelineData(
        sides,
        [panel for panel in panels.values() if panel.traces],
        min([0.0, *moments]),
        max([0.0, *moments]),
        rests[0] if rests and len(set(rests)) == 1 else None,
        live=any(one.candidate.is_live for one in picked),
    )
    begun = [side for side in sides if side.migration.id != WAITING]
    offered = {one.run.id for one in candidates}
    return Drawing(
        _TITLE if panels["throughput"].traces or timeline.live else "Live migration",
        sum_up(begun) if begun else "The migration has not started yet.",
        [describe(metric) for metric in dict.fromkeys(track.metric for own in tracks for track in own)],
        timeline=timeline,
        findings=findings,
        left_out=[entry for _, entry in evidence.barred if entry.run_id not in offered],
    )


def _remarks(picked: Sequence[Picked], spec: FigureSpec, marks: Marks) -> list[Finding]:
    findings = []
    if len(picked) > _MOST_SIDES:
        message = f"Only {_MOST_SIDES} of {len(picked)} migrations are drawn. Filter, or tick runs."
        findings.append(Finding("too_many_series", "warning", message))
    if len({one.case for one in picked}) > 1:
        labels = listing(in_order({label for one in picked for label, _ in one.case}))
        message = f"These are different cases, each with its own line: they differ in {labels}. Filter on one."
        findings.append(Finding("several_cases", "warning", message))
    if any(len(one.side.choices) > 1 and not one.candidate.is_live for one in picked):
        message = "Of repeated migrations one is drawn: the median by duration, unless another is picked."
        findings.append(Finding("one_of_several", "info", message))
    if gone := set(spec.picks) - {choice.key for one in picked for choice in one.side.choices}:
        findings.append(Finding("pick_missing", "warning", f"The migration {listing(sorted(gone))} is not here."))
    for one in picked[:_MOST_SIDES]:
        whose = f"{one.side.name}: " if len(picked) > 1 else ""
        marked = marks.on(one.candidate.run.id, one.side.migration.findings)
        findings += [replace(own, message=whose + own.message) for own in marked]
    if len(spec.runs) != 1:  # a run's own page says these itself
        runs = (one.candidate.run for one in picked)
        launched = (own for run in runs for own in marks.on(run.id, (Finding(**one) for one in run.launch_findings)))
        findings += dict.fromkeys(own for own in launched if own.severity != "info")
    return findings


def _rests(picked: Sequence[Picked], findings: list[Finding]) -> list[float | None] | None:
    """For each side, the throughput at rest of the baseline of its case. None when no side has one."""
    known = {
        one.case: rest
        for one in reversed(picked)
        if one.side.is_baseline and (rest := one.side.migration.value_of("throughput_before"))
    }
    rests = [known.get(one.case) for one in picked]
    if not any(rests):
        message = "Throughput is drawn as it is, since the baseline has none from before its migration."
        findings.append(Finding("no_baseline", "warning", message))
        return None
    if lacking := [one.side.name for one, rest in zip(picked, rests, strict=True) if not rest]:
        message = f"No throughput is drawn for {listing(lacking)}: no baseline of the same case has any at rest."
        findings.append(Finding("no_baseline", "warning", message))
    return rests


def _trace(side: int, track: Track, over: float, zoom: Zoom) -> Trace:
    shown = visible(track.times, zoom.start, zoom.end)
    times, values = track.times[shown], track.values[shown]
    kept = thin_keeping_stalls(values, zoom.points)
    y = [None if value != value else value for value in (values[kept] / over).tolist()]
    return Trace(side, track.name, track.metric, np.round(times[kept], 4).tolist(), y, len(kept) < len(values))

"""Decides which rows of which trials answer a question, and records why the other trials do not."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pmemdash.analysis.documents import LeftOut
from pmemdash.analysis.inputs import Evidence, Question, Trial
from pmemdash.analysis.layers import count_once
from pmemdash.analysis.reduce import Key, group_subjects, is_total, repeated_part, source_of, split_parts
from pmemdash.analysis.sources import OF_THE_CLIENT, choose_sources
from pmemdash.metrics.catalogue import describe
from pmemdash.metrics.labels import PART_LABELS, Labels
from pmemdash.metrics.metric import Metric
from pmemdash.metrics.records import Measurement


@dataclass(slots=True, eq=False)
class Sample:
    """The parts of one trial that give one number."""

    trial: Trial
    labels: Labels  # the trial's, then those of its rows that are no part labels, then the parts split on
    parts: list[Measurement]
    doubts: list[str]


@dataclass(slots=True)
class Selection:
    samples: list[Sample] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    sources: dict[str, str] = field(default_factory=dict)  # by side; empty when sources are the sides
    subject_labels: set[str] = field(default_factory=set)  # measurement labels that split like case labels


def metric_in(evidence: Evidence, name: str) -> Metric:
    """A metric's definition. A counter that the catalogue lacks has the unit that most of its rows have."""
    units = Counter(row.unit for trial in evidence.trials for row in trial.measurements if row.metric == name)
    return describe(name, max(sorted(units), key=units.__getitem__, default=""))


def select(evidence: Evidence, question: Question, metric: Metric, sources: dict[str, str] | None = None) -> Selection:
    """`sources` fixes each side's source, so that totals come from the same tool as their parts."""
    selection = Selection(sources=sources or {})
    selection.left_out = [entry for labels, entry in evidence.barred if not _ruled_out(labels, question)]
    matching: list[tuple[Trial, dict[str, list[Measurement]]]] = []
    for trial in evidence.trials:
        if not any(row.metric == metric.name for row in trial.measurements):
            if not _ruled_out(trial.labels, question):
                selection.left_out.append(trial.left_out("no_metric", f"It has no {metric.name}."))
        elif rows := matching_rows(trial, question):
            matching.append((trial, rows))

    offers = [
        (side, source)
        for trial, rows in matching
        for source, own in rows.items()
        if question.source in (None, source)
        for side in _sides(trial, own, question.by)
    ]
    if question.by != "source" and sources is None:
        collector_first = not question.splits.isdisjoint(("role", "device"))
        selection.sources = choose_sources(offers, question.baseline, collector_first=collector_first)
    for trial, rows in matching:
        if reason := _take(trial, rows, question, metric, selection):
            selection.left_out.append(reason)
    return selection


def matching_rows(trial: Trial, question: Question) -> dict[str, list[Measurement]]:
    """A trial's rows that pass `where`, by source."""
    # A filter on roles waits until overlaps are settled: a data disk may hold the partition of the log.
    where = {label: values for label, values in question.where.items() if label != "role"}
    by_source: dict[str, list[Measurement]] = {}
    for row in trial.measurements:
        if row.metric == question.metric and (not where or _passes(trial, row, where)):
            by_source.setdefault(source_of(row), []).append(row)
    if question.source is None and question.by != "source" and "source" not in where:
        by_source = {source: rows for source, rows in by_source.items() if source not in OF_THE_CLIENT}
    if "role" not in question.where:
        return by_source
    roles = {"role": question.where["role"]}
    return {source: rows for source, rows in by_source.items() if any(_passes(trial, row, roles) for row in rows)}


def _passes(trial: Trial, row: Measurement, where: Mapping[str, Sequence[str]]) -> bool:
    return all(row.labels.get(label, trial.labels.get(label)) in values for label, values in where.items())


def _ruled_out(labels: Labels, question: Question) -> bool:
    return any(label in labels and labels[label] not in values for label, values in question.where.items())


def _sides(trial: Trial, rows: Iterable[Measurement], by: str) -> set[str]:
    own = trial.labels.get(by)
    return {side for row in rows if (side := row.labels.get(by, own)) is not None}


def _take(
    trial: Trial, rows: dict[str, list[Measurement]], question: Question, metric: Metric, selection: Selection
) -> LeftOut | None:
    """Add a trial's samples to the selection, or say why it has none."""
    sides = {side for own in rows.values() for side in _sides(trial, own, question.by)}
    wanted = {selection.sources[side] for side in sides if side in selection.sources}
    if question.source or question.by == "source":
        wanted = {question.source} if question.source else set(rows)
    if sides and wanted.isdisjoint(rows):
        reason = f"It has {metric.name} from {', '.join(sorted(rows))}, not from {', '.join(sorted(wanted))}."
        return trial.left_out("no_source", reason)

    samples = []
    subject_labels: set[str] = set()
    for subject, own in (item for source in sorted(wanted & rows.keys()) for item in _subjects(rows[source])):
        if odd := next((row for row in own if row.unit != metric.unit), None):
            return trial.left_out("cannot_combine", f"It has {metric.name} in {odd.unit!r}, not in {metric.unit!r}.")
        kept, doubts = _counted(trial, own, question)
        if twice := repeated_part(kept):
            part = ", ".join(value for label, value in sorted(twice.labels.items()) if label in PART_LABELS)
            return trial.left_out("cannot_combine", f"{source_of(twice)} reports {part or metric.name} twice in it.")
        subject_labels.update(label for label, _ in subject)
        for part_labels, parts in split_parts(kept, question.part_splits).items():
            labels = dict(trial.labels)
            labels.update(subject | part_labels)
            side, source = labels.get(question.by), labels.get("source", "")
            if side is not None and parts and selection.sources.get(side, source) == source:
                samples.append(Sample(trial, labels, parts, doubts))
    selection.samples += samples
    selection.subject_labels |= subject_labels - {"source"}
    return None if samples else trial.left_out("no_label", f"It has no label {question.by}.")


def _subjects(rows: list[Measurement]) -> list[tuple[Key, list[Measurement]]]:
    """A total such as `database=_Total` repeats the other subjects, so it counts only where they are gone."""
    subjects = list(group_subjects(rows).items())
    return [subject for subject in subjects if not is_total(subject[1])] or subjects


def _counted(trial: Trial, rows: list[Measurement], question: Question) -> tuple[list[Measurement], list[str]]:
    kept, doubts = count_once(rows, per_cpu="cpu" in question.splits)
    if "device" in question.where:
        dropped = {row.labels.get("device") for row in rows} - {row.labels.get("device") for row in kept}
        doubts += [
            f"{device} was asked for, and is not counted: it has no role, or may repeat another device"
            for device in question.where["device"]
            if device in dropped
        ]
    if "role" in question.where:
        kept = [row for row in kept if _passes(trial, row, {"role": question.where["role"]})]
    return kept, doubts

"""A run's raw files to its trials, measurements, series and events.

Parsing is slow and needs no transaction; `save` then replaces all derived data in one.
"""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import Any

from sqlalchemy import delete, func, literal, select, tuple_
from sqlalchemy.orm import Session, aliased

from pmemdash.analysis.migration.pauses import Guest
from pmemdash.analysis.migration.placing import Choices
from pmemdash.analysis.migration.trials import assemble_run
from pmemdash.analysis.naming import count, listing
from pmemdash.core.bulk import copy_rows
from pmemdash.core.database import Json
from pmemdash.formats.assembly import AssembledTrial, Assembly, RunFile, target_label
from pmemdash.formats.base import Hints, Parsed, ParseError
from pmemdash.formats.fio.log import HAS_GAPS
from pmemdash.metrics.records import Finding, Window
from pmemdash.metrics.summary import series_stats
from pmemdash.results import artifacts, environment, origins, samples, validity
from pmemdash.results.labelling import apply_labels, trials_of
from pmemdash.results.models import Artifact, Event, Measurement, Series, TimeAxis, Trial
from pmemdash.results.reading import headline, invalid_reason, matching_rule, parsed_labels, read_file, with_role
from pmemdash.runs.models import Run
from pmemdash.timelines.storage import replace_timelines

Readings = dict[uuid.UUID, Parsed | ParseError]  # by artifact
_SAME_DAY = timedelta(hours=36)  # from midnight, in any zone
_VANISHED = "Its file no longer gives this trial. It stays because someone labelled or excluded it."


@dataclass(frozen=True)
class _Source:
    artifact: Artifact
    file: RunFile


def result_files(db: Session, run: Run) -> Sequence[Artifact]:
    results = select(Artifact).where(Artifact.run_id == run.id, Artifact.purpose == "result")
    return db.scalars(results.order_by(Artifact.name)).all()


def read_all(files: Sequence[Artifact]) -> Readings:
    readings: Readings = {}
    for artifact in files:
        try:
            with artifacts.opened(artifact) as file:
                readings[artifact.id] = read_file(file, artifact.name, Hints.model_validate(artifact.hints))
        except ParseError as error:
            readings[artifact.id] = error
    return readings


def save(db: Session, run: Run, readings: Readings) -> Sequence[Trial]:
    """Replace what was parsed, and keep what people entered."""
    sources, findings = _note_readings(db, run, readings)
    existing = {trial.key: trial for trial in trials_of(db, run)}
    whole = assemble_run(
        [source.file for source in sources],
        {key: Window(**trial.user_window) for key, trial in existing.items() if trial.user_window},
        Window(**run.user_window) if run.user_window else None,
        Choices(**run.user_migration or {}),
        _moved_guest(run),
    )
    assembly = whole.assembly
    if whole.migrations:  # the gaps are the stalls that its timeline shows
        findings = [one for one in findings if f": {HAS_GAPS}" not in one.message]
    sources = [replace(source, file=file) for source, file in zip(sources, whole.files, strict=True)]
    rules = run.roles + origins.volume_roles(run)
    for assembled in assembly.trials:
        assembled.findings += origins.unsummed(run, assembled, whole.files)
        if origins.is_in_memory(run) and not rules:  # with no role on any device, every disk would count
            assembled.measurements = [one for one in assembled.measurements if one[1].labels.get("source") != "iostat"]
        entered = existing[assembled.key].user_labels if assembled.key in existing else {}
        assembled.findings += validity.check_trial(run, assembled, entered, whole.files, rules)

    of_run = select(Artifact.id).where(Artifact.run_id == run.id)
    for derived in (Measurement, Series, TimeAxis, Event):
        db.execute(delete(derived).where(derived.artifact_id.in_(of_run)))
    trials = _save_trials(db, run, assembly, existing)
    findings += assembly.findings + list(_trial_findings(assembly, sources))
    findings += _unmatched_roles(run, assembly)
    run.findings = validity.stored(run, findings)
    apply_labels(run, trials)
    db.flush()
    run.findings = run.findings + [asdict(finding) for finding in _repeats(db, run)]
    _save_measurements(db, sources, list(zip(trials, assembly.trials, strict=False)), rules)
    _save_series(db, run, sources, rules)
    artifact_ids = {source.artifact.name: source.artifact.id for source in sources}
    replace_timelines(db, run.id, whole.migrations, {trial.key: trial.id for trial in trials}, artifact_ids)

    run.trial_count = len(assembly.trials)
    run.headline = _headline(assembly.trials, rules)
    run.measured_at = min(
        (trial.measured_at for trial in trials if trial.measured_at), default=run.user_measured_at or run.started_at
    )
    return trials


def _note_readings(db: Session, run: Run, readings: Readings) -> tuple[list[_Source], list[Finding]]:
    sources, findings = [], []
    for artifact in result_files(db, run):
        reading = readings[artifact.id]
        artifact.format = reading.format
        if isinstance(reading, ParseError):
            artifact.error, artifact.parser_version, artifact.warnings, artifact.facts = str(reading), None, [], {}
            # A run that was cut short leaves half-written files; its failure already says so.
            if run.definition and reading.format is None:
                findings.append(Finding("file_only_kept", "info", f"{artifact.name} is kept. No format reads it."))
            elif run.kind == "upload" or run.outcome in (None, "succeeded"):
                findings.append(
                    Finding("unreadable_file", "error" if run.kind == "upload" else "warning", str(reading))
                )
            continue
        artifact.error, artifact.parser_version = None, reading.version
        artifact.warnings, artifact.facts = reading.warnings, reading.facts
        said = {one.message for one in chain(reading.findings, *(result.findings for result in reading.results))}
        unsaid = (warning for warning in reading.warnings if warning not in said)
        findings += [Finding("file_warning", "warning", f"{artifact.name}: {warning}") for warning in unsaid]
        sources.append(_Source(artifact, origins.run_file(run, artifact, reading)))
    return sources, findings


def _trial_findings(assembly: Assembly, sources: list[_Source]) -> Iterator[Finding]:
    """Among several trials, each finding says which file it is about."""
    names = {source.artifact.sha256: source.artifact.name for source in sources}
    for trial in assembly.trials:
        name = names[trial.key.partition(":")[0]]
        for finding in trial.findings:
            is_clear = len(assembly.trials) == 1 or len(names) == 1 or name in finding.message
            yield finding if is_clear else replace(finding, message=f"{name}: {finding.message}")


def _moved_guest(run: Run) -> Guest | None:
    servers = (target for target in run.targets if target.part == "server" and run.migration)
    return next((Guest(target.name, target.clock_offsets) for target in servers), None)


def _unmatched_roles(run: Run, assembly: Assembly) -> Iterator[Finding]:
    devices = {item.labels.get("device", "") for trial in assembly.trials for _, item in trial.measurements} - {""}
    if run.roles and devices and not any(matching_rule({"device": device}, run.roles) for device in devices):
        globs = ", ".join(rule["device"] for rule in run.roles)
        shown = ", ".join(sorted(devices)[:12])
        yield Finding("role_unmatched", "warning", f"No device matches the roles given ({globs}). There are: {shown}.")


def _repeats(db: Session, run: Run) -> Iterator[Finding]:
    """Only a notice: comparisons look for repeats themselves, since labels and studies can change."""
    earlier = aliased(Trial)
    same = (earlier.fingerprint == Trial.fingerprint) & (earlier.labels == Trial.labels)
    other_file = func.split_part(earlier.key, ":", 1) != func.split_part(Trial.key, ":", 1)
    before = tuple_(Run.number, earlier.position) < tuple_(literal(run.number), Trial.position)
    found = db.execute(
        select(Trial.id, func.min(Run.number))
        .join(earlier, same & other_file)
        .join(Run, Run.id == earlier.run_id)
        .where(Trial.run_id == run.id, Run.study_id == run.study_id, before)
        .group_by(Trial.id)
    ).all()
    if found:
        where = listing(map(str, sorted({number for _, number in found})))
        message = f"{count(len(found), 'result')} here also came in another file, in run {where}. Each counts once."
        yield Finding("repeated_result", "info", message)


def _dated(found: datetime | None, entered: datetime | None) -> datetime | None:
    """A file with no zone is dated as if its clock were UTC. That orders history; no figure depends on it."""
    found = found and found.replace(tzinfo=found.tzinfo or UTC)
    if entered is None or (found and abs(found - entered) < _SAME_DAY):  # the file then knows the time of day
        return found
    return entered


def _save_trials(db: Session, run: Run, assembly: Assembly, existing: dict[str, Trial]) -> list[Trial]:
    """The assembly's trials in its order, then any that remain only for what people entered."""
    trials = []
    for assembled in assembly.trials:
        trial = existing.pop(assembled.key, None) or Trial(run_id=run.id, key=assembled.key, user_labels={})
        trial.parsed_labels = parsed_labels(assembled)
        trial.case_keys = sorted({*assembled.case, *run.case_keys})
        trial.window = asdict(assembled.window) if assembled.window else None
        trial.findings = validity.stored(run, assembled.findings)
        trial.environment = environment.of_trial(run, assembled)
        trial.fingerprint, trial.sample_count = assembled.fingerprint, assembled.sample_count
        trial.invalid_reason = invalid_reason(assembled.findings)
        trial.measured_at = _dated(assembled.measured_at, run.user_measured_at)
        trials.append(trial)
    for trial in existing.values():
        if trial.user_labels or trial.user_window or trial.excluded_reason:
            trial.invalid_reason = _VANISHED
            trials.append(trial)
        else:
            db.delete(trial)
    for position, trial in enumerate(trials):
        trial.position = position
    db.add_all(trials)
    return trials


def _save_measurements(
    db: Session, sources: list[_Source], trials: list[tuple[Trial, AssembledTrial]], rules: list[Json]
) -> None:
    artifact_ids = {source.artifact.sha256: source.artifact.id for source in sources}
    plain = ("metric", "unit", "value", "bound", "approximate", "weight", "layer")

    def rows() -> Iterator[tuple[Any, ...]]:
        for trial, assembled in trials:
            stored: set[object] = set()
            for sha256, item in assembled.measurements:
                histogram = None
                part = (id(item.histogram), frozenset(item.labels.items()))
                if item.histogram and part not in stored:
                    stored.add(part)
                    histogram = {"values": item.histogram.values, "counts": item.histogram.counts}
                labels = with_role(item.labels, rules)
                yield trial.id, artifact_ids[sha256], labels, histogram, *(getattr(item, name) for name in plain)

    copy_rows(db, Measurement, ("trial_id", "artifact_id", "labels", "histogram", *plain), rows())


def _save_series(db: Session, run: Run, sources: list[_Source], rules: list[Json]) -> None:
    """Times are stored on our clock, so that the series of all targets share one axis."""
    axes, rows = [], []
    for source in sources:
        artifact_id, offset_s = source.artifact.id, source.file.clock_offset_s
        axis_ids = {series.axis: uuid.uuid4() for series in source.file.parsed.series}
        for axis, axis_id in axis_ids.items():
            seconds = axis.seconds - (offset_s if axis.clock == "utc" else 0)
            span = (float(seconds[0]), float(seconds[-1])) if len(seconds) else (None, None)
            axes.append((axis_id, artifact_id, axis.clock, *span, samples.CODEC, samples.pack(seconds)))
        part = target_label(source.file, [other.file for other in sources]) if source.file.target else {}
        for series in source.file.parsed.series:
            labels = with_role(part | series.labels, rules)
            stats = series_stats(series)
            place = (run.id, artifact_id, axis_ids[series.axis])
            what = (series.metric, series.unit, series.layer, labels, series.resolution)
            summary = (stats.count, stats.mean, stats.min, stats.max)
            rows.append((*place, *what, *summary, samples.CODEC, samples.pack(series.values)))
        for event in source.file.parsed.events:
            shift = offset_s if event.clock == "utc" else 0
            moved = replace(event, start=event.start - shift, end=None if event.end is None else event.end - shift)
            db.add(Event(run_id=run.id, artifact_id=artifact_id, **asdict(moved)))
    copy_rows(db, TimeAxis, ("id", "artifact_id", "clock", "start", "end", "codec", "data"), axes)
    columns = "run_id artifact_id axis_id metric unit layer labels resolution count mean min max codec data"
    copy_rows(db, Series, columns.split(), rows)


def _headline(trials: list[AssembledTrial], rules: list[Json]) -> Json | None:
    """A run of several trials has none, since they may be different cases."""
    figure = headline(trials[0], rules) if len(trials) == 1 else None
    return figure.model_dump() if figure else None

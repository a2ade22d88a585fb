"""Runs' raw files to their trials, measurements, series and events.

Parsing is slow and needs no transaction; `save` then replaces all derived data in one.
"""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import chain

from sqlalchemy import func, select, tuple_
from sqlalchemy.orm import Session

from pmemdash.analysis.migration.pauses import Guest
from pmemdash.analysis.migration.placing import Choices
from pmemdash.analysis.migration.trials import assemble_run
from pmemdash.analysis.naming import count, listing
from pmemdash.core.bulk import one_of
from pmemdash.core.database import Json, second
from pmemdash.formats.assembly import AssembledTrial, Assembly
from pmemdash.formats.base import Hints, Parsed, ParseError
from pmemdash.formats.fio.log import HAS_GAPS
from pmemdash.metrics.records import Finding, Window
from pmemdash.results import artifacts, environment, origins, validity
from pmemdash.results.derived import Derived, Source, remove_derived, write_derived
from pmemdash.results.labelling import apply_labels
from pmemdash.results.models import Artifact, Trial
from pmemdash.results.reading import headline, invalid_reason, matching_rule, parsed_labels, read_file
from pmemdash.runs.models import Run

Readings = dict[uuid.UUID, Parsed | ParseError]  # by artifact
_SAME_DAY = timedelta(hours=36)  # from midnight, in any zone
_VANISHED = "Its file no longer gives this trial. It stays because someone labelled or excluded it."


@dataclass(frozen=True)
class Ingested:
    run: Run
    readings: list[Parsed | ParseError]
    trials: list[Trial]


def result_files(db: Session, run_ids: Iterable[uuid.UUID]) -> Sequence[Artifact]:
    results = select(Artifact).where(one_of(Artifact.run_id, run_ids), Artifact.purpose == "result")
    return db.scalars(results.order_by(Artifact.name)).all()


def read_all(files: Sequence[Artifact]) -> Readings:
    readings: Readings = {}
    for artifact, file in artifacts.opened_in_turn(files):
        try:
            readings[artifact.id] = read_file(file, artifact.name, Hints.model_validate(artifact.hints))
        except ParseError as error:
            readings[artifact.id] = error
    return readings


def save(db: Session, runs: Sequence[Run], readings: Readings) -> list[Ingested]:
    """Replace what was parsed, and keep what people entered."""
    files: dict[uuid.UUID, list[Artifact]] = {run.id: [] for run in runs}
    existing: dict[uuid.UUID, dict[str, Trial]] = {run.id: {} for run in runs}
    for artifact in result_files(db, files):
        files[artifact.run_id].append(artifact)
    for trial in db.scalars(select(Trial).where(one_of(Trial.run_id, files)).order_by(Trial.position)):
        existing[trial.run_id][trial.key] = trial
    remove_derived(db, runs)
    with db.no_autoflush:
        derived = [_derive(db, run, files[run.id], existing[run.id], readings) for run in runs]
    db.flush()
    repeats = _repeats(db, runs)
    for run in runs:
        if run.id in repeats:
            run.findings = [*run.findings, asdict(repeats[run.id])]
    write_derived(db, derived)
    return [Ingested(one.run, [readings[file.id] for file in files[one.run.id]], one.trials) for one in derived]


def _derive(db: Session, run: Run, files: list[Artifact], existing: dict[str, Trial], readings: Readings) -> Derived:
    sources, findings = _note_readings(run, files, readings)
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

    trials = _save_trials(db, run, assembly, existing)
    findings += assembly.findings + list(_trial_findings(assembly, sources))
    findings += _unmatched_roles(run, assembly)
    run.findings = validity.stored(run, findings)
    apply_labels(run, trials)
    run.trial_count = len(assembly.trials)
    run.headline = _headline(assembly.trials, rules)
    run.measured_at = min(
        (trial.measured_at for trial in trials if trial.measured_at), default=run.user_measured_at or run.started_at
    )
    return Derived(run, sources, trials, assembly.trials, whole.migrations, rules)


def _note_readings(run: Run, files: list[Artifact], readings: Readings) -> tuple[list[Source], list[Finding]]:
    sources, findings = [], []
    for artifact in files:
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
        sources.append(Source(artifact, origins.run_file(run, artifact, reading)))
    return sources, findings


def _trial_findings(assembly: Assembly, sources: list[Source]) -> Iterator[Finding]:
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


def _repeats(db: Session, runs: Sequence[Run]) -> dict[uuid.UUID, Finding]:
    """Only a notice: comparisons look for repeats themselves, since labels and studies can change."""
    earlier, its_run = second(Trial), second(Run)
    same = (earlier.fingerprint == Trial.fingerprint) & (earlier.labels == Trial.labels)
    other_file = func.split_part(earlier.key, ":", 1) != func.split_part(Trial.key, ":", 1)
    before = tuple_(its_run.number, earlier.position) < tuple_(Run.number, Trial.position)
    found = db.execute(
        select(Trial.run_id, func.min(its_run.number))
        .join(Run, Run.id == Trial.run_id)
        .join(earlier, same & other_file)
        .join(its_run, its_run.id == earlier.run_id)
        .where(one_of(Trial.run_id, (run.id for run in runs)), its_run.study_id == Run.study_id, before)
        .group_by(Trial.id)
    )
    firsts: dict[uuid.UUID, list[int]] = {}
    for run_id, number in found:
        firsts.setdefault(run_id, []).append(number)
    return {run_id: _repeated(numbers) for run_id, numbers in firsts.items()}


def _repeated(firsts: list[int]) -> Finding:
    where = listing(map(str, sorted(set(firsts))))
    message = f"{count(len(firsts), 'result')} here also came in another file, in run {where}. Each counts once."
    return Finding("repeated_result", "info", message)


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


def _headline(trials: list[AssembledTrial], rules: list[Json]) -> Json | None:
    """A run of several trials has none, since they may be different cases."""
    figure = headline(trials[0], rules) if len(trials) == 1 else None
    return figure.model_dump() if figure else None

"""Sorts files into runs, with no database."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from posixpath import dirname

from pydantic import TypeAdapter

from pmemdash.core.errors import Invalid
from pmemdash.core.schemas import Name
from pmemdash.formats.kinds import COMPANION_FORMATS, MIGRATION_FORMATS
from pmemdash.metrics.labels import Labels, clean_labels
from pmemdash.uploads.patterns import PathPattern, read_date
from pmemdash.uploads.schemas import FileFacts, Plan, PlannedFile, PlannedRun, Rules, Skipped

_STUDY_NAME: TypeAdapter[str] = TypeAdapter(Name)


@dataclass(frozen=True)
class Stored:
    """A copy that a study already has."""

    run_id: uuid.UUID
    run_number: int
    user_labels: Labels | None  # None for a launched run
    error: str | None


FindStored = Callable[[str, Sequence[str]], Mapping[str, Stored]]  # a study and hashes, to the copies by hash


@dataclass(frozen=True)
class _Place:
    study: str
    labels: tuple[tuple[str, str], ...]
    measured_at: datetime | None
    apart: str = ""  # what else keeps it from the other files with these labels


def plan_runs(files: Sequence[FileFacts], rules: Rules, find_stored: FindStored) -> Plan:
    pattern = PathPattern.from_text(rules.pattern) if rules.pattern else None
    if rules.study is None and not (pattern and "{study}" in pattern.tokens):
        cause = "Name a study, or give a pattern with {study} in it."
        raise Invalid(cause, code="no_study", fields={"study": cause})
    places, skipped = _place_all(files, rules, pattern)
    if files and not places:
        cause = f"No file fits the pattern {rules.pattern}. For {skipped[0].name}: {skipped[0].reason}"
        raise Invalid(cause, code="nothing_matches", fields={"pattern": cause})

    groups: dict[_Place, list[FileFacts]] = {}
    for file in files:
        if place := places.get(file.name):
            apart = {"labels": "", "folder": dirname(file.name), "file": file.sha256}[rules.group]
            groups.setdefault(replace(place, apart=apart), []).append(file)
    runs = [
        PlannedRun(
            study=place.study,
            labels=dict(place.labels),
            measured_at=place.measured_at,
            roles=rules.roles,
            window=rules.window,
            files=[PlannedFile(**dict(file), hints=rules.hints) for file in members],
        )
        for place, members in groups.items()
    ]
    fresh = drop_known(runs, find_stored)
    return Plan(runs=fresh.runs, skipped=skipped + fresh.skipped)


def labels_of(name: str, rules: Rules) -> Labels:
    """Those that a file gets by its own path. A plan says what is wrong with a path that gives none."""
    try:
        values = PathPattern.from_text(rules.pattern).match(name) if rules.pattern else None
        return _labels(values or {}, rules)
    except ValueError:
        return rules.labels


def _labels(values: Mapping[str, str], rules: Rules) -> Labels:
    return clean_labels(rules.labels | {key: value for key, value in values.items() if key not in ("study", "date")})


def _place_all(
    files: Sequence[FileFacts], rules: Rules, pattern: PathPattern | None
) -> tuple[dict[str, _Place], list[Skipped]]:
    places: dict[str, _Place] = {}
    by_folder: dict[str, set[_Place]] = {}
    passed_over, skipped = [], []
    for file in files:
        try:
            values = pattern.match(file.name) if pattern else {}
            if values is None:
                passed_over.append(file)
                continue
            places[file.name] = place = _place(values, rules)
            by_folder.setdefault(dirname(file.name), set()).add(place)
        except ValueError as error:
            skipped.append(Skipped(name=file.name, code="unusable", reason=str(error), error=f"{file.name}: {error}"))

    # `*.json` names a folder's results. Its iostat and perfmon files belong with them.
    for file in passed_over:
        beside = by_folder.get(dirname(file.name), set()) if file.format in COMPANION_FORMATS else set()
        if len(beside) == 1:
            [places[file.name]] = beside
        else:
            several = ", and its folder holds several runs that it might belong to" if beside else ""
            skipped.append(Skipped(name=file.name, code="unmatched", reason=f"It does not match the pattern{several}."))
    return places, skipped


def _place(values: dict[str, str], rules: Rules) -> _Place:
    study, date = values.get("study", rules.study), values.get("date")
    return _Place(
        _STUDY_NAME.validate_python(study),
        tuple(sorted(_labels(values, rules).items())),
        read_date(date, rules.hints.date_order) if date else None,
    )


def drop_known(runs: Sequence[PlannedRun], find_stored: FindStored) -> Plan:
    """Leave out each file that its study already has, or that comes twice."""
    hashes: dict[str, list[str]] = {}
    for run in runs:
        hashes.setdefault(run.study, []).extend(file.sha256 for file in run.files)
    stored = {study: find_stored(study, wanted) for study, wanted in sorted(hashes.items())}

    plan = Plan(runs=[], skipped=[])
    first_names: dict[tuple[str, str], str] = {}
    for run in runs:
        fresh: list[PlannedFile] = []
        copies = []
        # Beside a migration's log, fio's own log is the result.
        has_migration = any(file.format in MIGRATION_FORMATS for file in run.files)
        companions = COMPANION_FORMATS - {"fio-log"} if has_migration else COMPANION_FORMATS
        has_new_result = any(
            file.format not in (None, *companions)
            and file.sha256 not in stored[run.study]
            and (run.study, file.sha256) not in first_names
            for file in run.files
        )
        for file in run.files:
            key, copy = (run.study, file.sha256), stored[run.study].get(file.sha256)
            # One inventory, or one long iostat, may serve several results. It makes no trial of its own there.
            elsewhere = (copy is None or copy.user_labels != run.labels) and all(one.sha256 != key[1] for one in fresh)
            if has_new_result and file.format in companions and elsewhere:
                first_names.setdefault(key, file.name)
                fresh.append(file)
            elif copy:
                copies.append(copy)
                plan.skipped.append(_known(file.name, copy, run.labels))
            elif key in first_names:
                reason = f"It is the same as {first_names[key]} in this upload."
                plan.skipped.append(Skipped(name=file.name, code="twice", reason=reason))
            else:
                first_names[key] = file.name
                fresh.append(file)
        if fresh:
            only_companions = all(file.format in companions for file in fresh)
            has_result = any(file.format not in companions for file in run.files)
            lacks_log = has_migration and not any(file.format in MIGRATION_FORMATS for file in fresh)
            homes = {copy.run_id for copy in copies if copy.user_labels == run.labels}
            add_to = homes.pop() if ((only_companions and has_result) or lacks_log) and len(homes) == 1 else run.add_to
            plan.runs.append(run.model_copy(update={"files": fresh, "add_to": add_to}))
    return plan


def _known(name: str, copy: Stored, labels: Labels) -> Skipped:
    reason = f"The study already has this file, in run {copy.run_number}."
    if copy.user_labels is not None and copy.user_labels != labels:
        reason += " Its labels there differ, and stay as they are: edit that run to change them."
    return Skipped(name=name, code="known", reason=reason, run_id=copy.run_id, error=copy.error)

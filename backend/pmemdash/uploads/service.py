"""Stores uploaded files as runs. Parsing comes afterwards, so a file that cannot be read is still kept."""

import uuid
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from functools import partial
from itertools import chain, count
from posixpath import commonpath, dirname

from sqlalchemy import Text, any_, cast, select
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Session

from pmemdash.accounts.models import User
from pmemdash.core.errors import Conflict, Invalid
from pmemdash.core.leases import now_of
from pmemdash.core.queue import INGEST_QUEUE
from pmemdash.metrics.records import Finding
from pmemdash.results import artifacts
from pmemdash.results.intake import Item, safe_name
from pmemdash.results.labelling import apply_labels
from pmemdash.results.models import Artifact
from pmemdash.runs.labels import refuse_part_labels
from pmemdash.runs.models import Run
from pmemdash.runs.schemas import StudyRef
from pmemdash.runs.service import get_run, parse_again
from pmemdash.runs.steps import STATUS, Step
from pmemdash.runs.views import summarise_runs
from pmemdash.studies.models import Study
from pmemdash.studies.service import find_study, get_or_create_study
from pmemdash.uploads.inspection import facts_of
from pmemdash.uploads.planning import Stored, drop_known, plan_runs
from pmemdash.uploads.schemas import Plan, PlanIn, PlannedRun, UploadOptions, UploadOut
from pmemdash.uploads.waking import wake_for


def _copies(db: Session, study: Study | None, hashes: Sequence[str]) -> dict[str, Stored]:
    if study is None:
        return {}
    rows = db.execute(
        select(Artifact.sha256, Artifact.error, Run.id, Run.number, Run.kind, Run.user_labels)
        .join(Run)
        .where(Run.study_id == study.id, Artifact.sha256 == any_(cast(list(hashes), ARRAY(Text))))
    )
    return {
        sha256: Stored(run_id, number, labels if kind == "upload" else None, error)
        for sha256, error, run_id, number, kind, labels in rows
    }


def plan(db: Session, spec: PlanIn) -> Plan:
    planned = plan_runs(spec.files, spec, lambda study, hashes: _copies(db, find_study(db, study), hashes))
    for run in planned.runs:
        refuse_part_labels(run.labels)
    return planned


def _claim_study(db: Session, studies: dict[str, Study], name: str, hashes: Sequence[str]) -> dict[str, Stored]:
    """Uploads to one study take turns from here, so that two of the same file cannot both pass."""
    studies[name] = study = get_or_create_study(db, name)
    db.execute(select(Study.id).where(Study.id == study.id).with_for_update(key_share=True))
    return _copies(db, study, hashes)


def upload(db: Session, items: Sequence[Item], options: UploadOptions, user: User) -> UploadOut:
    facts, unusable = facts_of(items, options.hint)
    if not facts:
        raise Invalid(f"Nothing was stored. {unusable[0].error}", code="unusable_archive")
    studies: dict[str, Study] = {}
    claim = partial(_claim_study, db, studies)
    if options.runs is None:
        planned = plan_runs(facts, options.rules(), claim)
    else:
        _require_whole(options, {file.sha256 for file in facts})
        planned, unusable = drop_known(options.runs, claim), []

    batch = options.batch or uuid.uuid4()
    if db.scalar(select(Run.id).where(Run.batch == batch, Run.kind != "upload").limit(1)):
        raise Conflict(f"The batch {batch} is one of launched runs. Give a new id.", code="not_an_upload")
    contents = {item.sha256: item for item in items}
    now = now_of(db)
    runs = [_run_for(db, spec, studies[spec.study], batch, user, now) for spec in planned.runs]
    stored: dict[Artifact, Item] = {}
    sizes = {}
    for run, spec in zip(runs, planned.runs, strict=True):
        stored |= (own := _artifacts_for(db, run, spec, contents))
        if not spec.add_to:
            sizes[run] = sum(item.size_bytes for item in own.values())
    db.flush()
    wake_for(db, sizes)
    artifacts.store(db, stored)
    study = StudyRef.model_validate(next(iter(studies.values())))
    return UploadOut(batch=batch, study=study, runs=summarise_runs(runs), skipped=unusable + planned.skipped)


def _require_whole(options: UploadOptions, sent: Collection[str]) -> None:
    if others := options.model_fields_set - {"runs", "batch"}:
        raise Invalid(f"With `runs`, the field {min(others)} would be ignored. Put it in the runs instead.")
    if not options.runs:
        raise Invalid("`runs` is empty, so nothing would be stored.")
    if missing := [file.name for run in options.runs for file in run.files if file.sha256 not in sent]:
        raise Invalid(
            f"The upload lacks {missing[0]}, or the file has changed since the plan. Nothing was stored.",
            code="no_files",
        )


def _run_for(db: Session, spec: PlannedRun, study: Study, batch: uuid.UUID, user: User, now: datetime) -> Run:
    refuse_part_labels(spec.labels)
    roles, window = [rule.model_dump() for rule in spec.roles], spec.window.model_dump() if spec.window else None
    if spec.add_to:
        run = get_run(db, spec.add_to, lock=True)
        if run.kind != "upload" or run.study_id != study.id:
            raise Conflict(
                f"Run {run.number} is not an upload of this study, so it takes no files.", code="not_an_upload"
            )
        run.batch, run.status, run.finished_at = batch, STATUS[Step.INGEST], None
        run.roles, run.user_window = roles or run.roles, window or run.user_window
        parse_again(db, run)
        return run
    run = Run(
        id=uuid.uuid4(),
        study=study,
        batch=batch,
        kind="upload",
        title=_title([safe_name(file.name) for file in spec.files]),
        created_by_id=user.id,
        user_labels=spec.labels,
        user_measured_at=spec.measured_at,
        user_window=window,
        roles=roles,
        launch_labels={},
        launch_findings=[],
        status=STATUS[Step.INGEST],
        step=Step.INGEST,
        queue=INGEST_QUEUE,
        due_at=now,
        resent_at=now,  # so that the scheduler leaves it to its group's message at first
    )
    apply_labels(run, [])
    db.add(run)
    return run


def _artifacts_for(db: Session, run: Run, spec: PlannedRun, contents: Mapping[str, Item]) -> dict[Artifact, Item]:
    taken = set(db.scalars(select(Artifact.name).where(Artifact.run_id == run.id))) if spec.add_to else set()
    made = {}
    for file in spec.files:
        item = replace(contents[file.sha256], name=unused_name(safe_name(file.name), taken))
        taken.add(item.name)
        made[artifacts.new_artifact(run.id, item, hints=file.hints.model_dump(mode="json", exclude_none=True))] = item
        notes = [asdict(Finding("file_warning", "warning", f"{item.name}: {warning}")) for warning in item.warnings]
        run.launch_findings = run.launch_findings + notes
    return made


def unused_name(name: str, taken: Collection[str]) -> str:
    """A second file of one name goes in a folder, since some parsers read the last part of the name."""
    candidates = chain([name], (f"({copy})/{name}" for copy in count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def _title(names: list[str]) -> str:
    if len(names) == 1:
        return names[0]
    folder = commonpath([dirname(name) for name in names])
    return f"{folder}/" if folder else f"{names[0]} and {len(names) - 1} more"

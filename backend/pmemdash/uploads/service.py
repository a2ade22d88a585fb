"""Stores uploaded files as runs. Parsing comes afterwards, so a file that cannot be read is still kept."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import BinaryIO

from sqlalchemy import Text, any_, cast, select
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Session

from pmemdash.accounts.models import User
from pmemdash.core.errors import TooLarge
from pmemdash.core.leases import schedule
from pmemdash.core.queue import INGEST_QUEUE
from pmemdash.results import artifacts
from pmemdash.results.labelling import apply_labels
from pmemdash.results.models import Artifact
from pmemdash.runs.launch import refuse_part_labels
from pmemdash.runs.models import Run
from pmemdash.runs.schemas import StudyRef
from pmemdash.runs.steps import STATUS, Step
from pmemdash.runs.views import show_batch
from pmemdash.studies.models import Study
from pmemdash.studies.service import get_or_create_study
from pmemdash.uploads.schemas import Skipped, UploadOptions, UploadOut

_MAX_NAME_LENGTH = 500


@dataclass(frozen=True)
class IncomingFile:
    name: str
    content: BinaryIO


def safe_name(name: str) -> str:
    """A relative path of printable characters. It only names the file: nothing is ever written there."""
    printable = "".join(char if char.isprintable() else "_" for char in name.replace("\\", "/"))
    parts = [part for part in printable.split("/") if part not in ("", ".", "..")]
    return "/".join(parts)[-_MAX_NAME_LENGTH:] or "unnamed"


def upload(db: Session, files: Sequence[IncomingFile], options: UploadOptions, user: User) -> UploadOut:
    refuse_part_labels(options.label)
    hints = options.hint.model_dump(exclude_none=True)
    shared_run_id = uuid.uuid4()
    incoming = {
        artifacts.new_artifact(
            uuid.uuid4() if options.each else shared_run_id, safe_name(file.name), file.content, hints=hints
        ): file.content
        for file in files
    }
    for artifact in incoming:
        if artifact.size_bytes > artifacts.MAX_FILE_BYTES:
            raise TooLarge(f"{artifact.name} is over the limit of 1 GiB a file, so nothing was stored. Split it.")

    study, batch = get_or_create_study(db, options.study), uuid.uuid4()
    fresh, skipped = _drop_known(db, study, list(incoming))
    by_run: dict[uuid.UUID, list[Artifact]] = {}
    for artifact in fresh:
        by_run.setdefault(artifact.run_id, []).append(artifact)
    for run_id, members in by_run.items():
        _tell_names_apart(members)
        run = Run(
            id=run_id,
            study=study,
            batch=batch,
            kind="upload",
            title=_title([artifact.name for artifact in members]),
            created_by_id=user.id,
            user_labels=options.label,
            launch_labels={},
            roles=[rule.model_dump() for rule in options.role],
            user_window=options.window.model_dump() if options.window else None,
            status=STATUS[Step.INGEST],
            step=Step.INGEST,
            queue=INGEST_QUEUE,
        )
        apply_labels(run, [])
        schedule(db, run)
        db.add(run)
    db.flush()
    artifacts.store(db, {artifact: incoming[artifact] for artifact in fresh})
    runs = show_batch(db, batch).runs if by_run else []
    return UploadOut(batch=batch, study=StudyRef.model_validate(study), runs=runs, skipped=skipped)


def _drop_known(db: Session, study: Study, incoming: list[Artifact]) -> tuple[list[Artifact], list[Skipped]]:
    # Uploads to one study take turns from here, so that two of the same file cannot both pass.
    db.execute(select(Study.id).where(Study.id == study.id).with_for_update(key_share=True))
    hashes = cast([artifact.sha256 for artifact in incoming], ARRAY(Text))
    stored = select(Artifact, Run.number).join(Run).where(Run.study_id == study.id, Artifact.sha256 == any_(hashes))
    known = {
        copy.sha256: (copy, f"The study already has this file, in run {number}. To relabel it, edit that run.")
        for copy, number in db.execute(stored)
    }
    fresh, skipped = [], []
    for artifact in incoming:
        if artifact.sha256 in known:
            copy, reason = known[artifact.sha256]
            skipped.append(Skipped(name=artifact.name, reason=reason, run_id=copy.run_id, error=copy.error))
        else:
            known[artifact.sha256] = (artifact, f"It is the same as {artifact.name} in this upload.")
            fresh.append(artifact)
    return fresh, skipped


def _tell_names_apart(members: list[Artifact]) -> None:
    """A second file of one name goes in a folder, since some parsers read the last part of the name."""
    taken: set[str] = set()
    for artifact in members:
        name, copy = artifact.name, 1
        while artifact.name in taken:
            copy += 1
            artifact.name = f"({copy})/{name}"
        taken.add(artifact.name)


def _title(names: list[str]) -> str:
    folders = {str(PurePosixPath(name).parent) for name in names}
    if len(names) == 1:
        return names[0]
    return f"{names[0]} and {len(names) - 1} more" if folders == {"."} or len(folders) > 1 else f"{folders.pop()}/"

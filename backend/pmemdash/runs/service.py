"""What people do to a run that exists."""

import uuid
from collections.abc import Sequence

from sqlalchemy import ColumnElement, func, or_, select, tuple_, update
from sqlalchemy.orm import Session

from pmemdash.core.binned import in_bin
from pmemdash.core.errors import Conflict, NotFound
from pmemdash.core.leases import release, schedule
from pmemdash.core.queue import INGEST_QUEUE
from pmemdash.core.schemas import as_uuid
from pmemdash.formats.base import Hints
from pmemdash.formats.registry import FORMATS
from pmemdash.results.artifacts import get_artifact
from pmemdash.results.labelling import apply_labels, trials_of
from pmemdash.results.models import Artifact, Trial
from pmemdash.results.schemas import TrialPatch
from pmemdash.results.validity import judged_labels
from pmemdash.runs import holds
from pmemdash.runs.labels import refuse_part_labels
from pmemdash.runs.log import write_log
from pmemdash.runs.models import Run
from pmemdash.runs.queries import run_number
from pmemdash.runs.schemas import ParseAgainIn, RunPatch
from pmemdash.runs.steps import CANCELLABLE, FINAL, UNFINISHED, Step
from pmemdash.studies.service import get_study


def get_run(db: Session, id_or_number: str | uuid.UUID, *, lock: bool = False) -> Run:
    text = str(id_or_number).removeprefix("#")
    number = run_number(text)
    named = Run.number == number if number is not None else Run.id == as_uuid(text)
    query = select(Run).where(named)
    if lock:
        query = query.with_for_update(of=Run, key_share=True).execution_options(populate_existing=True)
    run = db.scalar(query)
    if run is None:
        if number := db.scalar(in_bin(Run, Run.number, named)):
            raise NotFound(f"Run {number} is in the bin. Restore it first.", code="run_in_bin")
        raise NotFound(f"There is no run {text}.", code="no_such_run")
    return run


def cancel(db: Session, run: Run, reason: str) -> None:
    """The run must be locked. A worker stops what is running on the host; a queued run just ends."""
    if run.status == "cancelled" or run.cancel_requested:
        return
    if run.status in FINAL or run.step not in CANCELLABLE:
        state = f"has already {run.status}" if run.status in FINAL else "has ended and is being wrapped up"
        raise Conflict(f"Run {run.number} {state}, so there is nothing to cancel.", code="nothing_to_cancel")
    run.cancel_requested = True
    write_log(db, run, reason)
    if run.step == Step.WAIT:
        run.status = run.outcome = "cancelled"
        run.step = run.waiting_for = None
        run.finished_at = func.now()
        release(db, run, again_in_s=None)
        holds.release(db, run)
    else:
        schedule(db, run)


def cancel_all(db: Session, *conditions: ColumnElement[bool], reason: str) -> None:
    """All in one transaction, so that no queued run starts in the gap that another leaves."""
    live = select(Run).where(*conditions, Run.status.in_(UNFINISHED), Run.step.in_(CANCELLABLE)).order_by(Run.number)
    for run in db.scalars(live.with_for_update(of=Run, key_share=True)).all():
        cancel(db, run, reason)


def parse_again(db: Session, run: Run) -> None:
    """The run must be locked. One that is still on its host is left alone, since parsing lies ahead of it anyway."""
    if run.step not in (None, Step.INGEST):
        return
    run.step, run.queue = Step.INGEST, INGEST_QUEUE
    release(db, run, again_in_s=0)  # a worker that is parsing with the old hints loses its lease


def parse_many_again(db: Session, spec: ParseAgainIn) -> int:
    """Only marks them as due. The scheduler wakes the workers, so that 50,000 runs need no 50,000 messages here."""
    files = select(Artifact.run_id).where(Artifact.purpose == "result")
    if spec.only_outdated:
        current = [(name, parser.version) for name, parser in FORMATS.items()]
        files = files.where(
            or_(Artifact.error.is_not(None), tuple_(Artifact.format, Artifact.parser_version).not_in(current))
        )
    wanted = update(Run).where(Run.step.is_(None), Run.id.in_(files))
    if spec.study:
        wanted = wanted.where(Run.study_id == get_study(db, spec.study).id)
    marked = wanted.values(step=Step.INGEST, queue=INGEST_QUEUE, due_at=func.now(), resent_at=None).returning(Run.id)
    return len(db.scalars(marked).all())


def relabel(db: Session, run: Run, trials: Sequence[Trial]) -> None:
    """Puts in force what people entered. The run must be locked, and `trials` are all of its own."""
    before = judged_labels(trials)
    apply_labels(run, trials)
    if judged_labels(trials) != before:
        parse_again(db, run)


def edit_run(db: Session, run: Run, patch: RunPatch) -> None:
    if "labels" in patch.model_fields_set:
        refuse_part_labels(patch.labels or {})
        run.user_labels = patch.labels or {}
        relabel(db, run, trials_of(db, run))
    if "roles" in patch.model_fields_set:
        run.roles = [rule.model_dump() for rule in patch.roles or []]
    if "window" in patch.model_fields_set:
        run.user_window = patch.window.model_dump() if patch.window else None
    if "measured_at" in patch.model_fields_set:
        run.user_measured_at = patch.measured_at
    if "migration" in patch.model_fields_set:
        run.user_migration = (patch.migration and patch.migration.model_dump(exclude_none=True)) or None
    if patch.model_fields_set & {"roles", "window", "measured_at", "migration"}:
        parse_again(db, run)


def edit_trial(db: Session, trial_id: uuid.UUID, patch: TrialPatch) -> Trial:
    run_id = db.scalar(select(Trial.run_id).where(Trial.id == trial_id))
    run = get_run(db, run_id, lock=True) if run_id else None
    trial = db.get(Trial, trial_id)
    if run is None or trial is None:
        raise NotFound(f"There is no trial {trial_id}.", code="no_such_trial")
    if "labels" in patch.model_fields_set:
        refuse_part_labels(patch.labels or {})
        trial.user_labels = patch.labels or {}
        relabel(db, run, trials_of(db, run))
    if "excluded_reason" in patch.model_fields_set:
        trial.excluded_reason = patch.excluded_reason
    if "window" in patch.model_fields_set:
        trial.user_window = patch.window.model_dump() if patch.window else None
        parse_again(db, run)
    return trial


def set_hints(db: Session, artifact_id: uuid.UUID, hints: Hints) -> Artifact:
    artifact = get_artifact(db, artifact_id)
    run = get_run(db, artifact.run_id, lock=True)
    artifact.hints = hints.model_dump(exclude_none=True)
    parse_again(db, run)
    return artifact

"""Moves runs to another study. A history spans studies, so no case changes."""

import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pmemdash.analysis.naming import listing
from pmemdash.audit.notes import note
from pmemdash.core.bulk import one_of
from pmemdash.core.errors import Conflict
from pmemdash.core.schemas import as_uuid
from pmemdash.findings.models import Acknowledgement
from pmemdash.plans.models import Execution
from pmemdash.results.models import Trial
from pmemdash.runs.models import Run
from pmemdash.runs.service import parse_again
from pmemdash.runs.steps import FINAL
from pmemdash.search.schemas import BulkOut, MoveIn
from pmemdash.search.selection import named, select_runs
from pmemdash.studies.models import Study
from pmemdash.studies.service import find_study, get_or_create_study, get_study, lock_for_change, require_measured


@dataclass(frozen=True)
class _Meetings:
    """Numbers of runs from different studies that would have something in common in one."""

    same_file: list[set[int]]
    same_result: set[int]


def bulk_move(db: Session, spec: MoveIn, *, apply: bool) -> BulkOut:
    study = get_study(db, spec.to) if as_uuid(spec.to) else find_study(db, spec.to)
    notes = [] if study else [f"{spec.to} is a new study."]
    if apply:  # uploads take this lock too, so that a file cannot come in both ways at once
        study = lock_for_change(db, get_or_create_study(db, spec.to))
    elif study:
        require_measured(study)
    selected = select_runs(db, spec, lock=apply)
    runs = [run for run in selected if study is None or run.study_id != study.id]
    if apply and not selected:
        raise Conflict("No run matches, so there is nothing to move.", code="nothing_to_move")

    executions = db.scalars(select(Execution).where(one_of(Execution.id, list({run.batch for run in runs})))).all()
    _require_ended(runs, executions)
    meetings = _meetings(db, runs, study)
    if meetings.same_file:
        pairs = "; ".join(named(numbers) for numbers in meetings.same_file[:5])
        more = ", among others" if len(meetings.same_file) > 5 else ""
        cause = f"{spec.to} would hold the same result file twice: in {pairs}{more}."
        raise Conflict(f"{cause} Leave out or delete one of each. Nothing was moved.", code="same_file")
    notes += _notes(db, runs, executions, meetings)
    if apply and study:
        _renew_repeat_notices(db, runs, meetings)
        origins = defaultdict(list)
        concerns = {key for run in runs for key in (run.id, run.study_id)}  # with the studies that they leave
        for run in runs:
            origins[run.study.name].append(run.number)
            run.study = study
        what = f"{named(run.number for run in runs)} from {listing(sorted(origins))}" if runs else "no run"
        details = {f"runs from {name}": ", ".join(map(str, numbers)) for name, numbers in origins.items()}
        note(db, f"moved {what} to study {study.name}", subject=study, details=details, concerns=concerns)
    return BulkOut(run_count=len(selected), changed_count=len(runs), notes=notes)


def _require_ended(runs: Sequence[Run], executions: Sequence[Execution]) -> None:
    if live := [run.number for run in runs if run.status not in FINAL]:
        raise Conflict(f"Only finished runs move. Wait for {named(live)}, or leave them out.", code="not_finished")
    going_on = {execution.id for execution in executions if execution.finished_at is None}
    if planned := [run.number for run in runs if run.batch in going_on]:
        cause = f"The plan of {named(planned)} has not ended, and may still decide by their results."
        raise Conflict(f"{cause} Wait for it, or cancel it.", code="plan_not_finished")


def _meetings(db: Session, runs: Sequence[Run], study: Study | None) -> _Meetings:
    together = one_of(Run.id, [run.id for run in runs])
    trials = select(Run.number, Run.study_id, func.split_part(Trial.key, ":", 1), Trial.fingerprint).join_from(
        Run, Trial
    )
    files: dict[str, dict[int, uuid.UUID]] = defaultdict(dict)
    results: dict[str, dict[int, uuid.UUID]] = defaultdict(dict)
    for number, origin, file, fingerprint in db.execute(
        trials.where(together | (Run.study_id == study.id) if study else together)
    ):
        files[file][number] = origin
        if fingerprint:
            results[fingerprint][number] = origin

    def across_studies(groups: dict[str, dict[int, uuid.UUID]]) -> list[set[int]]:
        return sorted((set(group) for group in groups.values() if len(set(group.values())) > 1), key=min)

    return _Meetings(across_studies(files), set().union(*across_studies(results)))


def _notes(db: Session, runs: Sequence[Run], executions: Sequence[Execution], meetings: _Meetings) -> Iterator[str]:
    if meetings.same_result:
        yield (
            f"A result comes in more than one file, in {named(meetings.same_result)}. "
            "Under the same labels it counts once. Under different labels it counts under each."
        )
    batches = {execution.id for execution in executions}
    if planned := [run.number for run in runs if run.batch in batches]:
        yield f"The plan that made {named(planned)} stays in its study, and so will the runs that it makes later."
    origins = {run.study_id: run.study.name for run in runs}
    if origins:
        yield f"The figures of {listing(sorted(origins.values()))} no longer count what moves."
    if db.scalar(select(Acknowledgement.id).where(one_of(Acknowledgement.study_id, list(origins))).limit(1)):
        yield "What was acknowledged of a run moves with it. What was acknowledged of a study's comparisons stays."


def _renew_repeat_notices(db: Session, runs: Sequence[Run], meetings: _Meetings) -> None:
    """Parsing says which results of a study repeat one another."""
    noticed = Run.findings.contains([{"code": "repeated_result"}])
    stale = one_of(Run.study_id, list({run.study_id for run in runs})) & noticed | Run.number.in_(meetings.same_result)
    for run in db.scalars(select(Run).where(stale).order_by(Run.number).with_for_update(of=Run, key_share=True)).all():
        parse_again(db, run)

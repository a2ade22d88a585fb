"""A study's rows as the documents of a bundle."""

import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePosixPath
from typing import Any, TypeVar

from sqlalchemy import Select, func, select
from sqlalchemy.orm import InstrumentedAttribute, Session, selectinload

from pmemdash.accounts.models import User
from pmemdash.analysis.naming import count
from pmemdash.bundles import documents
from pmemdash.bundles.columns import record_of
from pmemdash.comments.models import Comment
from pmemdash.core.bulk import one_of
from pmemdash.figures.models import Figure
from pmemdash.findings.models import Acknowledgement
from pmemdash.hosts.models import Machine
from pmemdash.plans.models import Execution, StudyPlan
from pmemdash.results.intake import safe_name
from pmemdash.results.models import Artifact, Trial
from pmemdash.runs.models import LogEntry, Run, RunTarget
from pmemdash.runs.steps import FINAL
from pmemdash.studies.models import Study

Row = TypeVar("Row")
_RUNS_AT_ONCE = 100
_HAS_ALL_ITS_FILES = Run.status.in_((*FINAL, "ingesting"))


def describe_study(db: Session, study: Study) -> tuple[documents.StudyRecord, list[uuid.UUID]]:
    """With the ids of the runs that go into the bundle."""
    of_study = select(Run.id, Run.number, Run.batch).where(Run.study_id == study.id).order_by(Run.number)
    runs = db.execute(of_study.where(_HAS_ALL_ITS_FILES)).all()
    left_out = []
    if going := db.execute(of_study.where(~_HAS_ALL_ITS_FILES)).all():
        left_out.append(f"The bundle lacks {count(len(going), 'run')} that had not ended.")
    ids = [run.id for run in runs]
    figures = list(_figures(db, study, {str(run_id) for run_id in ids}, left_out))
    plan = db.get(StudyPlan, study.id)
    executions = select(Execution).where(one_of(Execution.id, list({run.batch for run in runs})))
    acknowledgements = select(Acknowledgement).where(Acknowledgement.study_id == study.id).order_by(Acknowledgement.at)
    record = record_of(
        documents.StudyRecord,
        study,
        runs=[run_path(run.number) for run in runs],
        figures=figures,
        plan=plan and record_of(documents.PlanRecord, plan),
        executions=[_execution(db, one) for one in db.scalars(executions.order_by(Execution.created_at)).all()],
        acknowledgements=[record_of(documents.AcknowledgementRecord, one) for one in db.scalars(acknowledgements)],
        left_out=left_out,
    )
    return record, ids


def run_path(number: int) -> str:
    return f"runs/{number}/run.json"


def _execution(db: Session, execution: Execution) -> documents.ExecutionRecord:
    """One that is still going ends here, for whoever imports it."""
    status = "finished" if execution.status == "finished" else "cancelled"
    end = execution.finished_at or db.scalar(select(func.now()))
    return record_of(documents.ExecutionRecord, execution, status=status, finished_at=end)


def _figures(db: Session, study: Study, carried: set[str], left_out: list[str]) -> Iterator[documents.FigureRecord]:
    """Without all its runs, a figure would show other numbers under the same caption."""
    figures = db.scalars(select(Figure).where(Figure.study_id == study.id).order_by(Figure.position)).all()
    comments = _by(db, select(Comment).order_by(Comment.created_at), Comment.figure_id, [one.id for one in figures])
    for figure in figures:
        spec = figure.spec
        if named := spec.get("runs"):
            theirs = select(Run.id).where(one_of(Run.id, list(map(uuid.UUID, named))), Run.study_id != study.id)
            spec = spec | {"runs": [run_id for run_id in named if run_id in carried]}
            is_foreign = db.scalar(theirs.limit(1)) is not None
            if is_foreign or not spec["runs"]:
                cause = "draws on runs of another study" if is_foreign else "has only deleted or unfinished runs"
                left_out.append(f"The bundle lacks figure {figure.position + 1}, “{figure.title}”, which {cause}.")
                continue
        yield record_of(documents.FigureRecord, figure, spec=spec, comments=list(map(_comment, comments[figure.id])))


def describe_runs(
    db: Session, run_ids: Sequence[uuid.UUID]
) -> Iterator[tuple[documents.RunRecord, dict[str, Artifact]]]:
    """Each with its raw files, by their paths in the bundle."""
    machines = dict(db.execute(select(Machine.id, Machine.name)).all())
    entered = (Trial.user_labels != {}) | Trial.user_window.is_not(None) | Trial.excluded_reason.is_not(None)
    rest = iter(run_ids)
    while ids := list(islice(rest, _RUNS_AT_ONCE)):
        files = _by(db, select(Artifact).order_by(Artifact.name), Artifact.run_id, ids)
        trials = _by(db, select(Trial).where(entered).order_by(Trial.position), Trial.run_id, ids)
        log = _by(db, select(LogEntry).order_by(LogEntry.id), LogEntry.run_id, ids)
        marks = _by(db, select(Acknowledgement).order_by(Acknowledgement.at), Acknowledgement.run_id, ids)
        comments = _by(db, select(Comment).order_by(Comment.created_at), Comment.run_id, ids)
        runs = select(Run).where(one_of(Run.id, ids)).options(selectinload(Run.targets)).order_by(Run.number)
        for run in db.scalars(runs).all():
            paths = {_file_path(run, place, file): file for place, file in enumerate(files[run.id], 1)}
            record = record_of(
                documents.RunRecord,
                run,
                author=_name(run.created_by),
                targets=[_target(target, machines[target.machine_id]) for target in run.targets],
                files=[record_of(documents.FileRecord, file, path=path) for path, file in paths.items()],
                trials=[record_of(documents.TrialRecord, trial) for trial in trials[run.id]],
                log=[record_of(documents.LogRecord, entry) for entry in log[run.id]],
                acknowledgements=[record_of(documents.AcknowledgementRecord, mark) for mark in marks[run.id]],
                comments=list(map(_comment, comments[run.id])),
            )
            yield record, paths


def _by(
    db: Session, query: Select[Row], owner: InstrumentedAttribute[Any], ids: Sequence[uuid.UUID]
) -> dict[uuid.UUID, list[Row]]:
    grouped = defaultdict(list)
    for row in db.scalars(query.where(one_of(owner, ids))):
        grouped[getattr(row, owner.key)].append(row)
    return grouped


def _file_path(run: Run, place: int, file: Artifact) -> str:
    """Short, plain and unique, so that it survives being unpacked and zipped again on any system."""
    name = PurePosixPath(safe_name(file.name)).name[-100:].rstrip(".")
    plain = "".join(char if char.isascii() and (char.isalnum() or char in "._-") else "_" for char in name)
    return f"runs/{run.number}/files/{place}-{plain}"


def _target(target: RunTarget, machine: str) -> documents.TargetRecord:
    recordings = (target.on_host or {}).get("recordings", {})
    offsets = {host: recording.get("clock_offsets", []) for host, recording in recordings.items()}
    return record_of(documents.TargetRecord, target, machine=machine, host_clock_offsets=offsets)


def _comment(comment: Comment) -> documents.CommentRecord:
    return record_of(documents.CommentRecord, comment, author=_name(comment.created_by))


def _name(user: User | None) -> str | None:
    return user.username if user else None

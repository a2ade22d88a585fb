"""What keeps a batch from being judged: runs that failed, were cancelled or have not ended."""

import uuid
from collections import Counter
from collections.abc import Iterator, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.analysis.naming import count
from pmemdash.checks.schemas import CheckProblem
from pmemdash.plans.agenda import Agenda
from pmemdash.plans.models import Execution
from pmemdash.runs.models import Run
from pmemdash.runs.steps import FINAL, Step


def find_problems(db: Session, batch: uuid.UUID, execution: Execution | None) -> list[CheckProblem]:
    runs = db.scalars(select(Run).where(Run.batch == batch).order_by(Run.number)).all()
    problems = list(_of_a_plan(Agenda(db, execution)) if execution else _of_runs(runs))
    if going := sum(run.status not in FINAL or run.step == Step.INGEST for run in runs):
        message = f"{going} of the batch's {count(len(runs), 'run')} {'has' if going == 1 else 'have'} not ended."
        problems.append(CheckProblem(code="unfinished", message=f"{message} Wait for the end, and check again."))
    return problems


def _failed(run: Run, cause: str) -> CheckProblem:
    return CheckProblem(code="run_failed", message=f"Run {run.number} failed. {cause}".strip())


def _of_runs(runs: Sequence[Run]) -> Iterator[CheckProblem]:
    for run in runs:
        if run.status == "failed":
            cause = run.failure["message"] if run.failure else ""
            yield _failed(run, cause)
        elif run.status == "cancelled":
            yield CheckProblem(code="cancelled", message=f"Run {run.number} was cancelled.")
        elif run.kind == "upload":
            for finding in run.findings:
                if finding["code"] == "unreadable_file":
                    yield CheckProblem(code="unreadable_file", message=f"Run {run.number}: {finding['message']}")


def _of_a_plan(agenda: Agenda) -> Iterator[CheckProblem]:
    """By its items, since a run that was tried again no longer counts, and one that was refused has no row."""
    execution = agenda.execution
    if execution.status in ("cancelling", "cancelled"):
        yield CheckProblem(code="cancelled", message="The plan was cancelled.")
    elif execution.finished_at is None:
        yield CheckProblem(code="unfinished", message=f"The plan is still {execution.status}.")
    unqueued: Counter[str] = Counter()
    for item in agenda.runs("failed"):
        cause = item.failure["message"] if item.failure else ""
        if run := agenda.run_of(item):
            yield _failed(run, cause)
        else:
            unqueued[cause] += 1
    for cause, runs in unqueued.items():
        yield CheckProblem(code="run_failed", message=f"{count(runs, 'run')} of the plan did not run. {cause}")

"""Executions as the API shows them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pmemdash.core.leases import now_of
from pmemdash.core.schemas import Failure
from pmemdash.jobs.models import Job
from pmemdash.plans.agenda import AHEAD, Agenda
from pmemdash.plans.estimates import durations, further_rounds
from pmemdash.plans.execution_schemas import (
    CaseProgress,
    ExecutionOut,
    ExecutionSummary,
    FailedRun,
    ManualStep,
    RunCounts,
    TrialProgress,
)
from pmemdash.plans.layout import case_name
from pmemdash.plans.models import Execution, Item
from pmemdash.runs.models import Run
from pmemdash.runs.views import summarise_runs
from pmemdash.status.attendance import Attendance
from pmemdash.studies.models import Study

_UPCOMING = 8
_NO_REASON = Failure(code="failed", message="The run failed.")


def _counts(statuses: Counter[str]) -> RunCounts:
    return RunCounts(
        total=statuses.total() - statuses["retried"],
        succeeded=statuses["succeeded"],
        failed=statuses["failed"],
        skipped=statuses["skipped"],
        left=statuses["pending"] + statuses["queued"],
    )


def _summary_fields(db: Session, execution: Execution, statuses: Counter[str]) -> dict[str, Any]:
    plain = ("id", "title", "built_in", "scale", "status", "created_at", "finished_at")
    return {name: getattr(execution, name) for name in plain} | {
        "batch": execution.id,
        "study": db.get_one(Study, execution.study_id),
        "counts": _counts(statuses),
        "scheduled": execution.schedule_id is not None,
    }


def summarise(db: Session, executions: Sequence[Execution]) -> list[ExecutionSummary]:
    statuses: dict[object, Counter[str]] = defaultdict(Counter)
    theirs = Item.execution_id.in_([each.id for each in executions]), Item.kind == "run"
    tally = select(Item.execution_id, Item.status, func.count()).where(*theirs).group_by(Item.execution_id, Item.status)
    for execution_id, status, n in db.execute(tally):
        statuses[execution_id][status] = n
    return [ExecutionSummary.model_validate(_summary_fields(db, each, statuses[each.id])) for each in executions]


def show_execution(db: Session, execution: Execution) -> ExecutionOut:
    agenda = Agenda(db, execution)
    by_case: dict[int, Counter[str]] = defaultdict(Counter)
    for item in agenda.runs():
        by_case[item.spec["case"]][item.status] += 1
    current = [run for item in agenda.runs("queued") if (run := agenda.run_of(item))]
    ahead = [item for item in agenda.items if item.status in AHEAD]
    step = None
    if execution.status == "waiting":
        text = " ".join(ahead[0].spec["steps"] or ahead[0].spec["set_up"])
        step = ManualStep(text=text, problem=ahead[0].spec.get("problem"))
    left_s, longest_s = (None, None) if execution.finished_at else _time_left(agenda, by_case)
    numbers = dict(db.execute(select(Run.id, Run.number).where(Run.batch == execution.id)).all())
    unstarted = {run.id for run in current if run.status == "queued"}
    trials: dict[int, list[TrialProgress]] = defaultdict(list)
    for item in sorted(agenda.runs(), key=lambda item: item.spec["trial"]):
        status = ("pending" if item.run_id in unstarted else "running") if item.status == "queued" else item.status
        if status != "retried":
            shown = {"status": status, "run_number": item.run_id and numbers.get(item.run_id)}
            trials[item.spec["case"]].append(TrialProgress.model_validate(shown))
    return ExecutionOut.model_validate(
        _summary_fields(db, execution, Counter(item.status for item in agenda.runs()))
        | {
            "bindings": execution.bindings,
            "seed": execution.seed,
            "doing": _doing(agenda),
            "manual_step": step,
            "manual_steps_left": sum(bool(item.spec.get("steps")) for item in ahead if item.status != "checking"),
            "left_s": left_s,
            "longest_left_s": longest_s,
            "current": summarise_runs(current),
            "upcoming": [_title(agenda, item) for item in ahead[:_UPCOMING]],
            "cases": [
                CaseProgress(
                    experiment=each.case.experiment,
                    name=case_name(each.case),
                    counts=_counts(by_case[index]),
                    trials=trials[index],
                    until=each.until,
                )
                for index, each in enumerate(agenda.cases)
            ],
            "failures": [
                FailedRun(
                    experiment=agenda.stored(item).case.experiment,
                    name=case_name(agenda.stored(item).case),
                    run_id=item.run_id,
                    run_number=numbers.get(item.run_id) if item.run_id else None,
                    failure=Failure.model_validate(item.failure or _NO_REASON),
                )
                for item in agenda.runs("failed")
            ],
            "left_out": [note["left_out"] for note in execution.notes if "left_out" in note],
            "notes": [note["text"] for note in execution.notes if "text" in note],
        }
    )


def _title(agenda: Agenda, item: Item) -> str:
    if item.kind == "run":
        return f"{agenda.stored(item).case.title}, trial {item.spec['trial']}"
    return " ".join([*item.spec["steps"], "Check the hosts."])


def _checking(agenda: Agenda, block: Item, attendance: Attendance) -> str:
    jobs = agenda.db.scalars(select(Job).where(Job.id.in_(block.spec.get("jobs", ()))))
    return " ".join(["Checking the hosts.", *sorted({lack for job in jobs if (lack := attendance.lack_for(job))})])


def _doing(agenda: Agenda) -> str:
    status, in_flight, following = agenda.execution.status, agenda.runs("queued"), agenda.following()
    attendance = Attendance(agenda.db)
    if status == "running" and in_flight:
        run = agenda.run_of(in_flight[0])
        waits = run and (attendance.lack_for(run) or run.waiting_for)
        return f"Running {_title(agenda, in_flight[0])}." + (f" {waits.removesuffix('.')}." if waits else "")
    if status == "running":
        checks = following and following.kind == "block" and _checking(agenda, following, attendance)
        return f"{checks or 'Starting the next run.'} {attendance.lack_on(agenda.execution.queue) or ''}".rstrip()
    return {
        "waiting": "Waiting for a manual step.",
        "paused": "Paused. The run at work will finish." if in_flight else "Paused.",
        "cancelling": "Stopping the run at work.",
        "cancelled": "Cancelled.",
        "finished": "Finished.",
    }[status]


def _time_left(agenda: Agenda, by_case: dict[int, Counter[str]]) -> tuple[float, float]:
    db, items = agenda.db, agenda.runs("succeeded", "queued", "pending")
    now = now_of(db)
    rows = db.execute(select(Run.id, Run.started_at, Run.finished_at).where(Run.batch == agenda.execution.id))
    spent = {run_id: ((end or now) - start).total_seconds() for run_id, start, end in rows if start}
    spent_s = {place: spent[item.run_id] for place, item in enumerate(items) if item.run_id in spent}
    further = further_rounds(
        {
            index: each.case.until.max_trials - _counts(by_case[index]).total
            for index, each in enumerate(agenda.cases)
            if each.case.until and not each.settled and agenda.execution.status != "cancelling"
        }
    )
    times = durations(
        [each.cost for each in agenda.cases],
        [item.spec["case"] for item in items] + further,
        {place: seconds for place, seconds in spent_s.items() if items[place].status == "succeeded"},
    )
    open_places = [place for place, item in enumerate(items) if item.status != "succeeded"]
    left_s = sum(max(times[place] - spent_s.get(place, 0), 0) for place in open_places)
    return left_s, left_s + sum(times[len(items) :])

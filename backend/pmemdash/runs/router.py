"""A run is addressed by its id or by its number."""

import uuid
from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.accounts.access import READ_ONLY, Caller, CurrentUser
from pmemdash.commands.service import custom_workloads
from pmemdash.core.database import Db
from pmemdash.core.paging import Page, Paging, paginate
from pmemdash.idempotency.keys import Once
from pmemdash.results.schemas import ArtifactOut, ArtifactPatch, TrialOut, TrialPatch
from pmemdash.runs import launch, orders, queries, quick_start, service
from pmemdash.runs.again import Again, again
from pmemdash.runs.launch_schemas import LaunchIn, Preview, PreviewIn, WorkloadOut
from pmemdash.runs.models import LogEntry, Run
from pmemdash.runs.programs import require_admin_for_programs
from pmemdash.runs.schemas import (
    BatchOut,
    LabelFacet,
    LogEntryOut,
    ParseAgainIn,
    ParseAgainOut,
    RunDetail,
    RunPatch,
    RunSummary,
)
from pmemdash.runs.views import show_batch, show_run, summarise_runs
from pmemdash.sharing.outlook import would_wait_for
from pmemdash.workloads.registry import WORKLOADS

router = APIRouter(tags=["runs"])


def _changed(db: Session, run: Run) -> RunSummary:
    db.flush()
    return summarise_runs([run])[0]


@router.get("/workloads")
def list_workloads(db: Db) -> list[WorkloadOut]:
    """The built-in ones, then the commands that admins defined."""
    return [
        WorkloadOut(
            name=workload.name,
            title=workload.title,
            description=workload.description,
            volume_roles=list(workload.volume_roles),
            takes_client=workload.takes_client,
            databases=list(workload.databases),
            custom=workload.name not in WORKLOADS,
            params_schema=workload.params.model_json_schema(),
        )
        for workload in (*WORKLOADS.values(), *custom_workloads(db))
    ]


@router.post("/runs", status_code=202)
def launch_runs(db: Db, caller: Caller, spec: LaunchIn, once: Once) -> BatchOut:
    """Queue a workload on a target. Poll `/batches/{batch}` until every run has succeeded, failed or been cancelled."""
    require_admin_for_programs(spec, caller.role)
    return once(lambda: show_batch(db, launch.launch(db, spec, caller.user)), spec)


@router.post("/runs/preview", dependencies=READ_ONLY)
def preview_launch(db: Db, caller: Caller, spec: PreviewIn) -> Preview:
    """What a launch would run, or why it would be refused. Nothing is stored."""
    require_admin_for_programs(spec, caller.role)
    order = orders.check_order(db, spec)
    return orders.preview(order).model_copy(update={"waiting_for": would_wait_for(db, order, caller.user.id)})


@router.post("/runs/parse", status_code=202)
def parse_runs_again(db: Db, spec: ParseAgainIn) -> ParseAgainOut:
    """Read the raw files of many runs with today's parsers. Each keeps its old figures until the new ones are whole."""
    return ParseAgainOut(run_count=service.parse_many_again(db, spec))


@router.post("/quick-start", status_code=202)
def start_quick_study(db: Db, user: CurrentUser, once: Once) -> BatchOut:
    """Compare the disk of `local` with its RAM: a minute or two, three trials a side."""
    return once(lambda: show_batch(db, quick_start.start(db, user)))


@router.get("/runs")
def list_runs(db: Db, wanted: queries.Filter, page: Paging) -> Page[RunSummary]:
    """Newest first."""
    runs = select(Run).where(*queries.conditions(db, wanted))
    return paginate(db, runs, Run.number, page, summarise_runs, descending=True)


@router.get("/labels")
def list_labels(db: Db, wanted: queries.Filter) -> list[LabelFacet]:
    """The labels of the runs that match, each with its most common values."""
    return queries.label_facets(db, wanted)


@router.get("/runs/{run}")
def get_run(db: Db, run: str) -> RunDetail:
    """By number or id, with its trials, measurements, series and files."""
    return show_run(db, service.get_run(db, run))


@router.patch("/runs/{run}")
def edit_run(db: Db, run: str, patch: RunPatch) -> RunSummary:
    """Labels change at once. New roles or a new window have the run parsed again."""
    found = service.get_run(db, run, lock=True)
    service.edit_run(db, found, patch)
    return _changed(db, found)


@router.get("/runs/{run}/again")
def get_run_again(db: Db, run: str) -> Again:
    """The launch that would repeat it, and what that cannot carry over. Nothing is launched."""
    return again(db, service.get_run(db, run))


@router.get("/runs/{run}/log")
def get_run_log(
    db: Db, run: str, after: Annotated[int, Query(ge=0, lt=2**63, description="The id of the last entry seen.")] = 0
) -> list[LogEntryOut]:
    """Up to 1,000 entries, oldest first. The whole console is among the run's files."""
    entries = select(LogEntry).where(LogEntry.run_id == service.get_run(db, run).id, LogEntry.id > after)
    return LogEntryOut.from_rows(db.scalars(entries.order_by(LogEntry.id).limit(1000)))


@router.post("/runs/{run}/cancel", status_code=202)
def cancel_run(db: Db, user: CurrentUser, run: str) -> RunSummary:
    """Stop it on its host, keep its files and clean up."""
    found = service.get_run(db, run, lock=True)
    service.cancel(db, found, f"Cancelled by {user.username}.")
    return _changed(db, found)


@router.post("/runs/{run}/parse", status_code=202)
def parse_run_again(db: Db, run: str) -> RunSummary:
    """Read its raw files with today's parsers. What people entered stays."""
    found = service.get_run(db, run, lock=True)
    service.parse_again(db, found)
    return _changed(db, found)


@router.patch("/trials/{trial_id}")
def edit_trial(db: Db, trial_id: uuid.UUID, patch: TrialPatch) -> TrialOut:
    """Relabel a trial, set its window, or exclude it with a reason."""
    return TrialOut.model_validate(service.edit_trial(db, trial_id, patch))


@router.patch("/artifacts/{artifact_id}")
def edit_artifact(db: Db, artifact_id: uuid.UUID, patch: ArtifactPatch) -> ArtifactOut:
    """Replace a file's hints, and have its run parsed again."""
    return ArtifactOut.model_validate(service.set_hints(db, artifact_id, patch.hints))


@router.get("/batches/{batch}")
def get_batch(db: Db, batch: uuid.UUID) -> BatchOut:
    """The runs of one launch, upload or execution."""
    return show_batch(db, batch)


@router.post("/batches/{batch}/cancel", status_code=202)
def cancel_batch(db: Db, user: CurrentUser, batch: uuid.UUID) -> BatchOut:
    """Cancel those of its runs that have not ended."""
    service.cancel_all(db, Run.batch == batch, reason=f"Cancelled by {user.username}.")
    return show_batch(db, batch)

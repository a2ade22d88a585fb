"""Reading a history may store change points, so these routes do not use the one snapshot that a GET gets."""

import uuid
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from pmemdash.accounts.access import Caller, CurrentUser
from pmemdash.core.database import Db, transaction
from pmemdash.core.paging import Page, Paging
from pmemdash.history import export, lists, notes, service
from pmemdash.history.schemas import (
    ChangePointOut,
    ChangeStatus,
    DecisionIn,
    HistoryFilter,
    HistoryNoteIn,
    HistoryNoteOut,
    HistoryNotePatch,
    HistoryOut,
    HistoryQuery,
    HistorySummary,
)

router = APIRouter(tags=["history"])


@router.get("/histories")
def list_histories(wanted: Annotated[HistoryFilter, Depends()], page: Paging) -> Page[HistorySummary]:
    """One for each case on each machine: those with open change points first, then the last measured."""
    return lists.list_histories(wanted, page)


@router.get("/histories/{case_id}")
def get_history(case_id: uuid.UUID, query: Annotated[HistoryQuery, Query()]) -> HistoryOut:
    """One metric of a case over time, across studies."""
    with transaction() as db:
        return service.get_history(db, case_id, query)


@router.get("/histories/{case_id}/points.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def export_history(case_id: uuid.UUID, query: Annotated[HistoryQuery, Query()]) -> Response:
    """The same points as a table, in base units."""
    return Response(export.to_csv(get_history(case_id, query)), media_type="text/csv")


@router.post("/histories/{case_id}/notes", status_code=201)
def add_history_note(db: Db, user: CurrentUser, case_id: uuid.UUID, note: HistoryNoteIn) -> HistoryNoteOut:
    """Mark a moment in a history, such as a firmware update."""
    return notes.add_note(db, user, case_id, note)


@router.patch("/history-notes/{note_id}")
def edit_history_note(db: Db, caller: Caller, note_id: uuid.UUID, patch: HistoryNotePatch) -> HistoryNoteOut:
    """For its author or an admin."""
    return notes.edit_note(db, caller, note_id, patch)


@router.delete("/history-notes/{note_id}", status_code=204)
def delete_history_note(db: Db, caller: Caller, note_id: uuid.UUID) -> None:
    """For its author or an admin."""
    notes.delete_note(db, caller, note_id)


@router.get("/change-points")
def list_change_points(page: Paging, status: ChangeStatus = "open", study: str | None = None) -> Page[ChangePointOut]:
    """The last found first. Open ones are those of each case's main metrics."""
    return lists.list_changes(status, study, page)


@router.get("/change-points/{change_id}")
def get_change_point(change_id: uuid.UUID) -> ChangePointOut:
    """The step, and what changed in the environment."""
    with transaction() as db:
        return service.show_change(service.get_change(db, change_id))


@router.put("/change-points/{change_id}/decision")
def decide_change_point(db: Db, user: CurrentUser, change_id: uuid.UUID, decision: DecisionIn) -> ChangePointOut:
    """Confirm it, dismiss it, or accept the level after it as the baseline."""
    return service.show_change(service.decide(db, user, change_id, decision))


@router.delete("/change-points/{change_id}/decision")
def reopen_change_point(db: Db, change_id: uuid.UUID) -> ChangePointOut:
    """Undo the decision."""
    return service.show_change(service.reopen(db, change_id))

import uuid
from typing import Annotated

from fastapi import APIRouter, Depends, Query

from pmemdash.accounts.access import PERSONAL, READ_ONLY, Caller
from pmemdash.core.database import Db
from pmemdash.runs.queries import RunFilter, filter_with
from pmemdash.search import facets, lookup, saved
from pmemdash.search.moving import bulk_move
from pmemdash.search.relabelling import bulk_relabel
from pmemdash.search.schemas import (
    BulkOut,
    FacetField,
    Facets,
    Hit,
    MoveIn,
    RelabelIn,
    SavedFilterIn,
    SavedFilterOut,
    SavedFilterPatch,
)

router = APIRouter(tags=["search"])


@router.get("/search")
def search(
    db: Db,
    q: Annotated[str, Query(max_length=200, description="Words, a run's number or id, or KEY=VALUE.")],
    study: Annotated[str | None, Query(description="Only this study's runs and labels.")] = None,
    limit: Annotated[int, Query(ge=1, le=50, description="Of each kind.")] = 5,
) -> list[Hit]:
    """Studies, hosts, targets, labels and runs whose names hold every word. No character is a wildcard."""
    return lookup.search(db, q, study, limit)


@router.get("/facets")
def count_facets(
    db: Db,
    wanted: Annotated[RunFilter, Depends(filter_with("facet"))],
    facet: Annotated[
        list[FacetField] | None, Query(description="Only these. Else all, but for `study` while one is chosen.")
    ] = None,
) -> Facets:
    """Count the runs that match by status, study, kind, person and label. The workload is a label.

    A facet's own choice does not narrow its counts.
    """
    return facets.count_facets(db, wanted, facet)


@router.get("/saved-filters")
def list_saved_filters(db: Db, caller: Caller) -> list[SavedFilterOut]:
    """Your own, then those that others share."""
    return saved.show(db, caller, db.scalars(saved.visible(caller)).all())


@router.post("/saved-filters", status_code=201, dependencies=PERSONAL)
def create_saved_filter(db: Db, caller: Caller, spec: SavedFilterIn) -> SavedFilterOut:
    """Keep a filter of the run list under a name. A viewer cannot share it."""
    return saved.show(db, caller, [saved.create(db, caller, spec)])[0]


@router.patch("/saved-filters/{filter_id}", dependencies=PERSONAL)
def edit_saved_filter(db: Db, caller: Caller, filter_id: uuid.UUID, patch: SavedFilterPatch) -> SavedFilterOut:
    """Rename, replace or share one of your own."""
    return saved.show(db, caller, [saved.edit(db, caller, filter_id, patch)])[0]


@router.delete("/saved-filters/{filter_id}", status_code=204, dependencies=PERSONAL)
def delete_saved_filter(db: Db, caller: Caller, filter_id: uuid.UUID) -> None:
    """One of your own. An admin may also remove a shared one."""
    saved.delete(db, caller, filter_id)


@router.post("/runs/relabel/preview", dependencies=READ_ONLY)
def preview_relabel(db: Db, spec: RelabelIn) -> BulkOut:
    """What relabelling would change, or why it would be refused."""
    return bulk_relabel(db, spec, apply=False)


@router.post("/runs/relabel")
def relabel_runs(db: Db, spec: RelabelIn) -> BulkOut:
    """Set and remove labels on all these runs, or on none."""
    return bulk_relabel(db, spec, apply=True)


@router.post("/runs/move/preview", dependencies=READ_ONLY)
def preview_move(db: Db, spec: MoveIn) -> BulkOut:
    """What a move would change, or why it would be refused."""
    return bulk_move(db, spec, apply=False)


@router.post("/runs/move")
def move_runs(db: Db, spec: MoveIn) -> BulkOut:
    """Move all these runs to another study, or none. They must have ended, and bring no result file that it has."""
    return bulk_move(db, spec, apply=True)

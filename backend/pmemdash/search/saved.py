"""Saved filters. Each is its owner's, who may show it to the team."""

import uuid
from collections.abc import Sequence
from dataclasses import replace

from pydantic import TypeAdapter
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from pmemdash.accounts.access import Identity
from pmemdash.core.bulk import one_of
from pmemdash.core.database import Json
from pmemdash.core.errors import Conflict, Forbidden, Invalid, NotFound
from pmemdash.runs.queries import RunFilter, conditions
from pmemdash.search.models import SavedFilter
from pmemdash.search.schemas import SavedFilterIn, SavedFilterOut, SavedFilterPatch
from pmemdash.studies.models import Study
from pmemdash.studies.service import get_study

_FILTER = TypeAdapter(RunFilter)


def visible(caller: Identity) -> Select[SavedFilter]:
    mine = SavedFilter.owner_id == caller.user.id
    return select(SavedFilter).where(mine | SavedFilter.shared).order_by(~mine, SavedFilter.name)


def show(db: Session, caller: Identity, rows: Sequence[SavedFilter]) -> list[SavedFilterOut]:
    ids = [uuid.UUID(study) for row in rows for study in row.filter.get("study", ())]
    names = {str(study): name for study, name in db.execute(select(Study.id, Study.name).where(one_of(Study.id, ids)))}
    return [
        SavedFilterOut(
            id=row.id,
            name=row.name,
            # A study that is gone keeps its id, so that the filter fails and does not widen.
            filter=_FILTER.validate_python(
                row.filter | {"study": [names.get(study, study) for study in row.filter.get("study", ())] or None}
            ),
            shared=row.shared,
            owner=row.owner.username,
            mine=row.owner_id == caller.user.id,
            created_at=row.created_at,
        )
        for row in rows
    ]


def create(db: Session, caller: Identity, spec: SavedFilterIn) -> SavedFilter:
    _require_free(db, caller, spec.name)
    _require_may_share(caller, spec.shared)
    row = SavedFilter(owner_id=caller.user.id, name=spec.name, filter=_stored(db, spec.filter), shared=spec.shared)
    db.add(row)
    db.flush()
    return row


def edit(db: Session, caller: Identity, filter_id: uuid.UUID, patch: SavedFilterPatch) -> SavedFilter:
    row = _get(db, caller, filter_id)
    if row.owner_id != caller.user.id:
        raise Forbidden(f"The filter {row.name!r} is {row.owner.username}'s. Save a copy of your own.")
    if patch.name not in (None, row.name):
        _require_free(db, caller, patch.name)
        row.name = patch.name
    if patch.shared is not None:
        _require_may_share(caller, patch.shared)
        row.shared = patch.shared
    if patch.filter is not None:
        row.filter = _stored(db, patch.filter)
    db.flush()
    return row


def delete(db: Session, caller: Identity, filter_id: uuid.UUID) -> None:
    row = _get(db, caller, filter_id)
    if row.owner_id != caller.user.id and caller.role != "admin":
        raise Forbidden(f"The filter {row.name!r} is {row.owner.username}'s. Only they or an admin may remove it.")
    db.delete(row)


def _get(db: Session, caller: Identity, filter_id: uuid.UUID) -> SavedFilter:
    row = db.scalar(visible(caller).where(SavedFilter.id == filter_id))
    if row is None:
        raise NotFound(f"There is no saved filter {filter_id}.", code="no_such_filter")
    return row


def _stored(db: Session, wanted: RunFilter) -> Json:
    if not conditions(db, wanted):
        raise Invalid("The filter is empty, so there is nothing to save. Choose a study, a status or a label.")
    studies = [str(get_study(db, study).id) for study in wanted.study or () if study]
    stored: Json = _FILTER.dump_python(replace(wanted, study=studies or None), mode="json", exclude_none=True)
    return stored


def _require_free(db: Session, caller: Identity, name: str) -> None:
    if db.scalar(select(SavedFilter.id).where(SavedFilter.owner_id == caller.user.id, SavedFilter.name == name)):
        message = f"You already have a filter {name!r}. Choose another name."
        raise Conflict(message, code="name_taken", fields={"name": message})


def _require_may_share(caller: Identity, shared: bool) -> None:
    if shared and caller.role == "viewer":
        raise Forbidden("A viewer's filters are personal. Only members and admins share them.")

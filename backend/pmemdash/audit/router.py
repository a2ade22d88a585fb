import uuid
from typing import Annotated

from fastapi import APIRouter, Query, Request
from sqlalchemy import select

from pmemdash.accounts.access import ADMIN_ONLY
from pmemdash.audit.actions import require_known
from pmemdash.audit.models import AuditEntry
from pmemdash.audit.schemas import AuditChoices, AuditEntryOut
from pmemdash.core.database import Db
from pmemdash.core.paging import Page, Paging, paginate
from pmemdash.core.schemas import Moment

router = APIRouter(tags=["audit"])


@router.get("/audit", dependencies=ADMIN_ONLY)
def list_audit_entries(
    db: Db,
    request: Request,
    page: Paging,
    person: Annotated[str | None, Query(max_length=200, description="A user name.")] = None,
    action: Annotated[str | None, Query(max_length=200, description="Such as `launch_runs`.")] = None,
    subject: Annotated[
        uuid.UUID | None, Query(description="The id of a run, study, host or the like. What belongs to it counts too.")
    ] = None,
    q: Annotated[str | None, Query(max_length=200, description="Text in the summary or the subject's name.")] = None,
    since: Annotated[Moment | None, Query(description="At or after this time. UTC unless it has an offset.")] = None,
    until: Annotated[Moment | None, Query(description="Before this time.")] = None,
) -> Page[AuditEntryOut]:
    """Who changed what, newest first."""
    query = select(AuditEntry)
    if person:
        query = query.where(AuditEntry.person == person.lower())
    if action:
        require_known(db, request.app, action)
        query = query.where(AuditEntry.action == action)
    if subject:
        query = query.where(AuditEntry.concerns.contains([subject]))
    if q:
        name = AuditEntry.subject["name"].astext
        query = query.where(AuditEntry.summary.icontains(q, autoescape=True) | name.icontains(q, autoescape=True))
    if since:
        query = query.where(AuditEntry.at >= since)
    if until:
        query = query.where(AuditEntry.at < until)
    return paginate(db, query, AuditEntry.id, page, AuditEntryOut.from_rows, descending=True)


@router.get("/audit/choices", dependencies=ADMIN_ONLY)
def get_audit_choices(db: Db) -> AuditChoices:
    """The people and the actions that the log holds, to filter by."""
    people, actions = (
        list(db.scalars(select(column).distinct().order_by(column)))
        for column in (AuditEntry.person, AuditEntry.action)
    )
    return AuditChoices(people=people, actions=actions)

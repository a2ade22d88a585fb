import uuid

from fastapi import APIRouter

from pmemdash.accounts import links, people
from pmemdash.accounts.access import ADMIN_ONLY, CurrentUser
from pmemdash.accounts.models import Invitation, User
from pmemdash.accounts.people_schemas import (
    InvitationIn,
    InvitationOut,
    NewInvitation,
    NewResetLink,
    PersonOut,
    UserPatch,
)
from pmemdash.core.database import Db
from pmemdash.core.paging import Page, Paging, paginate

router = APIRouter(tags=["people"], dependencies=ADMIN_ONLY)


@router.get("/users")
def list_users(db: Db, page: Paging) -> Page[PersonOut]:
    """Everyone who has an account, active or not, by name."""
    return paginate(db, people.PEOPLE, User.username, page, PersonOut.from_rows)


@router.patch("/users/{user}")
def edit_user(db: Db, user: str, patch: UserPatch) -> PersonOut:
    """Change a role, deactivate or reactivate. The last active admin stays one."""
    return PersonOut.model_validate(people.change(db, people.get_user(db, user), role=patch.role, active=patch.active))


@router.post("/users/{user}/reset-link", status_code=201)
def create_reset_link(db: Db, issuer: CurrentUser, user: str) -> NewResetLink:
    """A link that sets the person's password. It works once, for a day, and replaces any earlier one."""
    return links.issue_reset_link(db, people.get_user(db, user), issuer)


@router.get("/invitations")
def list_invitations(db: Db, page: Paging) -> Page[InvitationOut]:
    """Those that can still be used, newest first."""
    return paginate(db, links.OPEN_INVITATIONS, Invitation.number, page, InvitationOut.from_rows, descending=True)


@router.post("/invitations", status_code=201)
def create_invitation(db: Db, issuer: CurrentUser, spec: InvitationIn) -> NewInvitation:
    """A link that creates one account in this role. pmemdash sends it to nobody: pass it on yourself."""
    return links.invite(db, issuer, spec)


@router.delete("/invitations/{invitation_id}", status_code=204)
def revoke_invitation(db: Db, invitation_id: uuid.UUID) -> None:
    """Its link stops working."""
    links.revoke_invitation(db, invitation_id)

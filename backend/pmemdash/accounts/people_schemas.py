import uuid
from datetime import datetime

from pydantic import Field

from pmemdash.accounts.roles import Role
from pmemdash.accounts.schemas import UserOut
from pmemdash.core.schemas import Input, Line, Output, examples

_SHOWN_ONCE = "Shown this once. Only its hash is stored."


class PersonOut(UserOut):
    active: bool
    single_sign_on: bool
    created_at: datetime


class UserPatch(Input):
    model_config = examples({"role": "viewer"}, {"active": False})

    role: Role | None = None
    active: bool | None = Field(None, description="False ends the person's sign-ins, tokens and links at once.")


class InvitationIn(Input):
    model_config = examples({"role": "member", "note": "storage team", "expires_in_days": 7})

    role: Role = "member"
    note: Line | None = Field(None, description="Whom it is for. Only admins see it.")
    expires_in_days: int = Field(7, ge=1, le=90)


class InvitationOut(Output):
    id: uuid.UUID
    role: Role
    note: str | None
    created_by: UserOut
    created_at: datetime
    expires_at: datetime


class NewInvitation(InvitationOut):
    link: str = Field(description=_SHOWN_ONCE)


class NewResetLink(Output):
    username: str
    link: str = Field(description=_SHOWN_ONCE)
    expires_at: datetime

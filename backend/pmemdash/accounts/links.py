"""One-time links: an invitation creates an account, and a reset link sets a password."""

import uuid
from datetime import UTC, datetime, timedelta

from pydantic import SecretStr
from sqlalchemy import delete, exists, func, select
from sqlalchemy.orm import Session

from pmemdash.accounts import passwords, people
from pmemdash.accounts.models import Invitation, ResetLink, User
from pmemdash.accounts.people_schemas import InvitationIn, InvitationOut, NewInvitation, NewResetLink
from pmemdash.accounts.schemas import JoinIn, LinkOut, ResetIn
from pmemdash.core.errors import Conflict, Forbidden, NotFound
from pmemdash.core.secrets import hash_token, new_token
from pmemdash.core.settings import get_settings

RESET_LINK_LIFETIME = timedelta(days=1)
OPEN_INVITATIONS = select(Invitation).where(Invitation.expires_at > func.now())


def link_to(page: str, token: str) -> str:
    """The token follows a `#`, so it reaches no server log."""
    return f"{get_settings().public_url.rstrip('/')}/{page}#token={token}"


def _still_admin(db: Session, issuer: User) -> None:
    """A link must not slip past the demotion that ends its issuer's links."""
    people.take_turn(db)
    if not db.scalar(select(exists().where(User.id == issuer.id, User.active, User.role == "admin"))):
        raise Forbidden("Only an admin may do this.")


def invite(db: Session, issuer: User, spec: InvitationIn) -> NewInvitation:
    _still_admin(db, issuer)
    token = new_token()
    invitation = Invitation(
        token_hash=hash_token(token),
        role=spec.role,
        note=spec.note,
        created_by_id=issuer.id,
        expires_at=datetime.now(UTC) + timedelta(days=spec.expires_in_days),
    )
    db.execute(delete(Invitation).where(Invitation.expires_at < func.now()))
    db.add(invitation)
    db.flush()
    return NewInvitation(link=link_to("join", token), **dict(InvitationOut.model_validate(invitation)))


def revoke_invitation(db: Session, invitation_id: uuid.UUID) -> None:
    people.take_turn(db)
    if (invitation := db.get(Invitation, invitation_id)) is None:
        raise NotFound("There is no such invitation. It may have been used.", code="no_such_invitation")
    db.delete(invitation)


def issue_reset_link(db: Session, user: User, issuer: User | None) -> NewResetLink:
    """The user's earlier link stops working. `issuer` is None for whoever has the database itself."""
    if issuer:
        _still_admin(db, issuer)
        db.refresh(user)
        if user.sso_subject and user.password_hash is None:
            cause = f"{user.username} uses single sign-on. Reset the password at the identity provider."
            raise Conflict(cause, code="no_password")
    if not user.active:
        how = "Reactivate the account first." if issuer else "Add --reactivate to let them in again."
        raise Conflict(f"{user.username} is deactivated. {how}", code="deactivated")
    token, expires_at = new_token(), datetime.now(UTC) + RESET_LINK_LIFETIME
    issuer_id = issuer.id if issuer else None
    db.merge(ResetLink(user_id=user.id, token_hash=hash_token(token), created_by_id=issuer_id, expires_at=expires_at))
    return NewResetLink(username=user.username, link=link_to("reset", token), expires_at=expires_at)


def _dead_link() -> Forbidden:
    return Forbidden("This link was used, has expired or was revoked. Ask an admin for a new one.", code="bad_link")


def _invitation(db: Session, token: SecretStr) -> Invitation | None:
    return db.scalar(OPEN_INVITATIONS.where(Invitation.token_hash == hash_token(token.get_secret_value())))


def _user_to_reset(db: Session, token: SecretStr) -> User | None:
    matching = ResetLink.token_hash == hash_token(token.get_secret_value())
    theirs = select(User).join(ResetLink, ResetLink.user_id == User.id)
    return db.scalar(theirs.where(matching, ResetLink.expires_at > func.now(), User.active))


def inspect(db: Session, token: SecretStr) -> LinkOut:
    if invitation := _invitation(db, token):
        return LinkOut.model_validate({"kind": "invitation", "role": invitation.role, "username": None})
    if user := _user_to_reset(db, token):
        return LinkOut.model_validate({"kind": "reset", "role": user.role, "username": user.username})
    raise _dead_link()


def join(db: Session, spec: JoinIn) -> User:
    people.take_turn(db)
    if (invitation := _invitation(db, spec.token)) is None:
        raise _dead_link()
    if db.scalar(select(exists().where(User.username == spec.username))):
        cause = f"The name {spec.username} is taken. Choose another."
        raise Conflict(cause, code="name_taken", fields={"username": cause})
    user = User(username=spec.username, password_hash=passwords.hash_password(spec.password), role=invitation.role)
    db.delete(invitation)
    db.add(user)
    db.flush()
    return user


def reset_password(db: Session, spec: ResetIn) -> User:
    people.take_turn(db)
    if (user := _user_to_reset(db, spec.token)) is None:
        raise _dead_link()
    passwords.set_password(db, user, spec.password)
    return user

"""Creating and revoking API tokens. One acts as its owner, within its scope and until it expires."""

import uuid
from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pmemdash.accounts.access import Identity
from pmemdash.accounts.models import LOCAL_USERNAME, ApiToken, User
from pmemdash.accounts.roles import SCOPES, scope_of
from pmemdash.accounts.schemas import TokenIn
from pmemdash.accounts.service import in_words
from pmemdash.core.errors import Forbidden, NotFound
from pmemdash.core.secrets import hash_token, new_token

LOCAL_TOKEN = "data folder"


def create_token(
    db: Session, user_id: uuid.UUID, name: str, scope: str = "admin", expires_at: datetime | None = None
) -> tuple[str, ApiToken]:
    token = new_token("pmd_")
    record = ApiToken(
        user_id=user_id, name=name, token_hash=hash_token(token), ending=token[-4:], scope=scope, expires_at=expires_at
    )
    db.add(record)
    db.flush()
    return token, record


def mint(db: Session, caller: Identity, spec: TokenIn) -> tuple[str, ApiToken]:
    """The new token is never stronger than the caller, and does not outlive the token that asks for it."""
    strongest, latest = scope_of(caller.role), caller.token.expires_at if caller.token else None
    if spec.scope and SCOPES.index(spec.scope) > SCOPES.index(strongest):
        cause = f"A token cannot be stronger than whoever creates it. Here the strongest scope is {strongest}."
        raise Forbidden(cause, code="token_too_strong", fields={"scope": cause})
    expires_at = datetime.now(UTC) + timedelta(days=spec.expires_in_days) if spec.expires_in_days else latest
    if latest and expires_at and expires_at > latest:
        cause = f"A token cannot outlive the one that creates it, which expires on {in_words(latest)}."
        raise Forbidden(cause, code="token_too_long", fields={"expires_in_days": cause})
    return create_token(db, caller.user.id, spec.name, spec.scope or strongest, expires_at)


def revoke_token(db: Session, caller: Identity, token_id: uuid.UUID) -> None:
    doomed = delete(ApiToken).where(ApiToken.id == token_id)
    if caller.role != "admin":
        doomed = doomed.where(ApiToken.user_id == caller.user.id)
    if db.scalar(doomed.returning(ApiToken.id)) is None:
        raise NotFound("You have no such token.", code="no_such_token")


def ensure_local_user(db: Session) -> uuid.UUID:
    db.execute(insert(User).values(username=LOCAL_USERNAME, role="admin").on_conflict_do_nothing())
    return db.scalars(select(User.id).where(User.username == LOCAL_USERNAME)).one()


def replace_local_token(db: Session) -> str:
    """The token that `up` leaves in its data folder, for the command line on the same machine."""
    user_id = ensure_local_user(db)
    db.execute(delete(ApiToken).where(ApiToken.user_id == user_id, ApiToken.name == LOCAL_TOKEN))
    return create_token(db, user_id, LOCAL_TOKEN)[0]

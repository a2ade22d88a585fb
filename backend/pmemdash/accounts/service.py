"""People, their sign-ins and their API tokens."""

import uuid
from datetime import UTC, datetime, timedelta
from functools import cache

from pwdlib import PasswordHash
from sqlalchemy import delete, exists, func, select, text
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pmemdash.accounts.models import ApiToken, SetupLink, SignIn, User
from pmemdash.accounts.schemas import SetupIn, SignInIn
from pmemdash.core.errors import Forbidden, NotFound, Unauthenticated
from pmemdash.core.secrets import hash_token, new_token

SIGN_IN_LIFETIME = timedelta(days=14)
SETUP_LINK_LIFETIME = timedelta(days=1)
LOCAL_USERNAME = "command line"  # nobody can register this name, since it has a space
_LAST_USE_STEP = timedelta(minutes=1)  # so that not every request writes
_passwords = PasswordHash.recommended()  # argon2id


def needs_setup(db: Session) -> bool:
    return not db.scalar(select(exists().where(User.role == "admin", User.username != LOCAL_USERNAME)))


def issue_setup_token(db: Session) -> str:
    """Earlier links stop working."""
    token = new_token()
    db.execute(delete(SetupLink))
    db.add(SetupLink(token_hash=hash_token(token), expires_at=func.now() + SETUP_LINK_LIFETIME))
    return token


def create_first_admin(db: Session, spec: SetupIn) -> User:
    db.execute(text("LOCK TABLE setup_link IN EXCLUSIVE MODE"))
    used = db.scalar(
        delete(SetupLink)
        .where(SetupLink.token_hash == hash_token(spec.token.get_secret_value()), SetupLink.expires_at > func.now())
        .returning(SetupLink.token_hash)
    )
    if not needs_setup(db):
        raise Forbidden("This instance already has an admin. Sign in instead.", code="already_set_up")
    if used is None:
        raise Forbidden(
            "This link has expired or was replaced. Use the one that `pmemdash up` printed last, "
            "or get a new one with `pmemdash admin setup-link`.",
            code="bad_setup_link",
        )
    user = User(username=spec.username, password_hash=_passwords.hash(spec.password.get_secret_value()), role="admin")
    db.add(user)
    db.flush()
    return user


@cache
def _decoy_hash() -> str:
    return _passwords.hash(new_token())


def check_password(db: Session, spec: SignInIn) -> User:
    user = db.scalar(select(User).where(User.username == spec.username))
    # An unknown name costs as much time as a known one, so the answer's delay gives no name away.
    stored = user.password_hash if user and user.password_hash else _decoy_hash()
    right, rehashed = _passwords.verify_and_update(spec.password.get_secret_value(), stored)
    if user is None or not right:
        raise Unauthenticated("The user name or the password is wrong.", code="wrong_password")
    user.password_hash = rehashed or stored
    return user


def start_sign_in(db: Session, user: User) -> tuple[str, SignIn]:
    """Returns the cookie's value with its record."""
    cookie = new_token()
    sign_in = SignIn(
        token_hash=hash_token(cookie), user=user, csrf_token=new_token(), expires_at=func.now() + SIGN_IN_LIFETIME
    )
    db.execute(delete(SignIn).where(SignIn.expires_at < func.now()))
    db.add(sign_in)
    return cookie, sign_in


def find_sign_in(db: Session, cookie: str) -> SignIn | None:
    return db.scalar(select(SignIn).where(SignIn.token_hash == hash_token(cookie), SignIn.expires_at > func.now()))


def end_sign_in(db: Session, cookie: str) -> None:
    db.execute(delete(SignIn).where(SignIn.token_hash == hash_token(cookie)))


def create_token(db: Session, user_id: uuid.UUID, name: str) -> tuple[str, ApiToken]:
    token = new_token("pmd_")
    record = ApiToken(user_id=user_id, name=name, token_hash=hash_token(token), ending=token[-4:])
    db.add(record)
    db.flush()
    return token, record


def find_token(db: Session, token: str) -> ApiToken | None:
    return db.scalar(select(ApiToken).where(ApiToken.token_hash == hash_token(token)))


def use_token(db: Session, token: str) -> User | None:
    record = find_token(db, token)
    if record is None:
        return None
    if record.last_used_at is None or datetime.now(UTC) - record.last_used_at > _LAST_USE_STEP:
        record.last_used_at = func.now()
    return record.user


def revoke_token(db: Session, user_id: uuid.UUID, token_id: uuid.UUID) -> None:
    mine = delete(ApiToken).where(ApiToken.id == token_id, ApiToken.user_id == user_id)
    if db.scalar(mine.returning(ApiToken.id)) is None:
        raise NotFound("You have no such token.", code="no_such_token")


def replace_local_token(db: Session) -> str:
    """The token that `up` leaves in its data folder, for the command line on the same machine."""
    db.execute(insert(User).values(username=LOCAL_USERNAME, role="admin").on_conflict_do_nothing())
    user_id = db.scalars(select(User.id).where(User.username == LOCAL_USERNAME)).one()
    name = "data folder"
    db.execute(delete(ApiToken).where(ApiToken.user_id == user_id, ApiToken.name == name))
    return create_token(db, user_id, name)[0]

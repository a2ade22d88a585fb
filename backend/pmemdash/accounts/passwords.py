"""Checking and setting passwords."""

from functools import cache

from pwdlib import PasswordHash
from pydantic import SecretStr
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from pmemdash.accounts import throttle
from pmemdash.accounts.models import ResetLink, SignIn, User
from pmemdash.accounts.schemas import PasswordChange
from pmemdash.core.errors import Conflict, Invalid
from pmemdash.core.secrets import hash_token, new_token

_hasher = PasswordHash.recommended()  # argon2id


def _encoded(password: SecretStr) -> bytes:
    return password.get_secret_value().encode(errors="surrogatepass")


def hash_password(password: SecretStr) -> str:
    return _hasher.hash(_encoded(password))


@cache
def _decoy_hash() -> str:
    return _hasher.hash(new_token())


def verify(db: Session, username: str, password: SecretStr, source: str) -> User | None:
    """The active user who has this password, locked. `source` is the throttle's."""
    throttle.count_attempt(username, source)
    user = db.scalar(select(User).where(User.username == username))
    # An unknown name costs as much time as a known one, so the answer's delay gives no name away.
    stored = user.password_hash if user and user.password_hash else _decoy_hash()
    right, rehashed = _hasher.verify_and_update(_encoded(password), stored)
    if user is None or not right:
        return None
    db.refresh(user, with_for_update={"key_share": True})
    if not user.active or user.password_hash != stored:  # it may have changed during the check
        return None
    user.password_hash = rehashed or stored
    throttle.forgive(db, username, source)
    return user


def set_password(db: Session, user: User, password: SecretStr, *, keep_cookie: str | None = None) -> None:
    """Ends the user's reset link and other sign-ins."""
    user.password_hash = hash_password(password)
    db.flush()
    db.execute(delete(ResetLink).where(ResetLink.user_id == user.id))
    db.execute(delete(SignIn).where(SignIn.user_id == user.id, SignIn.token_hash != hash_token(keep_cookie or "")))


def change_password(db: Session, caller: User, spec: PasswordChange, cookie: str | None) -> None:
    if caller.password_hash is None:
        raise Conflict(f"{caller.username} does not sign in with a password.", code="no_password")
    user = verify(db, caller.username, spec.current_password, throttle.TRUSTED)
    if user is None:
        cause = "This is not your current password."
        raise Invalid(cause, code="wrong_password", fields={"current_password": cause})
    set_password(db, user, spec.new_password, keep_cookie=cookie)

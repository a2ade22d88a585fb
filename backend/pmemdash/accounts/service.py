"""The first admin, and the proofs of who is asking: sign-ins and API tokens."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import bindparam, delete, exists, func, select, text, update
from sqlalchemy.orm import Session

from pmemdash.accounts import passwords
from pmemdash.accounts.models import LOCAL_USERNAME, ApiToken, SetupLink, SignIn, User
from pmemdash.accounts.schemas import SetupIn, SignInIn
from pmemdash.core.errors import Forbidden, Unauthenticated
from pmemdash.core.secrets import hash_token, new_token

SIGN_IN_LIFETIME = timedelta(days=14)
SETUP_LINK_LIFETIME = timedelta(days=1)
_TOKEN = select(ApiToken).where(ApiToken.token_hash == bindparam("hash"))  # built once, for every request
_LAST_USE_STEP = timedelta(minutes=1)  # so that not every request writes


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
    user = User(username=spec.username, password_hash=passwords.hash_password(spec.password), role="admin")
    db.add(user)
    db.flush()
    return user


def check_password(db: Session, spec: SignInIn, source: str) -> User:
    if (user := passwords.verify(db, spec.username, spec.password, source)) is None:
        raise Unauthenticated("The user name or the password is wrong.", code="wrong_password")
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
    found = db.scalar(select(SignIn).where(SignIn.token_hash == hash_token(cookie), SignIn.expires_at > func.now()))
    return found if found and found.user.active else None


def end_sign_in(db: Session, cookie: str) -> None:
    db.execute(delete(SignIn).where(SignIn.token_hash == hash_token(cookie)))


def in_words(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d at %H:%M} UTC"


def _known(db: Session, token: str) -> ApiToken | None:
    record = db.scalar(_TOKEN, {"hash": hash_token(token)})
    return record if record and record.user.active else None


def find_token(db: Session, token: str) -> ApiToken | None:
    """Only one that works."""
    record = _known(db, token)
    return record if record and not record.expired else None


def use_token(db: Session, token: str) -> ApiToken:
    record = _known(db, token)
    if record is None:
        raise Unauthenticated("This API token is unknown or was revoked.", code="bad_token")
    if record.expires_at and record.expired:
        cause = f"This API token expired on {in_words(record.expires_at)}. Create a new one in Settings."
        raise Unauthenticated(cause, code="token_expired")
    if record.last_used_at is None or datetime.now(UTC) - record.last_used_at > _LAST_USE_STEP:
        # Not through the record: a revocation at this moment would make that an error.
        db.execute(update(ApiToken).where(ApiToken.id == record.id).values(last_used_at=datetime.now(UTC)))
    return record

"""Who has an account, in which role, and whether it is active."""

from sqlalchemy import delete, exists, func, select
from sqlalchemy.orm import Session

from pmemdash.accounts.models import LOCAL_USERNAME, ApiToken, Invitation, ResetLink, SignIn, User
from pmemdash.core.errors import Conflict, NotFound
from pmemdash.core.schemas import as_uuid
from pmemdash.sharing.service import end_reservations_of

PEOPLE = select(User).where(User.username != LOCAL_USERNAME)


def get_user(db: Session, name_or_id: str) -> User:
    key = as_uuid(name_or_id)
    user = db.scalar(PEOPLE.where(User.id == key if key else User.username == name_or_id.strip().lower()))
    if user is None:
        raise NotFound(f"There is no user {name_or_id!r}.", code="no_such_user")
    return user


def take_turn(db: Session) -> None:
    """Changes to who may do what happen one after another, so that two admins cannot each remove the other."""
    db.execute(select(func.pg_advisory_xact_lock(func.hashtext("people"))))


def change(db: Session, user: User, *, role: str | None = None, active: bool | None = None) -> User:
    take_turn(db)
    db.flush()
    db.refresh(user, with_for_update={"key_share": True})
    role, active = role or user.role, user.active if active is None else active
    if user.role == "admin" and user.active and not (role == "admin" and active):
        others = exists().where(
            User.role == "admin", User.active, User.username.not_in([user.username, LOCAL_USERNAME])
        )
        if not db.scalar(select(others)):
            cause = f"{user.username} is the last active admin. Make someone else an admin first."
            raise Conflict(cause, code="last_admin")
        db.execute(delete(Invitation).where(Invitation.created_by_id == user.id))
        db.execute(delete(ResetLink).where(ResetLink.created_by_id == user.id))
    if active != user.active:  # on the way back too: a request under way may have added one since
        for table in (SignIn, ApiToken, ResetLink):
            db.execute(delete(table).where(table.user_id == user.id))
    user.role, user.active = role, active
    if role == "viewer" or not active:
        end_reservations_of(db, user)
    db.flush()
    return user

"""A way back in, for whoever has the database itself."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from pmemdash.accounts import links, people
from pmemdash.accounts.models import PasswordAttempt
from pmemdash.accounts.people_schemas import NewResetLink
from pmemdash.core.errors import NotFound
from pmemdash.core.secrets import hash_token


def let_in(db: Session, username: str, *, reactivate: bool, make_admin: bool) -> NewResetLink:
    try:
        user = people.get_user(db, username)
    except NotFound as error:
        raise NotFound(f"{error.detail} `pmemdash admin users` lists them.", code=error.code) from error
    people.change(db, user, role="admin" if make_admin else None, active=True if reactivate else None)
    db.execute(delete(PasswordAttempt).where(PasswordAttempt.name_hash == hash_token(user.username)))
    return links.issue_reset_link(db, user, None)

"""Who is asking, by a bearer token or by a browser's cookie with its CSRF token, and what they may do."""

import secrets
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import APIKeyCookie, HTTPAuthorizationCredentials, HTTPBearer

from pmemdash.accounts import service
from pmemdash.accounts.models import User
from pmemdash.core.database import transaction
from pmemdash.core.errors import Forbidden, Unauthenticated

COOKIE = "pmemdash_sign_in"
CSRF_HEADER = "X-CSRF-Token"

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False, scheme_name="token"))]
Cookie = Annotated[str | None, Depends(APIKeyCookie(name=COOKIE, auto_error=False, scheme_name="cookie"))]


def current_user(request: Request, bearer: Bearer, cookie: Cookie) -> User:
    # A transaction of its own, so that none stays open while a long upload arrives.
    with transaction() as db:
        if bearer is not None:
            user = service.use_token(db, bearer.credentials)
            if user is None:
                raise Unauthenticated("This API token is unknown or was revoked.", code="bad_token")
            return user
        sign_in = service.find_sign_in(db, cookie) if cookie else None
    if sign_in is None:
        raise Unauthenticated("Sign in, or send an API token as `Authorization: Bearer TOKEN`.")
    given = request.headers.get(CSRF_HEADER, "").encode()
    if request.method not in ("GET", "HEAD") and not secrets.compare_digest(given, sign_in.csrf_token.encode()):
        raise Forbidden(f"The {CSRF_HEADER} header is missing or stale. Reload the page.", code="bad_csrf_token")
    return sign_in.user


CurrentUser = Annotated[User, Depends(current_user)]


@dataclass(frozen=True)
class Identity:
    user: User
    role: str  # in force for this request


def identify(user: CurrentUser) -> Identity:
    return Identity(user, user.role)


Caller = Annotated[Identity, Depends(identify)]


def require_admin(caller: Caller) -> None:
    if caller.role != "admin":
        raise Forbidden("Only an admin may do this.")


def only_reads() -> None:
    """Marks a POST that changes nothing."""


def is_personal() -> None:
    """Marks a route that changes only what is the caller's own."""


ADMIN_ONLY = [Depends(require_admin)]
READ_ONLY = [Depends(only_reads)]
PERSONAL = [Depends(is_personal)]

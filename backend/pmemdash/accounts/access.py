"""Who is asking, by a bearer token or by a browser's cookie with its CSRF token, and what they may do."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request, params
from fastapi.security import APIKeyCookie, HTTPAuthorizationCredentials, HTTPBearer

from pmemdash.accounts import service
from pmemdash.accounts.models import ApiToken, User
from pmemdash.accounts.rates import count_by_address
from pmemdash.accounts.roles import SCOPES, at_least, within
from pmemdash.core.database import transaction
from pmemdash.core.errors import Forbidden, Unauthenticated

COOKIE = "pmemdash_sign_in"
CSRF_HEADER = "X-CSRF-Token"

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False, scheme_name="token"))]
Cookie = Annotated[str | None, Depends(APIKeyCookie(name=COOKIE, auto_error=False, scheme_name="cookie"))]


@dataclass(frozen=True)
class Identity:
    user: User
    role: str  # in force for this request: the lesser of the user's role and the token's scope
    token: ApiToken | None = None


def identify(request: Request, bearer: Bearer, cookie: Cookie) -> Identity:
    try:
        caller = _look_up(request, bearer, cookie)
    except (Unauthenticated, Forbidden):
        count_by_address(request)
        raise
    request.state.username = caller.user.username  # for the access log
    request.app.state.rate_limit.count(*(("token", caller.token.id) if caller.token else ("person", caller.user.id)))
    return caller


def _look_up(request: Request, bearer: Bearer, cookie: Cookie) -> Identity:
    # A transaction of its own, so that none stays open while a long upload arrives.
    with transaction() as db:
        if bearer is not None:
            token = service.use_token(db, bearer.credentials)
            return Identity(token.user, within(token.user.role, token.scope), token)
        sign_in = service.find_sign_in(db, cookie) if cookie else None
    if sign_in is None:
        raise Unauthenticated("Sign in, or send an API token as `Authorization: Bearer TOKEN`.")
    given = request.headers.get(CSRF_HEADER, "").encode()
    if request.method not in ("GET", "HEAD") and not secrets.compare_digest(given, sign_in.csrf_token.encode()):
        raise Forbidden(f"The {CSRF_HEADER} header is missing or stale. Reload the page.", code="bad_csrf_token")
    return Identity(sign_in.user, sign_in.user.role)


Caller = Annotated[Identity, Depends(identify)]


async def current_user(caller: Caller) -> User:
    return caller.user


CurrentUser = Annotated[User, Depends(current_user)]


def _require(caller: Identity, role: str, scope: str) -> None:
    if not at_least(caller.user.role, role):
        who = "an admin" if role == "admin" else "a member or an admin"
        raise Forbidden(f"Only {who} may do this, and {caller.user.username} is a {caller.user.role}.")
    if caller.token and SCOPES.index(caller.token.scope) < SCOPES.index(scope):
        cause = f"This needs a token with the scope {scope}, and this token's scope is {caller.token.scope}."
        raise Forbidden(cause, code="token_too_weak")


def require_admin(caller: Caller) -> None:
    _require(caller, "admin", "admin")


def only_reads() -> None:
    """Marks a POST that changes nothing."""


def is_personal() -> None:
    """Marks a route that changes only what is the caller's own."""


ADMIN_ONLY = [Depends(require_admin)]
READ_ONLY = [Depends(only_reads)]
PERSONAL = [Depends(is_personal)]


def need_of(method: str, dependencies: Iterable[params.Depends]) -> tuple[str, str]:
    """The least role, and the least scope of a token, for a route."""
    marks = [each.dependency for each in dependencies]
    if require_admin in marks:
        return "admin", "admin"
    if method in ("GET", "HEAD") or only_reads in marks:
        return "viewer", "read"
    return "viewer" if is_personal in marks else "member", "write"


async def authorize(request: Request, caller: Caller) -> None:
    """Guards every route but the open ones, so that one which says nothing is closed to viewers' changes."""
    _require(caller, *need_of(request.method, request.scope["route"].dependencies))

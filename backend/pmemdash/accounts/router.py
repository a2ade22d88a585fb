from datetime import timedelta

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from pmemdash.accounts import links, passwords, service, throttle
from pmemdash.accounts.access import COOKIE, PERSONAL, READ_ONLY, Bearer, Cookie, CurrentUser
from pmemdash.accounts.models import User
from pmemdash.accounts.schemas import (
    AuthState,
    JoinIn,
    LinkIn,
    LinkOut,
    OwnUser,
    PasswordChange,
    ResetIn,
    SetupIn,
    SignInIn,
)
from pmemdash.core.database import Db
from pmemdash.core.settings import get_settings

_MARK_COOKIE = "pmemdash_browser"

sign_in_router = APIRouter(tags=["accounts"])  # open to everyone
router = APIRouter(tags=["accounts"])


def _signed_in(db: Session, user: User, request: Request, response: Response) -> AuthState:
    cookie, sign_in = service.start_sign_in(db, user)
    request.state.username = user.username  # for the access log
    secure = request.url.scheme == "https" or get_settings().public_url.startswith("https://")
    for name, value, lifetime in (
        (COOKIE, cookie, service.SIGN_IN_LIFETIME),
        (_MARK_COOKIE, throttle.browser_mark(user.username), timedelta(days=365)),
    ):
        max_age = int(lifetime.total_seconds())
        response.set_cookie(name, value, max_age=max_age, httponly=True, samesite="lax", secure=secure)
    return AuthState(user=OwnUser.model_validate(user), csrf_token=sign_in.csrf_token, needs_setup=False)


@sign_in_router.get("/auth/sign-in", openapi_extra={"security": [{}]})
def get_auth_state(db: Db, bearer: Bearer, cookie: Cookie) -> AuthState:
    """Who is signed in, if anyone."""
    sign_in = service.find_sign_in(db, cookie) if cookie and not bearer else None
    proof = service.find_token(db, bearer.credentials) if bearer else sign_in
    return AuthState(
        user=OwnUser.model_validate(proof.user) if proof else None,
        csrf_token=sign_in.csrf_token if sign_in else None,
        needs_setup=service.needs_setup(db),
    )


@sign_in_router.post("/auth/sign-in")
def sign_in(db: Db, spec: SignInIn, request: Request, response: Response) -> AuthState:
    """Sets a browser's cookie. After too many wrong passwords the answer is 429, with `Retry-After`."""
    address = request.client.host if request.client else ""
    source = throttle.source_of(spec.username, address, request.cookies.get(_MARK_COOKIE))
    return _signed_in(db, service.check_password(db, spec, source), request, response)


@sign_in_router.post("/auth/setup", status_code=201)
def create_first_admin(db: Db, spec: SetupIn, request: Request, response: Response) -> AuthState:
    """Use the one-time link, `/setup#token=...`, to create the first admin and sign in."""
    return _signed_in(db, service.create_first_admin(db, spec), request, response)


@sign_in_router.post("/auth/inspect-link", dependencies=READ_ONLY)
def inspect_link(db: Db, spec: LinkIn) -> LinkOut:
    """What an invitation or a reset link would do. It is not used up."""
    return links.inspect(db, spec.token)


@sign_in_router.post("/auth/join", status_code=201)
def accept_invitation(db: Db, spec: JoinIn, request: Request, response: Response) -> AuthState:
    """Use an invitation, `/join#token=...`, to create an account and sign in."""
    return _signed_in(db, links.join(db, spec), request, response)


@sign_in_router.post("/auth/reset-password")
def reset_password(db: Db, spec: ResetIn, request: Request, response: Response) -> AuthState:
    """Use a reset link, `/reset#token=...`, to set a password and sign in. All other sign-ins end."""
    return _signed_in(db, links.reset_password(db, spec), request, response)


@router.post("/auth/password", status_code=204, dependencies=PERSONAL)
def change_password(db: Db, user: CurrentUser, spec: PasswordChange, cookie: Cookie) -> None:
    """Your other sign-ins end. Your tokens stay."""
    passwords.change_password(db, user, spec, cookie)


@router.post("/auth/sign-out", status_code=204, dependencies=PERSONAL)
def sign_out(db: Db, cookie: Cookie, response: Response) -> None:
    """End this browser's sign-in."""
    if cookie:
        service.end_sign_in(db, cookie)
    response.delete_cookie(COOKIE)

import uuid

from fastapi import APIRouter, Request, Response
from sqlalchemy import select
from sqlalchemy.orm import Session

from pmemdash.accounts import service
from pmemdash.accounts.access import COOKIE, Bearer, Cookie, CurrentUser
from pmemdash.accounts.models import ApiToken, User
from pmemdash.accounts.schemas import AuthState, NewToken, SetupIn, SignInIn, TokenIn, TokenOut, UserOut
from pmemdash.core.database import Db
from pmemdash.core.paging import Page, Paging, paginate
from pmemdash.core.settings import get_settings

sign_in_router = APIRouter(tags=["accounts"])  # open to everyone
router = APIRouter(tags=["accounts"])


def _signed_in(db: Session, user: User, request: Request, response: Response) -> AuthState:
    cookie, sign_in = service.start_sign_in(db, user)
    response.set_cookie(
        COOKIE,
        cookie,
        max_age=int(service.SIGN_IN_LIFETIME.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=request.url.scheme == "https" or get_settings().public_url.startswith("https://"),
    )
    return AuthState(user=UserOut.model_validate(user), csrf_token=sign_in.csrf_token, needs_setup=False)


@sign_in_router.get("/auth/sign-in", openapi_extra={"security": [{}]})
def get_auth_state(db: Db, bearer: Bearer, cookie: Cookie) -> AuthState:
    """Who is signed in, if anyone."""
    sign_in = service.find_sign_in(db, cookie) if cookie and not bearer else None
    proof = service.find_token(db, bearer.credentials) if bearer else sign_in
    return AuthState(
        user=UserOut.model_validate(proof.user) if proof else None,
        csrf_token=sign_in.csrf_token if sign_in else None,
        needs_setup=service.needs_setup(db),
    )


@sign_in_router.post("/auth/sign-in")
def sign_in(db: Db, spec: SignInIn, request: Request, response: Response) -> AuthState:
    return _signed_in(db, service.check_password(db, spec), request, response)


@sign_in_router.post("/auth/setup", status_code=201)
def create_first_admin(db: Db, spec: SetupIn, request: Request, response: Response) -> AuthState:
    """Use the one-time link, `/setup#token=...`, to create the first admin and sign in."""
    return _signed_in(db, service.create_first_admin(db, spec), request, response)


@router.post("/auth/sign-out", status_code=204)
def sign_out(db: Db, cookie: Cookie, response: Response) -> None:
    if cookie:
        service.end_sign_in(db, cookie)
    response.delete_cookie(COOKIE)


@router.get("/tokens")
def list_tokens(db: Db, user: CurrentUser, page: Paging) -> Page[TokenOut]:
    mine = select(ApiToken).where(ApiToken.user_id == user.id)
    return paginate(db, mine, ApiToken.number, page, TokenOut.from_rows, descending=True)


@router.post("/tokens", status_code=201)
def create_token(db: Db, user: CurrentUser, spec: TokenIn) -> NewToken:
    token, record = service.create_token(db, user.id, spec.name)
    return NewToken(token=token, **dict(TokenOut.model_validate(record)))


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(db: Db, user: CurrentUser, token_id: uuid.UUID) -> None:
    service.revoke_token(db, user.id, token_id)

"""Single sign-on. What a sign-in must remember travels in a sealed cookie, which ties it to one browser."""

import logging
import re
import secrets
import time
from typing import Annotated
from urllib.parse import urlencode, urlsplit

from fastapi import APIRouter, Query, Request
from fastapi.responses import RedirectResponse
from pydantic import Field

from pmemdash.accounts import sso_people
from pmemdash.accounts.router import _signed_in
from pmemdash.accounts.sso_people import SsoRefused
from pmemdash.accounts.sso_settings import get_sso_settings
from pmemdash.audit.recording import Recording
from pmemdash.core.database import transaction
from pmemdash.core.errors import Conflict
from pmemdash.core.schemas import Output
from pmemdash.core.secrets import seal, unseal
from pmemdash.core.settings import get_settings

log = logging.getLogger(__name__)
router = APIRouter(prefix="/auth/sso", tags=["accounts"])  # open to everyone

COOKIE = "pmemdash_sso"
PATIENCE_S = 600
_LOCAL_PATH = re.compile(r"/(?![/\\]|sign-in|api/)[^\s\x00-\x1f\x7f]*")


class SsoOffer(Output):
    name: str | None = Field(description="The provider's name for the button. Null if single sign-on is off.")
    start_url: str | None = Field(description="Where the button leads.")


def _address(request: Request, route: str) -> str:
    """At the public address, since the provider sends people back there and the cookie must be there too."""
    return get_settings().public_url.rstrip("/") + str(request.app.url_path_for(route))


def _refusal(refused: SsoRefused, wanted: str) -> RedirectResponse:
    query = {"sso_error": refused.code} | ({"next": wanted} if wanted != "/" else {})
    return RedirectResponse(f"/sign-in?{urlencode(query)}", 303)


def _kept(request: Request, state: str) -> dict[str, str]:
    try:
        kept = unseal(request.cookies.get(COOKIE, "").encode())
    except Conflict:
        raise SsoRefused("expired") from None
    if not secrets.compare_digest(kept["state"].encode(), state.encode()) or time.time() > float(kept["until"]):
        raise SsoRefused("expired")
    return kept


@router.get("")
def get_sso_offer(request: Request) -> SsoOffer:
    """Whether people can sign in through an OpenID Connect provider."""
    settings = get_sso_settings()
    if not settings.issuer:
        return SsoOffer(name=None, start_url=None)
    return SsoOffer(name=settings.name, start_url=_address(request, "start_sso"))


@router.get("/start", status_code=303, response_class=RedirectResponse)
def start_sso(
    request: Request, wanted: Annotated[str, Query(alias="next", description="The page to end on.")] = "/"
) -> RedirectResponse:
    """Send the browser to the provider. On failure it goes to `/sign-in?sso_error=CODE`."""
    from pmemdash.accounts import sso_provider  # Authlib is slow to load

    settings, callback = get_sso_settings(), _address(request, "sign_in_by_sso")
    wanted = wanted if _LOCAL_PATH.fullmatch(wanted) and len(wanted.encode()) < 1500 else "/"
    try:
        if not settings.issuer:
            raise SsoRefused("off")
        kept = sso_provider.begin(settings, callback)
    except SsoRefused as refused:
        return _refusal(refused, wanted)
    response = RedirectResponse(kept.pop("url"), 303)
    response.set_cookie(
        COOKIE,
        seal(kept | {"next": wanted, "until": str(time.time() + PATIENCE_S)}).decode(),
        max_age=PATIENCE_S,
        path=urlsplit(callback).path,
        httponly=True,
        samesite="lax",  # strict would hold it back when the provider sends the browser here
        secure=callback.startswith("https://"),
    )
    return response


@router.get("/callback", status_code=303, response_class=RedirectResponse)
def sign_in_by_sso(request: Request, state: str = "", code: str = "", error: str = "") -> RedirectResponse:
    """The redirect URI to register with the provider. It signs the browser in, or sends it to the sign-in page."""
    from pmemdash.accounts import sso_provider

    settings, callback, wanted = get_sso_settings(), _address(request, "sign_in_by_sso"), "/"
    try:
        if not settings.issuer:
            raise SsoRefused("off")
        if error:
            log.warning("Single sign-on: the provider answered %r", error[:200])
            raise SsoRefused("denied" if error == "access_denied" else "bad_answer")
        kept = _kept(request, state)
        wanted = kept["next"]
        claims = sso_provider.finish(settings, callback, code, kept)
        response = RedirectResponse(wanted, 303)
        with transaction() as db:  # only now, so that no connection waits for the provider
            Recording(db, "sign_in_by_sso")
            _signed_in(db, sso_people.admit(db, settings, claims), request, response)
    except SsoRefused as refused:
        response = _refusal(refused, wanted)
    response.delete_cookie(COOKIE, path=urlsplit(callback).path)
    return response

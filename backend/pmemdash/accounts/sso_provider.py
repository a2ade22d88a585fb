"""The OpenID Connect code flow, by Authlib. Nothing is kept between requests, so any process can finish a sign-in."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import BaseApp, FrameworkIntegration, OAuth2Mixin, OpenIDMixin
from authlib.integrations.httpx_client import OAuth2Client
from joserfc.errors import JoseError

from pmemdash.accounts.sso_people import SsoRefused, claim
from pmemdash.accounts.sso_settings import SsoSettings

log = logging.getLogger(__name__)
logging.getLogger("authlib.integrations").setLevel(logging.INFO)  # below that it logs the PKCE verifier
_TIMEOUT_S = 10


class _Provider(OAuth2Mixin[httpx2.Response], OpenIDMixin, BaseApp[httpx2.Response]):
    client_cls = OAuth2Client


@contextmanager
def _provider(settings: SsoSettings) -> Iterator[_Provider]:
    scopes = dict.fromkeys(["openid", *settings.scopes.split()])
    try:
        yield _Provider(
            FrameworkIntegration("sso"),
            client_id=settings.client_id,
            client_secret=settings.client_secret.get_secret_value() if settings.client_secret else None,
            server_metadata_url=f"{settings.issuer.rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={"scope": " ".join(scopes), "code_challenge_method": "S256", "timeout": _TIMEOUT_S},
        )
    except httpx2.HTTPError as error:
        log.warning("Single sign-on: %s did not answer: %s", settings.issuer, error)
        raise SsoRefused("unreachable") from error
    except (AuthlibBaseError, JoseError, ValueError, RuntimeError) as error:
        log.warning("Single sign-on: the exchange with %s failed: %r", settings.issuer, str(error))
        raise SsoRefused("bad_answer") from error


def begin(settings: SsoSettings, redirect_uri: str) -> dict[str, str]:
    """The `url` to send the browser to, with the `state`, `nonce` and `code_verifier` to keep."""
    with _provider(settings) as provider:
        return dict(provider.create_authorization_url(redirect_uri))


def finish(settings: SsoSettings, redirect_uri: str, code: str, kept: Mapping[str, str]) -> dict[str, Any]:
    """The claims of the validated ID token. Some providers give groups or names only as user info."""
    with _provider(settings) as provider:
        token = provider.fetch_access_token(redirect_uri, code=code, code_verifier=kept["code_verifier"])
        claims = provider.parse_id_token(token, kept["nonce"])
        if claims is None:
            raise ValueError("it sent no ID token")
        wanted = (settings.groups_claim, settings.username_claim or "preferred_username")
        if any(claim(claims, name) is None for name in wanted) and "userinfo_endpoint" in provider.server_metadata:
            return {**provider.userinfo(token={**token, "userinfo": claims}), **claims}
        return dict(claims)

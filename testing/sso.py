"""A real OpenID Connect provider on loopback, and a browser's way through it."""

from contextlib import contextmanager
from operator import attrgetter
from urllib.parse import parse_qsl, urlsplit

import httpx2
import oidc_provider_mock
import pytest
from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request
from fastapi.testclient import TestClient
from oidc_provider_mock._app import OpenIDCode

from pmemdash.accounts.sso_settings import get_sso_settings
from pmemdash.core.settings import get_settings


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


class Provider:
    def __init__(self, http, app, monkeypatch):
        self.http, self.app, self.monkeypatch = http, app, monkeypatch
        self.public_url = get_settings().public_url
        registration = {"redirect_uris": [f"{self.public_url}/api/v1/auth/sso/callback"]}
        client = http.post("/oauth2/clients", json=registration).json()
        self.secret = client["client_secret"]
        self.configure(
            issuer=str(http.base_url).rstrip("/"),
            client_id=client["client_id"],
            client_secret=self.secret,
            admin_groups="ops",
            member_groups="perf, storage",
            viewer_groups="staff",
        )

    def configure(self, **settings):
        for name, value in settings.items():
            self.monkeypatch.setenv(f"PMEMDASH_OIDC_{name.upper()}", value)
        get_sso_settings.cache_clear()

    def browser(self):
        return TestClient(self.app, base_url=f"{self.public_url}/api/v1", follow_redirects=False)

    def start(self, browser, **query):
        return browser.get("/auth/sso/start", params=query).headers["location"]

    def consent(self, url, sub, **claims):
        """The address that the provider sends the browser back to."""
        self.http.put(f"/users/{sub}", json={"preferred_username": sub} | claims).raise_for_status()
        answer = self.http.post(url, data={"sub": sub})
        assert answer.is_redirect, answer.text
        return answer.headers["location"]

    def sign_in(self, sub, next="/", **claims):
        """The browser, and the page that it ends on."""
        browser = self.browser()
        back = self.consent(self.start(browser, next=next), sub, **claims)
        return browser, browser.get(back).headers["location"]


@contextmanager
def _old_authlib_names():
    """oidc-provider-mock 0.3.4 uses names that Authlib's provider side has dropped. The client side is untouched."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("redirect_uri", "scope", "data"):
            if not hasattr(FlaskOAuth2Request, name):
                patch.setattr(FlaskOAuth2Request, name, property(attrgetter(f"payload.{name}")), raising=False)
        for name, method in {
            "get_client_claims": lambda self, client: {"iss": self.get_jwt_config(None)["iss"]},
            "resolve_client_private_key": lambda self, client: self.get_jwt_config(None)["key"],
        }.items():
            if name not in vars(OpenIDCode):
                patch.setattr(OpenIDCode, name, method, raising=False)
        yield


@contextmanager
def provider_server():
    with (
        _old_authlib_names(),
        oidc_provider_mock.run_server_in_thread(require_client_registration=True, require_nonce=True) as server,
        httpx2.Client(base_url=f"http://localhost:{server.server_port}", trust_env=False) as http,
    ):
        try:
            yield http
        finally:
            get_sso_settings.cache_clear()

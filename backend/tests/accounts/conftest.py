import pytest
from fastapi.testclient import TestClient

from pmemdash.accounts import service
from pmemdash.accounts.access import COOKIE, CSRF_HEADER
from pmemdash.core.database import transaction
from testing.factories import make_user


@pytest.fixture
def visitor(database, app):
    """Makes a client that nobody has signed in to."""

    def new(address="192.0.2.1", token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return TestClient(app, base_url="http://testserver/api/v1", client=(address, 50000), headers=headers)

    return new


@pytest.fixture
def signed_in(visitor):
    """Makes an account, and a browser that is signed in to it."""

    def new(role, username=None):
        with transaction() as db:
            cookie, sign_in = service.start_sign_in(db, make_user(db, username or f"the-{role}", role))
        browser = visitor()
        browser.cookies[COOKIE], browser.headers[CSRF_HEADER] = cookie, sign_in.csrf_token
        return browser

    return new

import pytest
from sqlalchemy import select

from pmemdash import bootstrap
from pmemdash.accounts.models import ApiToken, User
from testing.waiting import ok

ADMIN = {"username": "Admin", "password": "a long enough password"}


def setup_token():
    return bootstrap.first_admin_link().partition("#token=")[2]


@pytest.fixture
def browser(anonymous):
    state = ok(anonymous.post("/auth/setup", json=ADMIN | {"token": setup_token()}), 201)
    anonymous.csrf = {"X-CSRF-Token": state["csrf_token"]}
    return anonymous


def test_the_link_creates_one_admin_once(anonymous, db):
    bootstrap.issue_local_token()
    replaced, token = setup_token(), setup_token()
    assert ok(anonymous.get("/auth/sign-in")) == {"user": None, "csrf_token": None, "needs_setup": True}

    assert anonymous.post("/auth/setup", json=ADMIN | {"token": replaced}).json()["code"] == "bad_setup_link"
    assert anonymous.post("/auth/setup", json=ADMIN | {"token": token, "password": "short"}).status_code == 422
    ok(anonymous.post("/auth/setup", json=ADMIN | {"token": token}), 201)

    assert anonymous.post("/auth/setup", json=ADMIN | {"token": token, "username": "b"}).status_code == 403
    assert bootstrap.first_admin_link() is None
    assert db.scalar(select(User.password_hash).where(User.username == "admin")).startswith("$argon2id$")


def test_signing_in_sets_an_http_only_cookie_and_signing_out_ends_it(browser):
    response = browser.post("/auth/sign-in", json=ADMIN)
    assert "httponly" in response.headers["set-cookie"].lower()
    assert "samesite=lax" in response.headers["set-cookie"].lower()
    cookie = response.headers["set-cookie"].partition(";")[0]
    ok(browser.get("/runs"))

    ok(browser.post("/auth/sign-out", headers={"X-CSRF-Token": response.json()["csrf_token"]}), 204)

    assert browser.get("/runs", headers={"Cookie": cookie}).status_code == 401


@pytest.mark.parametrize("change", [{"password": "another long password"}, {"username": "nobody"}])
def test_a_wrong_name_and_a_wrong_password_look_alike(browser, change):
    response = browser.post("/auth/sign-in", json=ADMIN | change)

    assert (response.status_code, response.json()["code"]) == (401, "wrong_password")


def test_a_cookie_alone_changes_nothing(browser):
    for headers in ({}, {"X-CSRF-Token": "guess"}):
        assert browser.post("/tokens", json={"name": "t"}, headers=headers).json()["code"] == "bad_csrf_token"
    assert ok(browser.get("/tokens"))["items"] == []


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(browser, db):
    created = ok(browser.post("/tokens", json={"name": "ci"}, headers=browser.csrf), 201)
    bearer = {"Authorization": f"Bearer {created['token']}"}

    listed = browser.get("/tokens", headers=bearer)
    assert listed.json()["items"][0]["last_used_at"]
    assert created["token"] not in listed.text + str(vars(db.scalars(select(ApiToken)).one()))

    ok(browser.delete(f"/tokens/{created['id']}", headers=bearer), 204)
    assert browser.get("/tokens", headers=bearer).json()["code"] == "bad_token"

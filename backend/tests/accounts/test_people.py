from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import func, select, text, update

from pmemdash import bootstrap
from pmemdash.accounts import people
from pmemdash.accounts.models import Invitation, ResetLink, User
from pmemdash.core.database import transaction
from pmemdash.core.errors import Conflict
from testing.texts import HOSTILE
from testing.waiting import eventually, ok

PASSWORD, OTHER = "a password for tests", "another one for tests"


def token_of(issued):
    return issued["link"].partition("#token=")[2]


def invite(admin, **fields):
    return ok(admin.post("/invitations", json=fields), 201)


def entered(browser, answer, status=200):
    browser.headers["X-CSRF-Token"] = ok(answer, status)["csrf_token"]
    return browser


def join(browser, invitation, username="tester"):
    return browser.post("/auth/join", json={"token": token_of(invitation), "username": username, "password": PASSWORD})


def sign_in(browser, password=PASSWORD):
    return browser.post("/auth/sign-in", json={"username": "tester", "password": password})


def reset(browser, link):
    return browser.post("/auth/reset-password", json={"token": token_of(link), "password": OTHER})


@pytest.fixture
def tester(client, visitor):
    browser = visitor()
    return entered(browser, join(browser, invite(client, role="admin")), 201)


def test_an_invitation_gives_its_role_once(client, visitor):
    invitation = invite(client, role="viewer", note=HOSTILE)
    listed = client.get("/invitations")
    assert ok(listed)["items"][0]["note"] == HOSTILE
    assert token_of(invitation) not in listed.text
    assert ok(visitor().post("/auth/inspect-link", json={"token": token_of(invitation)}))["role"] == "viewer"
    assert ok(join(visitor(), invitation, "Admin"), 409)["code"] == "name_taken"
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda name: join(visitor(), invitation, name), ["one", "two"]))
    assert sorted(answer.status_code for answer in answers) == [201, 403]
    assert [each["role"] for each in ok(client.get("/users"))["items"]] == ["admin", "viewer"]


def test_revoked_expired_and_replaced_links_are_dead(client, visitor, tester):
    revoked = invite(client)
    assert client.delete(f"/invitations/{revoked['id']}").status_code == 204
    assert ok(join(visitor(), revoked, "late"), 403)["code"] == "bad_link"
    replaced, link = (ok(client.post("/users/tester/reset-link"), 201) for _ in range(2))
    assert reset(visitor(), replaced).status_code == 403
    invitation = invite(client)
    assert reset(visitor(), invitation).status_code == join(visitor(), link, "late").status_code == 403
    with transaction() as db:
        for table in (Invitation, ResetLink):
            db.execute(update(table).values(expires_at=func.now() - timedelta(seconds=1)))
    assert reset(visitor(), link).status_code == join(visitor(), invitation, "late").status_code == 403


def test_a_new_password_ends_the_other_sign_ins(visitor, tester):
    elsewhere = visitor()
    ok(sign_in(elsewhere))
    change = {"current_password": OTHER, "new_password": OTHER}
    assert "current_password" in ok(tester.post("/auth/password", json=change), 422)["fields"]
    assert tester.post("/auth/password", json=change | {"current_password": PASSWORD}).status_code == 204
    assert [each.get("/runs").status_code for each in (tester, elsewhere)] == [200, 401]
    assert [sign_in(visitor(), each).status_code for each in (PASSWORD, OTHER)] == [401, 200]


def test_a_reset_link_works_once_and_ends_sign_ins(client, visitor, tester):
    link, browser = ok(client.post("/users/tester/reset-link"), 201), visitor()
    ok(reset(browser, link))
    assert [each.get("/runs").status_code for each in (browser, tester)] == [200, 401]
    assert reset(visitor(), link).status_code == 403
    ok(sign_in(visitor(), OTHER))


def test_deactivation_ends_everything_for_good(client, visitor, tester):
    script = visitor(token=ok(tester.post("/tokens", json={"name": "CI"}), 201)["token"])
    invitation = invite(tester, role="admin")
    links = [ok(tester.post("/users/admin/reset-link"), 201), ok(client.post("/users/tester/reset-link"), 201)]
    ok(script.get("/runs"))
    for active in (False, True):
        assert ok(client.patch("/users/tester", json={"active": active}))["active"] is active
        assert [each.get("/runs").status_code for each in (tester, script)] == [401, 401]
        assert [reset(visitor(), link).status_code for link in links] == [403, 403]
        assert join(visitor(), invitation, "again").status_code == 403
        assert sign_in(visitor()).status_code == (200 if active else 401)


def test_a_demotion_holds_at_once(client, visitor, tester):
    script, invitation = visitor(token=ok(tester.post("/tokens", json={"name": "CI"}), 201)["token"]), invite(tester)
    ok(client.patch("/users/tester", json={"role": "viewer"}))
    assert [each.post("/studies", json={"name": "s"}).status_code for each in (tester, script)] == [403, 403]
    assert join(visitor(), invitation, "again").status_code == 403


@pytest.mark.parametrize("change", [{"role": "member"}, {"active": False}])
def test_the_last_admin_stays(client, change):
    bootstrap.issue_local_token()  # its account cannot sign in, so it does not count
    assert ok(client.patch("/users/admin", json=change), 409)["code"] == "last_admin"
    assert client.patch("/users/command line", json=change).status_code == 404


def test_two_admins_cannot_remove_each_other_at_once(client, signed_in):
    signed_in("admin", "second")

    def someone_waits():
        with transaction() as db:
            return db.scalar(text("SELECT count(*) FROM pg_locks WHERE NOT granted"))

    with ThreadPoolExecutor() as pool:
        with transaction() as db:
            people.change(db, people.get_user(db, "admin"), role="member")
            racing = pool.submit(client.patch, "/users/second", json={"active": False})
            eventually(lambda: racing.done() or someone_waits())
        assert ok(racing.result(), 409)["code"] == "last_admin"
    with transaction() as db:
        assert db.scalars(select(User.username).where(User.role == "admin", User.active)).all() == ["second"]


def test_whoever_has_the_database_can_let_an_admin_back_in(client, visitor, tester):
    ok(client.patch("/users/tester", json={"active": False}))
    with pytest.raises(Conflict, match="--reactivate"):
        bootstrap.reset_link("tester", reactivate=False)
    link = bootstrap.reset_link("Tester", reactivate=True).model_dump()
    assert ok(reset(visitor(), link))["user"]["role"] == "admin"

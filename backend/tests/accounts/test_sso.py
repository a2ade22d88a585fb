import httpx2
import pytest
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from sqlalchemy import select, update

from pmemdash.accounts import sso_router
from pmemdash.accounts.models import User
from pmemdash.accounts.sso_settings import SsoSettings
from testing.sshd import free_port
from testing.sso import Provider, provider_server, query_of
from testing.waiting import ok


@pytest.fixture(scope="module")
def running():
    with provider_server() as http:
        yield http


@pytest.fixture
def provider(running, database, app, monkeypatch):
    return Provider(running, app, monkeypatch)


def who(browser):
    user = ok(browser.get("/auth/sign-in"))["user"]
    return user and (user["username"], user["role"])


def refusal(browser, page):
    assert who(browser) is None
    assert page.startswith("/sign-in?")
    return query_of(page)["sso_error"]


def test_groups_set_the_role_at_each_sign_in(provider, client, db):
    browser, page = provider.sign_in("Ana", next="/runs?q=a", groups=["staff", "ops", "other"])
    assert (who(browser), page) == (("ana", "admin"), "/runs?q=a")
    assert who(provider.sign_in("Ana", groups="storage", preferred_username="renamed")[0]) == ("ana", "member")
    assert who(browser) == ("ana", "member")
    assert refusal(*provider.sign_in("Ana", groups=["Ops"])) == "no_group"

    assert db.scalars(select(User.password_hash).where(User.username == "ana")).one() is None
    demoted, _ = ok(client.get("/audit", params={"person": "ana"}))["items"]
    assert demoted["summary"] == "signed in by single sign-on"
    assert demoted["changes"][0]["fields"] == [{"name": "role", "old": "admin", "new": "member", "secret": False}]


def test_a_nested_claim_and_a_secret_file(provider, tmp_path):
    (tmp_path / "secret").write_text(provider.secret + "\n")
    provider.configure(groups_claim="realm.roles", client_secret="", client_secret_file=str(tmp_path / "secret"))
    assert who(provider.sign_in("bo", realm={"roles": ["staff"]})[0]) == ("bo", "viewer")


def test_a_name_takes_over_no_account_and_the_deactivated_stay_out(provider, client, db):
    assert refusal(*provider.sign_in("admin", groups=["ops"])) == "name_taken"
    provider.sign_in("cy", groups=["perf"])
    assert refusal(*provider.sign_in("other", groups=["ops"], preferred_username="cy")) == "name_taken"
    db.execute(update(User).where(User.username == "cy").values(active=False))
    db.commit()
    assert refusal(*provider.sign_in("cy", groups=["ops"])) == "deactivated"


@pytest.mark.parametrize("wanted", ["//localhost/x", "http://localhost/x", "/\\localhost", "/\t/localhost"])
def test_only_a_local_page_may_follow(provider, wanted):
    assert provider.sign_in("ana", next=wanted, groups=["ops"])[1] == "/"


def test_an_answer_counts_once_in_time_and_in_the_browser_that_asked(provider, monkeypatch):
    asker, other = provider.browser(), provider.browser()
    back = provider.consent(provider.start(asker), "ana", groups=["ops"])
    assert refusal(other, other.get(back).headers["location"]) == "expired"
    provider.start(other)
    assert refusal(other, other.get(back).headers["location"]) == "expired"
    assert [asker.get(back).headers["location"] for _ in range(2)] == ["/", "/sign-in?sso_error=expired"]
    monkeypatch.setattr(sso_router.time, "time", lambda now=sso_router.time.time: now() + shift[0])
    shift = [0]
    back = provider.consent(provider.start(other), "ana", groups=["ops"])
    cookie, shift[0] = other.cookies[sso_router.COOKIE], sso_router.PATIENCE_S + 1
    late = other.get(back, headers={"Cookie": f"{sso_router.COOKIE}={cookie}"})
    assert refusal(other, late.headers["location"]) == "expired"


def test_a_token_with_another_nonce_is_refused(provider):
    browser = provider.browser()
    url = provider.start(browser)
    back = provider.consent(url.replace(query_of(url)["nonce"], "another"), "ana", groups=["ops"])
    assert refusal(browser, browser.get(back).headers["location"]) == "bad_answer"


def test_the_code_is_exchanged_with_its_verifier(provider, monkeypatch):
    """This provider does not check PKCE itself."""
    bodies, send = [], httpx2.HTTPTransport.handle_request
    browser = provider.browser()
    url = provider.start(browser)
    back = provider.consent(url, "ana", groups=["ops"])
    monkeypatch.setattr(
        httpx2.HTTPTransport,
        "handle_request",
        lambda self, request: bodies.append(request.read()) or send(self, request),
    )
    browser.get(back)
    [form] = [query_of(f"?{body.decode()}") for body in bodies if body]
    assert create_s256_code_challenge(form["code_verifier"]) == query_of(url)["code_challenge"]


def test_trouble_with_the_provider_lands_on_the_sign_in_page(provider):
    browser = provider.browser()
    denied = provider.http.post(provider.start(browser), data={"action": "deny"}).headers["location"]
    assert refusal(browser, browser.get(denied).headers["location"]) == "denied"
    provider.configure(client_secret="wrong")
    assert refusal(*provider.sign_in("ana", groups=["ops"])) == "bad_answer"
    provider.configure(issuer=f"http://127.0.0.1:{free_port()}")
    with browser:  # the service starts all the same
        assert refusal(browser, provider.start(browser)) == "unreachable"
    provider.configure(issuer="", client_id="")
    assert ok(browser.get("/auth/sso"))["start_url"] is None
    assert refusal(browser, provider.start(browser)) == "off"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"issuer": "http://id.example.com"}, "https://"),
        ({"client_id": ""}, "CLIENT_ID"),
        ({"admin_groups": " , "}, "nobody could sign in"),
    ],
)
def test_incomplete_settings_name_the_cause(settings, words):
    given = {"issuer": "https://id.example.com", "client_id": "a", "client_secret": "hunter2", "admin_groups": "ops"}
    with pytest.raises(ValueError, match=words) as refused:
        SsoSettings(**given | settings)
    assert "hunter2" not in str(refused.value)

"""Behind a TLS proxy."""

import pytest
from fastapi.testclient import TestClient
from pydantic import SecretStr, ValidationError

from pmemdash.accounts.passwords import hash_password
from pmemdash.accounts.rates import RateLimit
from pmemdash.core.settings import Settings, describe_wrong_settings
from testing.factories import make_user

PROXY, STRANGER = "127.0.0.1", "203.0.113.9"


def through(app, peer, address="198.51.100.1"):
    headers = {"X-Forwarded-Proto": "https", "X-Forwarded-For": address}
    return TestClient(app, "http://testserver/api/v1", headers=headers, client=(peer, 1), follow_redirects=False)


@pytest.mark.parametrize(("peer", "believed"), [(PROXY, True), (STRANGER, False)])
def test_only_a_trusted_proxy_tells_the_scheme(app, db, peer, believed):
    make_user(db, "tester").password_hash = hash_password(SecretStr("a password for tests"))
    db.commit()

    response = through(app, peer).post("/auth/sign-in", json={"username": "tester", "password": "a password for tests"})

    assert ("; Secure" in response.headers["set-cookie"]) is believed


@pytest.mark.parametrize(("peer", "second"), [(PROXY, 200), (STRANGER, 429)])
def test_only_a_trusted_proxy_tells_addresses_apart(app, database, limit_rate, peer, second):
    limit_rate(RateLimit(1))

    answers = [through(app, peer, f"198.51.100.{last}").get("/auth/sso").status_code for last in (1, 2)]

    assert answers == [200, second]


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("public_url", "https://example.org/pmemdash", "under a path"),
        ("public_url", "example.org", "Write it like https://"),
        ("trusted_proxies", "10.0.0.0/8, nginx", "'nginx' is not an IP address"),
    ],
)
def test_a_wrong_setting_is_named(name, value, cause):
    with pytest.raises(ValidationError) as raised:
        Settings(database_url="unused", redis_url="unused", **{name: value})

    assert f"PMEMDASH_{name.upper()}: " in (message := describe_wrong_settings(raised.value))
    assert cause in message

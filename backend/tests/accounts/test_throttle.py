from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import SecretStr
from sqlalchemy import update

from pmemdash.accounts import throttle
from pmemdash.accounts.models import PasswordAttempt
from pmemdash.accounts.passwords import hash_password
from pmemdash.core.database import transaction
from testing.factories import make_user

PASSWORD = "a password for tests"


@pytest.fixture(autouse=True)
def tester(database):
    with transaction() as db:
        make_user(db, "tester").password_hash = hash_password(SecretStr(PASSWORD))


def attempt(browser, username="tester", password=PASSWORD):
    return browser.post("/auth/sign-in", json={"username": username, "password": password})


@pytest.mark.parametrize("username", ["tester", "unknown"])
def test_five_guesses_are_checked_even_if_more_come_at_once(visitor, username):
    with ThreadPoolExecutor(7) as pool:
        answers = list(pool.map(lambda _: attempt(visitor(), username, "a guess"), range(7)))
    assert sorted(answer.status_code for answer in answers) == [401] * 5 + [429] * 2
    refused = attempt(visitor(), username)
    assert (refused.status_code, refused.json()["code"]) == (429, "too_many_attempts")
    assert 0 < int(refused.headers["Retry-After"]) <= 300
    assert attempt(visitor("192.0.2.2")).status_code == 200
    with transaction() as db:
        db.execute(update(PasswordAttempt).values(created_at=PasswordAttempt.created_at - throttle.WINDOW))
    assert attempt(visitor()).status_code == 200


def test_guesses_from_everywhere_do_not_lock_out_a_known_browser(visitor):
    own = visitor("192.0.2.0")
    assert attempt(own).status_code == 200
    for n in range(throttle.PER_NAME):
        throttle.count_attempt("tester", f"192.0.2.{n % 4}")
    assert attempt(visitor("198.51.100.1")).status_code == 429
    assert attempt(own).status_code == 200


def test_one_address_cannot_try_every_name(visitor):
    for n in range(throttle.PER_ADDRESS):
        throttle.count_attempt(f"name-{n}", throttle.source_of(f"name-{n}", f"2001:db8::{n}", None))
    assert attempt(visitor("2001:db8::ffff")).status_code == 429
    assert attempt(visitor("2001:db8:0:1::1")).status_code == 200


@pytest.mark.parametrize("mark", [lambda: throttle.browser_mark("other"), lambda: "forged é"])
def test_only_a_mark_for_the_same_name_counts(mark):
    assert throttle.source_of("tester", "192.0.2.1", mark()) == "192.0.2.1"

"""The limits in docs/operations.md."""

import time

import anyio
import pytest

from backend.tests.planning.bench import plan_text
from backend.tests.planning.test_reading import BOMB
from pmemdash.accounts.rates import RateLimit
from pmemdash.core.errors import TooManyRequests
from testing.factories import make_token, make_user
from testing.waiting import ok


@pytest.mark.parametrize(
    ("path", "kind", "limit"),
    [
        ("/runs", "application/json", 2**20),
        ("/uploads/plan", "application/json", 32 * 2**20),
        *((path, "multipart/form-data; boundary=b", 5 * 2**30) for path in ("/uploads", "/attachments", "/bundles")),
    ],
)
def test_a_body_that_is_said_to_be_too_large_is_never_read(client, app, path, kind, limit):
    def ask(length):
        events = []

        async def receive():
            events.append("read")
            return {"type": "http.request", "body": b""}

        async def send(message):
            events.append(message.get("status"))

        headers = {"authorization": client.headers["authorization"], "content-type": kind, "content-length": length}
        raw = [(name.encode(), str(value).encode()) for name, value in headers.items()]
        scope = {"type": "http", "method": "POST", "path": f"/api/v1{path}", "query_string": b"", "headers": raw}
        anyio.run(app, scope, receive, send)
        return events[0]

    assert (ask(limit), ask(limit + 1)) == ("read", 413)


def test_a_body_of_unknown_length_is_cut_off(client):
    response = client.post("/runs", content=iter([b" " * 2**20, b"{}"]), headers={"Content-Type": "application/json"})

    assert (response.status_code, "1 MiB" in response.json()["detail"]) == (413, True)


def test_a_page_has_at_most_500_items(client):
    ok(client.get("/runs?limit=500"))

    assert "500" in ok(client.get("/runs?limit=501"), 422)["fields"]["limit"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#" * (128 * 1024 + 1), "128 KiB"),
        (BOMB, "50,000 values"),
        (plan_text(f"matrix: {{iodepth: {[*range(1, 102)]}, numjobs: {[*range(1, 101)]}}}"), "the limit is 10,000"),
        (
            plan_text(f"matrix: {{a: &a {[*range(10)]}, {', '.join(f'k{n}: *a' for n in range(20))}}}"),
            "over a billion runs",
        ),
    ],
    ids=["bytes", "aliases", "runs", "matrix"],
)
def test_a_plan_that_is_too_large_is_refused_quickly(client, text, cause):
    began = time.process_time()

    [problem] = ok(client.post("/plans/validate", json={"text": text}))["problems"]

    assert cause in problem["message"]
    assert time.process_time() - began < 3


def test_each_token_and_each_address_has_a_rate_of_its_own(client, anonymous, db, limit_rate):
    other = {"Authorization": f"Bearer {make_token(db, make_user(db, 'other'))}"}
    db.commit()
    limit_rate(RateLimit(2, clock=lambda: 0))

    assert [anonymous.get(path).status_code for path in ("/runs", "/auth/sso", "/auth/sign-in")] == [401, 200, 429]
    assert [client.get("/runs").status_code for _ in range(2)] == [200, 200]
    refused = client.get("/runs")

    assert (ok(refused, 429)["code"], refused.headers["Retry-After"]) == ("rate_limited", "30")
    ok(client.get("/runs", headers=other))
    ok(anonymous.get("http://testserver/healthz"))


def test_whoever_waits_as_told_is_let_in():
    now = 0
    limit = RateLimit(7, clock=lambda: now)
    for _ in range(7):
        limit.count("token", 1)
    for _ in range(20):
        with pytest.raises(TooManyRequests) as raised:
            limit.count("token", 1)
        wait_s = int(raised.value.headers["Retry-After"])
        assert 0 < wait_s <= 9
        now += wait_s
        limit.count("token", 1)


def test_a_rate_of_zero_is_no_limit(client, limit_rate):
    limit_rate(RateLimit(0))

    ok(client.get("/runs"))

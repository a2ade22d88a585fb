"""Walks every route of the OpenAPI document against the table in permissions.py."""

import re
import runpy
import uuid
from pathlib import Path

import pytest

from pmemdash.core.database import transaction
from testing.factories import make_token, make_user

API = "/api/v1"
_LISTS = runpy.run_path(str(Path(__file__).with_name("permissions.py")))
PUBLISHED_AS = {
    "ANYONE": ("anyone", None),
    "READING": ("viewer", "read"),
    "PERSONAL": ("viewer", "write"),
    "MEMBERS": ("member", "write"),
    "ADMINS": ("admin", "admin"),
}
LINES = [(line, name) for name in PUBLISHED_AS for line in _LISTS[name].strip().splitlines()]
TABLE = dict(LINES)
MAY = {
    "nobody": {"ANYONE"},
    "viewer": {"ANYONE", "READING", "PERSONAL"},
    "member": {"ANYONE", "READING", "PERSONAL", "MEMBERS"},
    "admin": {"ANYONE", "READING", "PERSONAL", "MEMBERS", "ADMINS"},
    "admin with a read token": {"ANYONE", "READING"},
    "admin with a write token": {"ANYONE", "READING", "PERSONAL", "MEMBERS"},
    "viewer with an admin token": {"ANYONE", "READING", "PERSONAL"},
}


def operations(app):
    return {
        f"{method.upper()} {path.removeprefix(API)}": (method, path, operation)
        for path, item in app.openapi()["paths"].items()
        for method, operation in item.items()
    }


def test_the_table_lists_each_route_once(app):
    assert sorted(line for line, _ in LINES) == sorted(operations(app))


def test_each_operation_publishes_what_it_needs(app):
    published = {line: (each["x-role"], each.get("x-token-scope")) for line, (_, _, each) in operations(app).items()}
    assert published == {line: PUBLISHED_AS[name] for line, name in TABLE.items()}


@pytest.mark.parametrize("who", MAY)
def test_every_route_admits_and_refuses_as_the_table_says(app, visitor, signed_in, who):
    """Paths name nothing that exists and bodies are empty, so a refusal has to come before a 404 or a 422."""
    if token := re.fullmatch(r"(\w+) with an? (\w+) token", who):
        with transaction() as db:
            secret = make_token(db, make_user(db, role=token[1]), scope=token[2])
        caller = visitor(token=secret)
    else:
        caller = visitor() if who == "nobody" else signed_in(who)

    wrong = {}
    for line, (method, path, _) in sorted(operations(app).items(), key=lambda each: each[0] == "POST /auth/sign-out"):
        url = "http://testserver" + re.sub(r"\{\w+\}", str(uuid.uuid4()), path)
        answer = caller.request(method, url, json=None if method == "get" else {}, follow_redirects=False)
        if line not in TABLE:
            right = False
        elif TABLE[line] in MAY[who]:
            right = answer.status_code not in (401, 403, 405, 500)  # /readyz gives 503, since no worker runs
        else:
            refusal = (401, "unauthenticated") if who == "nobody" else (403, "forbidden")
            if who.startswith("admin with"):
                refusal = (403, "token_too_weak")
            right = answer.status_code == refusal[0] and answer.json()["code"] == refusal[1]
        if not right:
            wrong[line] = (TABLE.get(line, "not in the table"), answer.status_code)
    assert wrong == {}

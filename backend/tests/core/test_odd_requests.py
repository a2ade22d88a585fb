"""Odd values get a refusal that names the field. `make fuzz-api` is the long search for more."""

import base64
import json
import os
import re
import subprocess
import sys

import pytest

SHORT = "--seed 1 --nasty 1 --examples 1 --invalid 0 --reads 1"
# The instance has no record in the state that these need.
NEVER_SUCCEED = {
    "check_vsphere_server",
    "confirm_certificate",
    "create_first_admin",
    "end_maintenance",
    "get_readiness",
    "restore_vm",
    "retry_execution",
}


def refused_fields(response):
    assert (response.status_code, response.json()["code"]) == (422, "invalid"), response.text
    return list(response.json()["fields"])


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("/studies", {"name": "a", "notes": "a\0b"}, "notes"),
        ("/studies", {"name": "a", "notes": "a\ud800b"}, "notes"),
        ("/auth/sign-in", {"username": "a\0", "password": "a long password"}, "username"),
        ("/runs/preview", {"params": {"runtime": float("nan")}}, "params.runtime"),
        ("/runs/preview", {"params": {"runtime": 10**400}}, "params.runtime"),
        ("/runs/preview", {"params": {"a\0": 1}}, "params.a\\x00"),
        ("/runs/delete", {"runs": [1, 2**63]}, "runs.1"),
        ("/commands", {"definition": {"run": json.loads("[" * 40 + "]" * 40)}}, "definition.run"),
    ],
)
def test_a_value_of_a_body_is_refused_by_name(client, path, body, field):
    response = client.post(path, content=json.dumps(body), headers={"Content-Type": "application/json"})

    assert refused_fields(response) == [field]


def test_so_is_one_of_a_path_a_query_or_a_form(client):
    def upload(**fields):
        return client.post("/uploads", data={"study": "s"} | fields, files={"file": ("a.txt", b"a")})

    assert refused_fields(client.get("/studies/a%00")) == ["study"]
    assert refused_fields(client.get("/runs?person=a&person=%00")) == ["person"]
    assert refused_fields(upload(pattern="a\0")) == ["pattern"]
    runs = [{"study": "s", "files": [{"name": "a\0", "sha256": "0" * 64}]}]
    assert refused_fields(upload(runs=json.dumps(runs))) == ["runs.0.files.0.name"]


@pytest.mark.parametrize("escape", [r"\0", r"\ud800"])
def test_so_is_one_that_an_escape_in_a_plan_spells(client, escape):
    text = f'version: 1\ntitle: A\ndescription: "a{escape}"\n'

    [problem] = client.post("/plans/validate", json={"text": text}).json()["problems"]

    assert (problem["line"], "U+" in problem["message"]) == (3, True)


def test_a_stranger_is_asked_to_sign_in_first(anonymous):
    assert anonymous.get("/studies/a%00").status_code == 401


@pytest.mark.parametrize(("path", "last"), [("/runs", 2**63), ("/studies", "a\0"), ("/studies", "\ud800")])
def test_a_forged_cursor_is_refused(client, path, last):
    cursor = base64.urlsafe_b64encode(json.dumps(last).encode()).decode()

    assert client.get(path, params={"cursor": cursor}).json()["code"] == "bad_cursor"


@pytest.mark.slow
def test_no_operation_fails_on_odd_requests(app, pytestconfig):
    done = subprocess.run(
        [sys.executable, "-m", "testing.api_fuzz", *SHORT.split()],
        cwd=pytestconfig.rootpath,
        env=os.environ | {"PYTHONHASHSEED": "0"},
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert f"\n{sum(map(len, app.openapi()['paths'].values()))} operations," in done.stdout
    refused = set(re.findall(r"^Never succeeds: (\w+)", done.stdout, re.MULTILINE))
    assert refused == NEVER_SUCCEED, "give the operation a good request in testing/api_fuzz/good.py"

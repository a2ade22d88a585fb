"""Runs one of the Playwright specs in frontend/e2e/lab against a running `pmemdash up`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import httpx2

from pmemdash.embedded.instance import find_instance
from testing.waiting import ok

_PROJECT = Path(__file__).parents[1]
_ADMIN = {"username": "admin", "password": "a password for tests"}


def sign_in(data_dir, folder):
    """Leaves the cookies where the specs look for them. The first call also makes the admin."""
    with httpx2.Client(base_url=f"{find_instance(data_dir).url}/api/v1", trust_env=False) as browser:
        if browser.post("/auth/sign-in", json=_ADMIN).status_code != 200:
            program = Path(sys.executable).with_name("pmemdash")
            said = subprocess.check_output([program, "admin", "setup-link"], env=_env(data_dir), text=True)
            token = said.partition("#token=")[2].split()[0]
            ok(browser.post("/auth/setup", json=_ADMIN | {"token": token}), 201)
        cookies = [
            {"name": one.name, "value": one.value, "domain": one.domain, "path": one.path}
            for one in browser.cookies.jar
        ]
    (folder / "state.json").write_text(json.dumps({"cookies": cookies, "origins": []}))


def _env(data_dir):
    kept = ("PMEMDASH_SCREENSHOTS", "PMEMDASH_CHROMIUM")
    env = {key: value for key, value in os.environ.items() if key in kept or not key.startswith("PMEMDASH_")}
    return env | {"PMEMDASH_DATA_DIR": str(data_dir)}


def run_spec(name, data_dir, folder):
    sign_in(data_dir, folder)
    arguments = ["run", "e2e", "--", "--config", "playwright.lab.config.ts", "--output", folder / "results", name]
    done = subprocess.run(
        [sys.executable, _PROJECT / "scripts/npm.py", *arguments],
        cwd=_PROJECT / "frontend",
        env=_env(data_dir) | {"E2E_SETUP_LINK": find_instance(data_dir).url, "E2E_FOLDER": str(folder)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr

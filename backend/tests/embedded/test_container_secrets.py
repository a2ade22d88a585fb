"""The two scripts of the image, run outside a container."""

import os
import subprocess
import sys
from pathlib import Path

DOCKER = Path(__file__).parents[3] / "docker"


def run(script, secrets, *argv, **given):
    env = {"PATH": f"{Path(sys.executable).parent}:{os.defpath}", "PMEMDASH_SECRETS_DIR": str(secrets)} | given
    return subprocess.run([DOCKER / script, *argv], env=env, capture_output=True, text=True, check=True).stdout


def settings(secrets, **given):
    for volume in ("app", "postgres", "redis"):
        (secrets / volume).mkdir(parents=True, exist_ok=True)
    run("make-secrets.sh", secrets)
    found = dict(line.split("=", 1) for line in run("with-secrets.sh", secrets, "env", **given).splitlines())
    key = Path(found["PMEMDASH_SECRET_KEY_FILE"]).read_text()
    return found["PMEMDASH_DATABASE_URL"], found["PMEMDASH_REDIS_URL"], key


def test_secrets_are_made_once_and_differ_between_installations(tmp_path):
    first = settings(tmp_path / "one")

    assert settings(tmp_path / "one") == first
    assert not set(settings(tmp_path / "two")) & set(first)
    password = (tmp_path / "one/redis/redis.conf").read_text().removeprefix("requirepass ")
    assert first[1] == f"redis://:{password}@redis:6379/0"
    assert len(password) == len(first[2]) == 64


def test_a_given_setting_wins(tmp_path):
    assert settings(tmp_path, PMEMDASH_DATABASE_URL="postgresql:///mine")[0] == "postgresql:///mine"

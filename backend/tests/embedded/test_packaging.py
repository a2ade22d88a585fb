"""The ways to install without a checkout, end to end, so that the front end is built only once.

The sdist's files go into a repository, pip builds a wheel from its git URL as `pip install git+...` does, and that
wheel is installed.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1500)]

ROOT = Path(__file__).parents[3]
UV = Path(sys.executable).with_name("uv")
RUN = "run fio --target local --study s --param rw=randread --param size=16m --param runtime=2 --repeat 3 --wait --json"


def call(*argv, cwd=None):
    done = subprocess.run(argv, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_of_the_working_tree(copy):
    """Its files, and none of its build products."""
    for name in call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    return copy


def repository_of(sdist, folder):
    folder.mkdir()
    call("tar", "--extract", "--strip-components=1", "--no-same-owner", "--file", sdist, cwd=folder)
    (folder / "PKG-INFO").unlink()  # the build would take its metadata from here, and a clone has none
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*identity, "commit", "--no-verify", "--message", "Copy"]):
        call("git", *command, cwd=folder)
    return folder


@pytest.fixture
def venv(tmp_path):
    folder = tmp_path / "venv"
    call(UV, "venv", "--seed", "--python", sys.executable, folder, cwd=tmp_path)
    yield folder
    shutil.rmtree(folder)  # pytest keeps its last temporary folders, and this one is large


def test_a_wheel_that_pip_builds_from_git_serves_the_front_end_and_runs_fio(venv, start_up, tmp_path):
    python, build = venv / "bin/python", tmp_path / "build"
    source = copy_of_the_working_tree(build / "source")
    call(UV, "build", "--sdist", "--python", python, cwd=source)
    (sdist,) = source.glob("dist/*.tar.gz")
    call(python, "-m", "pip", "wheel", "--no-deps", f"git+{repository_of(sdist, build / 'git').as_uri()}", cwd=build)
    (wheel,) = build.glob("*.whl")
    call(UV, "pip", "install", "--python", python, wheel, cwd=build)
    shutil.rmtree(build)

    up = start_up(program=venv / "bin/pmemdash").ready()

    script = up.get(re.search(r'<script[^>]* src="([^"]+)"', up.get("/").text)[1])
    assert (script.status_code, "javascript" in script.headers["content-type"]) == (200, True)
    assert [run["status"] for run in up.cli(RUN)["runs"]] == ["succeeded"] * 3
    assert up.stop() == 0
    assert up.processes() == []

"""The two ways to install without a checkout. Each builds the front end, so they take a while."""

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


@pytest.fixture
def source(tmp_path):
    """A repository with the working tree's files and none of its build products."""
    copy = tmp_path / "source"
    for name in call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*identity, "commit", "--no-verify", "--message", "Copy"]):
        call("git", *command, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    """Shared, since installing the dependencies takes longer than all the rest."""
    folder = tmp_path_factory.mktemp("venv")
    call(UV, "venv", "--python", sys.executable, folder, cwd=folder)
    yield folder
    shutil.rmtree(folder)  # pytest keeps its last temporary folders, and this one is large


def install_wheel(source, python):
    call(UV, "build", "--python", python, cwd=source)  # by way of the sdist, which must therefore be whole
    (wheel,) = source.glob("dist/*.whl")
    call(UV, "pip", "install", "--python", python, wheel)


def install_from_git(source, python):
    call(UV, "pip", "install", "--python", python, "pip")
    call(python, "-m", "pip", "install", "--no-compile", f"git+{source.as_uri()}")


@pytest.mark.parametrize("install", [install_wheel, install_from_git])
def test_an_installed_copy_serves_the_front_end_and_runs_fio(install, source, start_up, venv):
    call(UV, "pip", "uninstall", "--python", venv / "bin/python", "pmemdash")
    assert not (venv / "bin/pmemdash").exists()
    install(source, venv / "bin/python")
    shutil.rmtree(source)

    up = start_up(program=venv / "bin/pmemdash").ready()

    script = up.get(re.search(r'<script[^>]* src="([^"]+)"', up.get("/").text)[1])
    assert (script.status_code, "javascript" in script.headers["content-type"]) == (200, True)
    assert [run["status"] for run in up.cli(RUN)["runs"]] == ["succeeded"] * 3
    assert up.stop() == 0
    assert up.processes() == []

"""Running the programs that a lab is made with."""

import fcntl
import os
import shlex
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from pmemdash.embedded.sockets import open_dir

PROJECT = Path(__file__).parents[2]
ENVIRONMENT = {"PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "LC_ALL": "C.UTF-8"}


class LabError(Exception):
    pass


def run(
    *argv: str | Path,
    stdin: str = "",
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    clean: bool = False,
) -> str:
    """With `clean`, it gets none of the caller's environment, which may hold secrets."""
    words = [str(word) for word in argv]
    variables = {**({} if clean else os.environ), **ENVIRONMENT, **(env or {})}
    try:
        done = subprocess.run(words, input=stdin, capture_output=True, text=True, cwd=cwd, env=variables)
    except FileNotFoundError as error:
        raise LabError(f"The lab needs {words[0]}, which is not installed. See docs/lab.md.") from error
    if done.returncode:
        said = (done.stderr or done.stdout).strip()[-2000:]
        raise LabError(f"`{shlex.join(words)[:300]}` failed with status {done.returncode}:\n{said}")
    return done.stdout


def wait_for(ready: Callable[[], bool], failure: str, log: Path, timeout_s: float = 60) -> None:
    deadline = time.monotonic() + timeout_s
    while not ready():
        if time.monotonic() > deadline:
            raise LabError(f"{failure}. Its log ends:\n{log.read_text()[-2000:]}")
        time.sleep(0.02)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with open_dir(folder) as fd:
        fcntl.flock(fd, fcntl.LOCK_EX)
        yield


def say(text: str) -> None:
    print(text, flush=True)  # noqa: T201

"""The few processes that a lab hangs from. Each is on record before it does anything."""

import json
import os
import signal
import subprocess
from collections.abc import Mapping
from pathlib import Path

from pmemdash.embedded.identity import ProcessId
from pmemdash.embedded.stopping import stop_trees
from workers.lab.shell import ENVIRONMENT


def start(folder: Path, name: str, *argv: str | Path, env: Mapping[str, str] | None = None) -> ProcessId:
    """It outlives the caller. Its output goes to NAME.log."""
    with (folder / f"{name}.log").open("w") as log:
        child = subprocess.Popen(
            ["sh", "-c", 'read -r _ && exec "$@" </dev/null', "sh", *argv],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            cwd="/",
            env={**ENVIRONMENT, **(env or {})},
            start_new_session=True,
        )
    process = ProcessId.of(child.pid)
    record(folder, name, process)
    assert child.stdin is not None
    with child.stdin as gate:
        gate.write(b"\n")
    return process


def record(folder: Path, name: str, process: ProcessId) -> None:
    draft = folder / f"{name}.new"
    draft.write_text(json.dumps(vars(process)))
    draft.replace(folder / f"{name}.process")


def recorded(folder: Path) -> dict[str, ProcessId]:
    return {path.stem: ProcessId(**json.loads(path.read_text())) for path in sorted(folder.glob("*.process"))}


def stop_all(folder: Path) -> None:
    others = [process for process in recorded(folder).values() if process.pid != os.getpid()]
    stop_trees([(process, signal.SIGKILL) for process in others], timeout_s=10)

"""A command's console, as the run's log shows it."""

import re
import time
from math import ceil

from pmemdash.core.database import Json
from pmemdash.runs.log import write_log
from pmemdash.workloads.base import Command
from pmemdash_workers.runs.context import RunContext
from pmemdash_workers.systems import Sighting

UNSEEN: Json = {"offsets": [0, 0], "entries": 0}
_LOG_ENTRIES = 1000  # for each command; its whole console is kept as a file
_ENTRY_CHARACTERS = 1000  # a longer entry counts as several
_ENTRY_LINES = 100
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def tidy(console: str) -> str:
    """As a terminal would leave it: a progress line that was written over shows only its last state."""
    lines = (next((part for part in reversed(line.split("\r")) if part.strip()), "") for line in console.split("\n"))
    return _ESCAPES.sub("", "\n".join(line.rstrip() for line in lines if line))


def _shortened(text: str) -> str:
    lines = text.split("\n")
    return text if len(lines) <= _ENTRY_LINES else "\n".join(["[...]", *lines[-_ENTRY_LINES:]])


def log_output(context: RunContext, command: Command, sighting: Sighting, progress: Json, prefix: str = "") -> Json:
    elapsed_s = time.time() - progress["started_at"]
    # A long command's entries are spread over its whole length.
    earned = _LOG_ENTRIES * min(elapsed_s / (command.expected_s or command.deadline_s), 1) + 10
    if sighting.state == "running" and progress["entries"] >= earned:
        return progress
    stdout, stderr = (_shortened(tidy(context.blank.text(text))) for text in (sighting.stdout, sighting.stderr))
    if stdout or stderr:
        with context.edit() as (db, locked):
            if stdout:
                write_log(db, locked, prefix + stdout, "output")
            if stderr:
                write_log(db, locked, prefix + stderr, "error")
    spent = ceil(len(stdout + stderr) / _ENTRY_CHARACTERS)
    return progress | {"offsets": list(sighting.offsets), "entries": progress["entries"] + spent}

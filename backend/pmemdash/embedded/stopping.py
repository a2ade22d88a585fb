"""Ending processes, always by an identity that cannot be another's."""

import os
import signal
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

import psutil

from pmemdash.embedded.identity import ProcessId

POLL_S = 0.02


def stop_trees(roots: Sequence[tuple[ProcessId, int]], timeout_s: float) -> None:
    """Send each root its signal. Kill it when time is up, and kill its descendants once it has gone."""
    family = [member for root, _ in roots for member in _family(root)]
    for root, stop_signal in roots:
        root.send(stop_signal)
        root.send(signal.SIGCONT)
    _wait_for_exit([root for root, _ in roots], timeout_s)
    family += [member for root, _ in roots for member in _family(root)]
    for member in family:
        member.send(signal.SIGKILL)
    _wait_for_exit(family, 5)


def find_marked(variable: str, value: str) -> list[ProcessId]:
    """The other processes that were started with this variable. That includes descendants that have detached."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            identity = ProcessId.of(process.pid)
            if process.pid != os.getpid() and process.environ().get(variable) == value:
                found.append(identity)
    return found


def kill_marked(variable: str, value: str) -> None:
    for _ in range(3):  # one may fork between the search and the signal
        if not (marked := find_marked(variable, value)):
            return
        stop_trees([(process, signal.SIGKILL) for process in marked], timeout_s=5)


def _family(root: ProcessId) -> list[ProcessId]:
    if not root.is_alive():
        return []
    members = [root]
    with suppress(psutil.Error):
        for descendant in psutil.Process(root.pid).children(recursive=True):
            with suppress(OSError):
                members.append(ProcessId.of(descendant.pid))
    return members


def _wait_for_exit(processes: Iterable[ProcessId], timeout_s: float) -> None:
    deadline = time.monotonic() + timeout_s
    for process in processes:
        while process.is_alive() and time.monotonic() < deadline:
            time.sleep(POLL_S)

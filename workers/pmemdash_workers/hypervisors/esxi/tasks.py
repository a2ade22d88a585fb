"""Waits for vSphere's tasks by polling, since pyvmomi's WaitForTask can block past its limit."""

import time
from collections.abc import Callable
from typing import Any

from pmemdash_workers.errors import HostError
from pmemdash_workers.hypervisors.esxi.faults import VsphereFault
from pmemdash_workers.hypervisors.esxi.properties import read, read_linked
from pmemdash_workers.hypervisors.esxi.sdk import vim
from pmemdash_workers.hypervisors.esxi.session import Session

QUICK_S = 600
COPYING_S = 4 * 3600  # a clone, or zeroing a large disk
_UNFINISHED = ("queued", "running")


def wait_until(condition: Callable[[], bool], patience_s: float) -> bool:
    began = time.monotonic()
    while not condition():
        waited_s = time.monotonic() - began
        if waited_s >= patience_s:
            return False
        time.sleep(min(0.02 + waited_s / 5, 2))
    return True


def run_task(session: Session, start: Callable[[], Any], doing: str, timeout_s: float = QUICK_S) -> Any:
    """Returns the task, which has succeeded."""
    try:
        task = start()
    except VsphereFault as error:
        raise VsphereFault(doing, error.fault) from None
    if not wait_until(lambda: read(session, task, ["info.state"])["info.state"] not in _UNFINISHED, timeout_s):
        raise _overdue(f"vSphere has not managed to {doing} in {timeout_s:g} s.")
    if (fault := read(session, task, ["info.error"])["info.error"]) is not None:
        raise VsphereFault(doing, fault)
    return task


def await_earlier(session: Session, vm: Any, *kinds: str) -> None:
    """Let a VM's tasks of these kinds end. A worker that died may have started one."""
    prefixes = tuple(f"VirtualMachine.{kind}" for kind in kinds)

    def unfinished() -> set[Any]:
        tasks = read_linked(session, vm, "recentTask", vim.Task, ["info.state", "info.descriptionId"])
        return {
            task.ref
            for task in tasks
            if task["info.state"] in _UNFINISHED and task["info.descriptionId"].startswith(prefixes)
        }

    if (earlier := unfinished()) and not wait_until(lambda: not earlier & unfinished(), COPYING_S):
        raise _overdue(f"An earlier task on the VM has not ended in {COPYING_S} s.")


def _overdue(message: str) -> HostError:
    return HostError("task_overdue", message, "The task may still be running. Look at it in vSphere, then try again.")

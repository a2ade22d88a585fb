"""Finds a VM's first vMotion since some time, wherever vCenter still shows it. Times are on vCenter's clock."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pmemdash.metrics.migrations import Outcome
from pmemdash_workers.hypervisors.esxi.faults import fault_text
from pmemdash_workers.hypervisors.esxi.properties import read_linked
from pmemdash_workers.hypervisors.esxi.sdk import vim, vmodl
from pmemdash_workers.hypervisors.esxi.session import Session

_RELOCATE = "VirtualMachine.relocate"  # DRS's moves have another id
_FIELDS = ("descriptionId", "state", "queueTime", "startTime", "completeTime", "progress", "error", "cancelable")
_PAGE_SIZE = 100
_ENCRYPTED_START = "com.vmware.vc.vm.VmHotMigratingWithEncryptionEvent"
_STARTS = (vim.event.VmBeingHotMigratedEvent, vim.event.VmBeingRelocatedEvent)
_ARRIVALS = (vim.event.VmMigratedEvent, vim.event.VmRelocatedEvent)
_FAILURES = (vim.event.VmFailedMigrateEvent, vim.event.VmRelocateFailedEvent)


@dataclass(frozen=True)
class Trace:
    outcome: Outcome
    origin: str
    start: datetime | None = None
    end: datetime | None = None
    percent: int | None = None
    failure: str | None = None
    cancelable: Any = None  # the task, while it is


def trace_move(session: Session, vm: Any, since: datetime) -> Trace | None:
    return _in_recent_tasks(session, vm, since) or _in_history(session, vm, since) or _in_events(session, vm, since)


def _in_recent_tasks(session: Session, vm: Any, since: datetime) -> Trace | None:
    """They hold a task until ten minutes after its end."""
    found = read_linked(session, vm, "recentTask", vim.Task, [f"info.{name}" for name in _FIELDS])
    return _first([{name: one[f"info.{name}"] for name in _FIELDS} | {"task": one.ref} for one in found], since)


def _in_history(session: Session, vm: Any, since: datetime) -> Trace | None:
    wanted = vim.TaskFilterSpec(
        entity=vim.TaskFilterSpec.ByEntity(entity=vm, recursion="self"),
        time=vim.TaskFilterSpec.ByTime(timeType="queuedTime", beginTime=since),
    )
    collector = session.content.taskManager.CreateCollectorForTasks(wanted)
    infos = []
    try:
        collector.RewindCollector()
        while page := collector.ReadNextTasks(_PAGE_SIZE):
            infos += page
    finally:
        collector.DestroyCollector()  # a login may have only 32
    return _first([{name: getattr(info, name) for name in (*_FIELDS, "task")} for info in infos], since)


def _first(tasks: list[dict[str, Any]], since: datetime) -> Trace | None:
    moves = [task for task in tasks if task["descriptionId"] == _RELOCATE and task["queueTime"] >= since]
    if not moves:
        return None
    task, origin = min(moves, key=lambda task: task["queueTime"]), "vCenter's task"
    if task["state"] in ("success", "error"):
        return _ended(origin, task["startTime"], task["completeTime"], task["error"])
    cancelable = task["task"] if task["cancelable"] else None
    return Trace("running", origin, task["startTime"], percent=task["progress"], cancelable=cancelable)


def _in_events(session: Session, vm: Any, since: datetime) -> Trace | None:
    wanted = vim.event.EventFilterSpec(
        entity=vim.event.EventFilterSpec.ByEntity(entity=vm, recursion="self"),
        time=vim.event.EventFilterSpec.ByTime(beginTime=since),
        eventTypeId=[_ENCRYPTED_START, *(kind._wsdlName for kind in (*_STARTS, *_ARRIVALS, *_FAILURES))],
    )
    events = sorted(session.content.eventManager.QueryEvents(wanted) or (), key=lambda event: event.key)
    start = next((event for event in events if not isinstance(event, _ARRIVALS + _FAILURES)), None)
    if start is None:
        return None
    origin = "vCenter's events"
    for event in events:
        if event.chainId == start.chainId and isinstance(event, _ARRIVALS + _FAILURES):
            return _ended(origin, start.createdTime, event.createdTime, getattr(event, "reason", None))
    return Trace("running", origin, start.createdTime)


def _ended(origin: str, start: datetime | None, end: datetime | None, fault: Any) -> Trace:
    if fault is None:
        return Trace("completed", origin, start, end, percent=100)
    outcome: Outcome = "aborted" if isinstance(fault, vmodl.fault.RequestCanceled) else "failed"
    return Trace(outcome, origin, start, end, failure=fault_text(fault))

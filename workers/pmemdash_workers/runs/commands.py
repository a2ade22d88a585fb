"""The steps that start a workload's commands, one after another, and look in on them."""

import re
import time
from collections.abc import Sequence

from pmemdash.core.database import Json
from pmemdash.runs.log import write_log
from pmemdash.runs.steps import Step
from pmemdash.workloads.base import Collector, Command
from pmemdash.workloads.registry import WORKLOADS
from pmemdash_workers.errors import HostError
from pmemdash_workers.runs import host_recordings
from pmemdash_workers.runs.admission import check_devices_again
from pmemdash_workers.runs.context import Next, RunContext
from pmemdash_workers.systems import Sighting
from pmemdash_workers.transports.base import quote

_SHORTEST_LOOK_S = 0.2
_LONGEST_LOOK_S = 2
_LOG_ENTRIES = 1000  # for each command; its whole console is kept as a file
_OVERDUE_GRACE_S = 120  # the target enforces the deadline; this is for a process that cannot be killed
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_NO_RETRY = "A benchmark is never started twice: launch it again."
_LOST = {
    "rebooted": ("target_rebooted", "the target rebooted", _NO_RETRY),
    "vanished": ("process_vanished", "its processes are gone", f"Look in dmesg for the OOM killer. {_NO_RETRY}"),
    "absent": ("process_vanished", "its records are gone from the work folder", _NO_RETRY),
    "stopped": ("process_vanished", "it was stopped", _NO_RETRY),
    "overdue": ("deadline_passed", "it passed its deadline", "Look in dmesg for a device that hangs."),
}


def prepare(context: RunContext) -> Next:
    return _work_through(context, context.recipe.prepare, Step.PREPARE, then=Step.RUN)


def run(context: RunContext) -> Next:
    return _work_through(context, context.recipe.run, Step.RUN, then=Step.COLLECT)


def tear_down(context: RunContext) -> Next:
    if not context.touched:
        return Next(Step.CLEAN_UP)
    try:
        return _work_through(context, context.recipe.cleanup, Step.TEAR_DOWN, then=Step.CLEAN_UP)
    except CommandFailed as error:  # the result stands, and the folders are removed all the same
        context.note(f"{error.message} {error.output or ''}")
        return Next(Step.CLEAN_UP)


class CommandFailed(HostError):
    pass


def collectors_of(context: RunContext, command: Command) -> dict[str, Collector]:
    """Those that run beside a command, by output file."""
    measured = context.recipe.run
    prefix = f"{command.name}." if len(measured) > 1 else ""
    return {prefix + each.output: each for each in context.recipe.collectors} if command in measured else {}


def _work_through(context: RunContext, commands: Sequence[Command], step: Step, then: Step) -> Next:
    progress = dict(context.run.progress)
    index = progress.get("command", 0)
    if index >= len(commands):
        return Next(then)
    command = commands[index]
    if "started_at" not in progress:
        return Next(step, _next_look_s(command, 0), start(context, command, step, index))

    sighting = context.workspace(context.member(command.part)).look(command, progress["offsets"])
    progress = log_output(context, command, sighting, progress)
    if has_ended(context, command, sighting, progress):
        return Next(step, 0, {"command": index + 1}) if index + 1 < len(commands) else Next(then)
    return Next(step, _next_look_s(command, time.time() - progress["started_at"]), progress)


def start(context: RunContext, command: Command, step: Step, index: int) -> Json:
    """Returns the step's progress."""
    member = context.member(command.part)
    workspace = context.workspace(member)
    if step == Step.RUN and index == 0:
        host_recordings.start(context)
    # A command that a dead worker started has the device open itself.
    if any(use["kind"] == "device" for use in member.volumes.values()) and workspace.look(command).state == "absent":
        check_devices_again(context, member)
    workspace.start(command, collectors_of(context, command))
    context.note(f"{command.title}: {quote(command.argv)}")
    progress = {"command": index, "started_at": time.time(), "offsets": [0, 0], "entries": 0}
    if command.expected_s:
        progress |= {"expected_s": command.expected_s, "expected_end": time.time() + command.expected_s}
    return progress


def has_ended(context: RunContext, command: Command, sighting: Sighting, progress: Json) -> bool:
    """Raises unless it still runs, or has ended well."""
    if sighting.state == "0":
        return True
    if sighting.state == "running" and time.time() - progress["started_at"] < command.deadline_s + _OVERDUE_GRACE_S:
        return False
    raise _failure(context, command, "overdue" if sighting.state == "running" else sighting.state)


def _next_look_s(command: Command, elapsed_s: float) -> float:
    """Seldom while it measures, and often when it should end any moment."""
    left_s = (command.expected_s or 0) - elapsed_s
    wanted_s = left_s + 0.3 if left_s > 0 else -left_s / 4
    return min(max(wanted_s, _SHORTEST_LOOK_S), _LONGEST_LOOK_S)


def tidy(console: str) -> str:
    """As a terminal would leave it: a progress line that was written over shows only its last state."""
    lines = (next((part for part in reversed(line.split("\r")) if part.strip()), "") for line in console.split("\n"))
    return _ESCAPES.sub("", "\n".join(line.rstrip() for line in lines if line))


def log_output(context: RunContext, command: Command, sighting: Sighting, progress: Json) -> Json:
    elapsed_s = time.time() - progress["started_at"]
    # A long command's entries are spread over its whole length.
    earned = _LOG_ENTRIES * min(elapsed_s / (command.expected_s or command.deadline_s), 1) + 10
    if sighting.state == "running" and progress["entries"] >= earned:
        return progress
    stdout, stderr = tidy(sighting.stdout), tidy(sighting.stderr)
    if stdout or stderr:
        with context.edit() as (db, locked):
            if stdout:
                write_log(db, locked, stdout, "output")
            if stderr:
                write_log(db, locked, stderr, "error")
    return progress | {"offsets": list(sighting.offsets), "entries": progress["entries"] + bool(stdout or stderr)}


def _failure(context: RunContext, command: Command, state: str) -> CommandFailed:
    whole = context.workspace(context.member(command.part)).look(command)
    words = "\n".join((tidy(whole.stderr) or tidy(whole.stdout)).splitlines()[-20:])
    where = f"{command.argv[0]} on {context.member(command.part).name}"
    if state in _LOST:
        code, cause, advice = _LOST[state]
        return CommandFailed(code, f"{where} did not finish: {cause}.", advice, words)
    known = WORKLOADS[context.run.workload or ""].advise(words)
    general = "Its job file and its whole console are among the run's files."
    if state in ("128", "130", "137", "143"):
        general = "It was ended by a signal: someone killed it, or the target ran out of memory."
    return CommandFailed("tool_failed", f"{where} ended with exit status {state}.", known or general, words)

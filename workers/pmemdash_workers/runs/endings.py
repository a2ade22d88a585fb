"""Whether a command has ended well, whether those in the background still run, and the cause when not."""

import time
from collections.abc import Iterator

from pmemdash.runs.steps import Step
from pmemdash.workloads.base import Command
from pmemdash.workloads.recipe import is_measured
from pmemdash_workers.errors import HostError
from pmemdash_workers.runs.console import tidy
from pmemdash_workers.runs.context import RunContext
from pmemdash_workers.runs.loads import Load
from pmemdash_workers.systems import Sighting, program_of

_OVERDUE_GRACE_S = 120  # the target enforces the deadline; this is for a process that cannot be killed
_SIGNALLED = ("128", "130", "137", "143")
_NO_RETRY = "A benchmark is never started twice: launch it again."
_LOST = {
    "rebooted": ("target_rebooted", "the target rebooted", _NO_RETRY),
    "vanished": ("process_vanished", "its processes are gone", f"Look in dmesg for the OOM killer. {_NO_RETRY}"),
    "absent": ("process_vanished", "its records are gone from the work folder", _NO_RETRY),
    "stopped": ("process_vanished", "it was stopped", _NO_RETRY),
    "overdue": ("deadline_passed", "it passed its deadline", "Look in dmesg for a device that hangs."),
    "terminated": ("process_vanished", "the target told it to end, as it does when it shuts down", _NO_RETRY),
    "abandoned": ("abandoned", "no worker had looked in on it for a day", _NO_RETRY),
    "full": (
        "no_space",
        "the work folder is full or cannot be written, so its output may not be whole",
        "Free some space there, or give the host another work folder. Then launch again.",
    ),
    "flooded": (
        "log_flooded",
        "it printed more than a console may hold",
        "The start of its console is among the run's files. Have it print less, or write to a file.",
    ),
}
_CAUSES_OF_THEIR_OWN = ("rebooted", "abandoned", "full", "flooded")  # no fault of a server that they end


class CommandFailed(HostError):
    pass


def has_ended(context: RunContext, load: Load, command: Command, sighting: Sighting, started_at: float) -> bool:
    """Raises unless it still runs, or has ended well."""
    elapsed_s = time.time() - started_at
    if sighting.state == "0" or (command.background and sighting.state == "running"):
        lingering = still_running(context, load, command.ends)
        if lingering and elapsed_s > command.deadline_s:
            message = f"{lingering[0].title} on {load.runner(lingering[0]).name} did not end when it was told to."
            raise CommandFailed("deadline_passed", message, "Its console is among the run's files.")
        return not lingering
    if sighting.state == "running" and elapsed_s < command.deadline_s + _OVERDUE_GRACE_S:
        return False
    watch(context)  # a server that died is the cause, and its client's complaint only the sign
    raise _failure(context, load, command, "overdue" if sighting.state == "running" else sighting.state)


def still_running(context: RunContext, load: Load, names: tuple[str, ...]) -> list[Command]:
    named = (command for command in load.recipe.commands if command.name in names)
    return [each for each in named if context.workspace(load.runner(each)).look(each).state == "running"]


def last_measured(context: RunContext) -> int:
    return max((index for index, command in enumerate(context.recipe.run) if is_measured(command)), default=0)


def watch(context: RunContext) -> None:
    """Raises if a background command has ended unasked."""
    for load in context.loads:
        for command in _in_background(context, load):
            if (state := context.workspace(load.runner(command)).look(command).state) != "running":
                raise _failure(context, load, command, state)


def _in_background(context: RunContext, load: Load) -> Iterator[Command]:
    """Those that should be running where the run stands."""
    step, index = Step(context.run.step or Step.INGEST), context.run.progress.get("command", 0)
    if step not in (Step.PREPARE, Step.RUN):
        return
    earlier = load.commands(Step.PREPARE) if step == Step.RUN else []
    current: list[Command | None] = []
    if step == Step.RUN and load.is_neighbour:
        earlier += load.commands(step) if index <= last_measured(context) else []
    else:
        earlier, current = earlier + load.commands(step)[:index], load.commands(step)[index : index + 1]
    ended = {name for command in earlier + current if command for name in command.ends}
    yield from (command for command in earlier if command and command.background and command.name not in ended)


def _failure(context: RunContext, load: Load, command: Command, state: str) -> CommandFailed:
    whole = context.workspace(load.runner(command)).look(command)
    # A server may log to either stream, and warn on the other when it starts.
    streams = [tidy(context.blank.text(text)).splitlines() for text in (whole.stdout, whole.stderr)]
    lines = streams[0][-10:] + streams[1][-10:] if command.background else (streams[1] or streams[0])[-20:]
    words = "\n".join(lines)
    where = f"{program_of(command)} on {load.runner(command).name}"
    general = "Its job file and its whole console are among the run's files."
    if state in _SIGNALLED:
        general = "It was ended by a signal: someone killed it, or the target ran out of memory."
    if command.background:
        code, what = ("neighbour_ended", "The neighbour's load") if load.is_neighbour else ("server_died", "The server")
        how = _LOST[state][1] if state in _LOST else f"its exit status was {state}"
        message = f"{what} on {load.runner(command).name} ({command.title}) ended while it was needed: {how}."
        if state in _CAUSES_OF_THEIR_OWN:
            return CommandFailed(_LOST[state][0], message, _LOST[state][2], words)
        return CommandFailed(code, message, load.workload.advise(words) or general, words)
    if state in _LOST:
        code, cause, advice = _LOST[state]
        return CommandFailed(code, f"{where} did not finish: {cause}.", advice, words)
    message = f"{where} ended with exit status {state}."
    return CommandFailed("tool_failed", message, load.workload.advise(words) or general, words)

"""Starts the commands that several targets run at the same time, and stops what went on beside them."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from pmemdash.core.database import Json
from pmemdash.core.logs import in_this_context
from pmemdash.runs.models import RunTarget
from pmemdash.runs.steps import Step
from pmemdash.workloads.base import Collector, Command
from pmemdash.workloads.recipe import is_measured
from pmemdash_workers.runs import host_recordings
from pmemdash_workers.runs.admission import check_devices_again
from pmemdash_workers.runs.context import RunContext
from pmemdash_workers.runs.loads import Load
from pmemdash_workers.transports.base import quote

Turn = Sequence[tuple[Load, Command]]
_UNATTENDED_S = 86400  # long enough for pmemdash to be down overnight


def measured_of(load: Load) -> list[Command]:
    return [command for command in load.recipe.run if is_measured(command)]


def collectors_of(load: Load, command: Command, member: RunTarget) -> dict[str, Collector]:
    """Those that run on a member beside a command, by output file."""
    measured = measured_of(load)
    if command not in measured or member not in (load.member, load.runner(command)):
        return {}
    prefix = f"{command.name}." if len(measured) > 1 else ""
    collectors = load.recipe.collectors if member is load.member else load.recipe.client_collectors
    return {prefix + each.output: each for each in collectors}


def start(context: RunContext, turn: Turn, step: Step, index: int) -> Json:
    """Returns the step's progress."""
    if any(command in measured_of(load)[:1] for load, command in turn):
        host_recordings.start(context)
    _at_once(
        [
            partial(context.workspace(load.member).start, recorder, collectors_of(load, command, load.member))
            for load, command, recorder in _recorders(turn)
        ]
    )
    _start_together(context, turn)
    progress: Json = {"command": index, "started_at": time.time()}
    if expected_s := max(0 if command.background else command.expected_s or 0 for _, command in turn):
        progress |= {"expected_s": expected_s, "expected_end": time.time() + expected_s}
    return progress


def stop_recorders(context: RunContext, turn: Turn) -> None:
    _at_once([partial(context.workspace(load.member).stop, [recorder]) for load, _, recorder in _recorders(turn)])


def start_neighbours(context: RunContext) -> None:
    _start_together(context, _neighbours(context))


def stop_neighbours(context: RunContext) -> None:
    _at_once([partial(context.workspace(load.member).stop, [command]) for load, command in _neighbours(context)])


def stop_all(context: RunContext, *, cleanup_too: bool) -> None:
    """The last to start is the first to stop, so a client goes before its server."""
    for load in context.loads:
        commands = load.recipe.commands if cleanup_too else load.recipe.prepare + load.recipe.run
        commands += [recorder for command in measured_of(load) if (recorder := load.recorder(command))]
        for member in (load.client, load.member):
            if member and member.work_dir:
                context.workspace(member).stop(each for each in reversed(commands) if load.runner(each) is member)


def _neighbours(context: RunContext) -> Turn:
    return [(load, load.recipe.run[0]) for load in context.loads if load.is_neighbour]


def _recorders(turn: Turn) -> list[tuple[Load, Command, Command]]:
    measured = ((load, command) for load, command in turn if command in measured_of(load))
    return [(load, command, recorder) for load, command in measured if (recorder := load.recorder(command))]


def _start_together(context: RunContext, turn: Turn) -> None:
    starts = []
    for load, command in turn:
        member = load.runner(command)
        workspace = context.workspace(member)
        # A command that a dead worker started has the device open itself.
        if (
            any(use["kind"] == "device" for use in member.volumes.values())
            and workspace.look(command).state == "absent"
        ):
            check_devices_again(context, member)
        rounds = load.recipe.rounds if command in load.recipe.run else ()
        limited = replace(command, unattended_s=_unattended_s(context)) if command.background else command
        starts.append(partial(workspace.start, limited, collectors_of(load, command, member), rounds))
    _at_once(starts)
    for load, command in turn:
        where = f" on {load.runner(command).name}" if len(context.members) > 1 else ""
        context.note(context.blank.text(f"{command.title}{where}: {quote(command.argv)}"))


def _unattended_s(context: RunContext) -> float:
    """A server must not run on for weeks when pmemdash is gone for good, nor end under a benchmark that needs it."""
    in_front = (command for load in context.servers for command in load.recipe.commands if not command.background)
    return _UNATTENDED_S + max((command.expected_s or 0 for command in in_front), default=0)


def _at_once(deeds: Sequence[Callable[[], None]]) -> None:
    with ThreadPoolExecutor(max(len(deeds), 1)) as pool:
        for begun in [pool.submit(in_this_context(deed)) for deed in deeds]:
            begun.result()

"""The steps that take all of a run's targets through their commands in lockstep, and look in on them."""

import time

from pmemdash.core.database import Json
from pmemdash.metrics.records import Finding
from pmemdash.runs.steps import Step
from pmemdash.workloads.base import Command
from pmemdash_workers.errors import AccessDenied, HostError, HostUnreachable
from pmemdash_workers.runs import data_sets, endings, starting
from pmemdash_workers.runs.console import UNSEEN, log_output
from pmemdash_workers.runs.context import Next, RunContext
from pmemdash_workers.runs.loads import Load
from pmemdash_workers.runs.starting import Turn

_SHORTEST_LOOK_S = 0.2
_USUAL_LOOK_S = 2
_LONGEST_LOOK_S = 10
_WATCH_S = 4  # between looks at servers and neighbours, which the looks disturb
_FOLLOWING = {Step.PREPARE: Step.RUN, Step.RUN: Step.COLLECT, Step.TEAR_DOWN: Step.CLEAN_UP}


def prepare(context: RunContext) -> Next:
    return _work_through(context, Step.PREPARE)


def run(context: RunContext) -> Next:
    if context.run.progress.get("command") == endings.last_measured(context) + 1:
        starting.stop_neighbours(context)
    return _work_through(context, Step.RUN)


def tear_down(context: RunContext) -> Next:
    if not context.touched:
        return Next(Step.CLEAN_UP)
    data_sets.decide(context)
    return _work_through(context, Step.TEAR_DOWN)


def conclude(context: RunContext, turn: Turn, step: Step, index: int) -> Next:
    """Once all the commands of a turn have ended well."""
    starting.stop_recorders(context, turn)
    endings.watch(context)
    stops_neighbours = step == Step.RUN and len(context.loads) > len(context.servers)
    if stops_neighbours or any(index + 1 < len(load.commands(step)) for load in context.loads):
        return Next(step, 0, {"command": index + 1})
    return Next(_FOLLOWING[step])


def watch_now_and_then(context: RunContext, progress: Json) -> None:
    if time.time() > (progress.get("watched_at") or progress["started_at"]) + _WATCH_S:
        endings.watch(context)
        progress["watched_at"] = time.time()


def _work_through(context: RunContext, step: Step) -> Next:
    progress = dict(context.run.progress)
    index = progress.get("command", 0)
    loads = context.servers if step == Step.RUN else context.loads
    if index >= max(len(load.commands(step)) for load in loads):
        return Next(_FOLLOWING[step])
    turn = [(load, each) for load in loads for each in load.commands(step)[index : index + 1] if each]
    turn = [(load, command) for load, command in turn if load.member.work_dir and load.runner(command).work_dir]
    if step == Step.TEAR_DOWN and context.run.outcome:  # its servers have been stopped
        turn = [(load, command) for load, command in turn if not command.ends]
    if not turn:
        return Next(step, 0, {"command": index + 1})
    if "started_at" not in progress:
        try:
            progress = starting.start(context, turn, step, index)
        except HostError as error:
            if step != Step.TEAR_DOWN or isinstance(error, HostUnreachable | AccessDenied):
                raise
            for load, _ in turn:  # as in a full work folder, which only the clean-up can empty
                _give_up_tearing_down(context, load, error)
            starting.stop_all(context, cleanup_too=True)
            return Next(Step.CLEAN_UP)
        return Next(step, _next_look_s(progress), progress)

    seen = progress.get("seen", {})
    progress["seen"] = {
        load.member.name: _look(context, load, command, progress["started_at"], seen.get(load.member.name, UNSEEN))
        for load, command in turn
    }
    if all(each["ended"] for each in progress["seen"].values()):
        return conclude(context, turn, step, index)
    watch_now_and_then(context, progress)
    return Next(step, _next_look_s(progress), progress)


def _look(context: RunContext, load: Load, command: Command, started_at: float, seen: Json) -> Json:
    if seen.get("ended"):
        return seen
    member = load.runner(command)
    sighting = context.workspace(member).look(command, seen["offsets"])
    prefix = f"{member.name}: " if len(context.loads) > 1 else ""
    seen = log_output(context, command, sighting, seen | {"started_at": started_at}, prefix)
    try:
        return seen | {"ended": endings.has_ended(context, load, command, sighting, started_at)}
    except endings.CommandFailed as error:
        if context.run.step != Step.TEAR_DOWN:
            raise
        _give_up_tearing_down(context, load, error)
        return seen | {"ended": True}


def _give_up_tearing_down(context: RunContext, load: Load, error: HostError) -> None:
    """The result stands, and the folders are removed all the same."""
    context.note(f"{error.message} {error.output or ''}")
    context.settle(load.member, keeps=False)
    if load.placement.database:
        left = f"{load.placement.data_set} may be left in the database {load.placement.database.name}."
        context.add_finding(Finding("files_left", "warning", f"{left} {error.message}"))


def _next_look_s(progress: Json) -> float:
    """More and more seldom while it measures, since most failures come early. Often when it should end any moment."""
    elapsed_s: float = time.time() - progress["started_at"]
    left_s: float = (progress.get("expected_end") or progress["started_at"]) - time.time()
    if left_s > 0:
        return min(left_s + 0.3, max(elapsed_s / 2, _USUAL_LOOK_S), _LONGEST_LOOK_S)
    return min(max(-left_s / 4, _SHORTEST_LOOK_S), _USUAL_LOOK_S)

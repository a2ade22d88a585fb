"""Looks in on the open-ended command that a migration happens under."""

import threading
import time
from concurrent.futures import Future

from pmemdash.core.database import Json
from pmemdash.core.logs import in_this_context
from pmemdash.workloads.base import Command
from pmemdash_workers.errors import HostError
from pmemdash_workers.runs import commands, endings
from pmemdash_workers.runs.clocks import database_time
from pmemdash_workers.runs.console import log_output
from pmemdash_workers.runs.context import RunContext
from pmemdash_workers.runs.migrating import rates
from pmemdash_workers.systems import Sighting

_GLANCE_S = 2
_PAUSE_AFTER_SILENCE_S = 5


def look(context: RunContext, command: Command, progress: Json) -> bool:
    """Returns whether it has ended well, and raises if it ended otherwise. Brings `progress` up to date."""
    commands.watch_now_and_then(context, progress)
    sighting = context.workspace(context.loads[0].runner(command)).look(command, progress["offsets"])
    return _take_in(context, command, progress, sighting)


def glance(context: RunContext, command: Command, progress: Json) -> bool:
    """Like `look`, while the guest may be between two hosts. Its silence holds nothing up, and loses nothing."""
    if time.time() < progress.get("silent_until", 0):
        return False
    answer: Future[Sighting] = Future()

    def ask() -> None:
        try:
            answer.set_result(context.workspace(runner).look(command, offsets))
        except Exception as error:
            answer.set_exception(error)

    runner, offsets = context.loads[0].runner(command), tuple(progress["offsets"])
    threading.Thread(target=in_this_context(ask), daemon=True).start()
    try:
        sighting = answer.result(_GLANCE_S)
    except (TimeoutError, HostError):
        progress["silent_until"] = time.time() + _PAUSE_AFTER_SILENCE_S
        return False
    return _take_in(context, command, progress, sighting)


def _take_in(context: RunContext, command: Command, progress: Json, sighting: Sighting) -> bool:
    seen_at = database_time()
    progress |= log_output(context, command, sighting, progress)
    progress["offsets"] = [sighting.offsets[0], progress["offsets"][1]]  # each rate counts once, logged or not
    with context.edit() as (db, run):
        rates.store(db, run, context.loads[0].workload.rates(sighting.stdout), seen_at)
        run.progress = run.progress | {name: progress[name] for name in ("offsets", "entries")}
    return endings.has_ended(context, context.loads[0], command, sighting, progress["started_at"])

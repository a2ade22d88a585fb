"""Starts a run's neighbours, and holds the servers back until each of them is under load."""

import time

from pmemdash.core.database import Json
from pmemdash.runs.steps import Step
from pmemdash_workers.errors import HostError
from pmemdash_workers.runs import endings, starting
from pmemdash_workers.runs.context import Next, RunContext
from pmemdash_workers.runs.loads import Load

_SHORTEST_LOOK_S, _LONGEST_LOOK_S = 0.3, 5


def await_load(context: RunContext) -> Next | None:
    """None once the servers may start. A neighbour with no open-ended run reports no throughput to wait for."""
    progress = context.run.progress
    neighbours = [load for load in context.loads if load.is_neighbour]
    if not neighbours or progress.get("command") or "started_at" in progress:
        return None
    if "neighbours_since" not in progress:
        starting.start_neighbours(context)
        unread = {load.member.name: [0, 0] for load in neighbours if load.recipe.open_run}
        progress = {"neighbours_since": time.time(), "idle": unread}
    waited_s = time.time() - progress["neighbours_since"]
    idle: Json = {}  # how far the console of each has been read
    for load in (load for load in neighbours if load.member.name in progress["idle"]):
        name = load.member.name
        sighting = context.workspace(load.member).look(load.recipe.run[0], progress["idle"][name])
        if sighting.state != "running":
            endings.watch(context)
        if any(load.workload.rates(sighting.stdout)):
            context.note(f"The neighbour {name} is under load.")
        elif waited_s > load.recipe.loaded_within_s:
            raise _idle(load)
        else:
            idle[name] = list(sighting.offsets)
    if not idle:
        return None
    delay_s = min(max(waited_s / 10, _SHORTEST_LOOK_S), _LONGEST_LOOK_S)
    return Next(Step.RUN, delay_s, progress | {"idle": idle}, f"Waiting for the load on {', '.join(idle)} to ramp up")


def _idle(load: Load) -> HostError:
    message = (
        f"The neighbour {load.member.name} ({load.recipe.title}) reported no throughput within "
        f"{load.recipe.loaded_within_s:,.0f} s, so nothing was measured."
    )
    return HostError("neighbour_idle", message, "Look at its console, among the run's files, or lighten its load.")

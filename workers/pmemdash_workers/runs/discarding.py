"""Discards a data set that no run is using, with the commands of the run that used it last. It can be repeated."""

import time
import uuid
from collections.abc import Callable

from sqlalchemy import delete
from sqlalchemy.orm import Session

from pmemdash.core.database import transaction
from pmemdash.hosts.models import Target
from pmemdash.runs.models import DataSet, Run
from pmemdash.workloads.base import Command
from pmemdash_workers.access import system_for
from pmemdash_workers.errors import HostError, HostUnreachable
from pmemdash_workers.runs.blanking import Blanker
from pmemdash_workers.runs.console import tidy
from pmemdash_workers.runs.context import live_target
from pmemdash_workers.runs.loads import Load, loads_of
from pmemdash_workers.systems import Workspace

_LOOK_S = 0.3
_GRACE_S = 30


def discard(data_set_id: uuid.UUID, guard: Callable[[Session], object]) -> HostError | None:
    """Raises if its folders stay. Returns the trouble with a command, which would be no better another time."""
    with transaction() as db:
        guard(db)
        data_set = db.get(DataSet, data_set_id)
        if data_set is None:
            return None
        target = db.get_one(Target, data_set.target_id)
        run = db.get(Run, data_set.run_id) if data_set.run_id else None
        members = list(run.targets) if run else []
    trouble = None
    for load in loads_of(run, members) if run else ():
        if load.member.data_set_id == data_set_id:
            trouble = _run_commands(data_set, load)
    _workspace(data_set, target).remove_data_set(data_set_id)
    with transaction() as db:
        guard(db)
        db.execute(delete(DataSet).where(DataSet.id == data_set_id))
    return trouble


def _workspace(data_set: DataSet, target: Target) -> Workspace:
    """The same for every attempt, so that no command starts twice."""
    with transaction() as db:
        system = system_for(db.get_one(Target, target.id))
    work_dir = target.work_dir or system.probe_target(()).default_work_dir
    directories = data_set.directories if target.id == data_set.target_id else {}
    return system.workspace(work_dir, uuid.uuid5(data_set.id, target.name), directories)


def _run_commands(data_set: DataSet, load: Load) -> HostError | None:
    commands = [command for command in load.recipe.cleanup if command.once]
    workspaces: dict[str, Workspace] = {}
    trouble: HostError | None = None
    try:
        for command in commands:
            member = load.runner(command)
            if member.name not in workspaces:
                with transaction() as db:
                    target = live_target(db, member)
                workspace = _workspace(data_set, target)
                workspace.open(data_set.id)
                workspaces[member.name] = workspace
            _run(workspaces[member.name], command)
    except HostUnreachable as error:
        if member is load.member:
            raise
        trouble = error
    except HostError as error:
        trouble = error
    for workspace in workspaces.values():
        workspace.stop(commands)
        workspace.remove()
    if trouble is None:
        return None
    words = Blanker((load.placement.password, load.placement.admin_password)).text(trouble.output or "")
    message = f"The data set {load.placement.data_set} may be left on {load.member.name}. {trouble.message}"
    return HostError("data_set_left", message, "Drop it from the database yourself.", words)


def _run(workspace: Workspace, command: Command) -> None:
    workspace.start(command, {})
    give_up_at = time.monotonic() + command.deadline_s + _GRACE_S
    while (seen := workspace.look(command)).state == "running" and time.monotonic() < give_up_at:
        time.sleep(_LOOK_S)
    if seen.state != "0":
        raise HostError(
            "tool_failed", f"{command.title} failed ({seen.state}).", None, tidy(seen.stderr or seen.stdout)
        )

"""Fetches the files of one target, and says which are results and how to read them."""

from collections.abc import Collection, Iterable
from contextlib import ExitStack
from fnmatch import fnmatchcase

from pmemdash.core.database import Json
from pmemdash.metrics.records import Finding
from pmemdash.results.intake import MAX_FILE_BYTES
from pmemdash.runs.models import RunTarget
from pmemdash.workloads.recipe import is_measured
from pmemdash_workers.runs.clocks import note_offset
from pmemdash_workers.runs.context import RunContext
from pmemdash_workers.runs.keeping import Fetched, keep
from pmemdash_workers.runs.loads import Load
from pmemdash_workers.runs.starting import collectors_of


def collect_from(context: RunContext, member: RunTarget) -> None:
    load = next(load for load in context.loads if member in (load.member, load.client))
    workspace = context.workspace(member)
    note_offset(context, member)
    open_run = load.recipe.open_run
    litter = open_run.litter if open_run else ()
    listed = {name: size for name, size in workspace.list_files().items() if not _matches(name, litter)}
    sizes = {name: size for name, size in listed.items() if size <= MAX_FILE_BYTES}
    for name in listed.keys() - sizes.keys():
        message = f"{name} on {member.name} was over 1 GiB, and was not kept."
        context.add_finding(Finding("file_too_large", "warning", message))
    if not sizes:
        return

    results = {} if load.is_neighbour else _results(context, load, member, sizes)
    folder = f"{member.name}/" if sum(other.part != "idle" for other in context.members) > 1 else ""
    with workspace.download(sizes) as files, ExitStack() as copies:
        fetched = [
            Fetched(folder + name, copies.enter_context(context.blank.file(file)), name in results, results.get(name))
            for name, file in files.items()
        ]
        keep(context, member.name, fetched)


def _results(context: RunContext, load: Load, member: RunTarget, names: Collection[str]) -> dict[str, Json]:
    """The hints of each."""
    results: dict[str, Json] = {}
    open_run = load.recipe.open_run
    for command in load.recipe.run:
        of_open_run = open_run.hints if open_run and command is open_run.command else {}
        own = [name for name in names if name in of_open_run or _matches(name, command.results)]
        if own and load.runner(command) is member:
            seen = context.workspace(member).look(command)
            moments = {"started_at": seen.started_at, "ended_at": seen.ended_at}
            times = moments if is_measured(command) and all(moments.values()) else {}
            for name in own:
                given = [hints for glob, hints in command.hints.items() if fnmatchcase(name, glob)]
                results[name] = {k: v for hints in (times, *given, of_open_run.get(name, {})) for k, v in hints.items()}
    for command in load.recipe.run:
        results |= {name: dict(each.hints) for name, each in collectors_of(load, command, member).items()}
    return results


def _matches(name: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs)

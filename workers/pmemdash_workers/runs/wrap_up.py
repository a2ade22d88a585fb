"""The steps that every started run goes through, however it ended: stop, collect, clean up."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

from pmemdash.metrics.records import Finding
from pmemdash.results.intake import MAX_FILE_BYTES
from pmemdash.runs import holds
from pmemdash.runs.models import RunTarget
from pmemdash.runs.steps import Step
from pmemdash_workers.runs import guests, host_recordings
from pmemdash_workers.runs.clocks import note_offset
from pmemdash_workers.runs.commands import collectors_of
from pmemdash_workers.runs.context import Next, RunContext
from pmemdash_workers.runs.keeping import Fetched, is_kept, keep
from pmemdash_workers.runs.migrating import homeward, legs
from pmemdash_workers.runs.migrating import steps as migrating


def stop(context: RunContext) -> Next:
    if waiting := migrating.stop(context):
        return waiting
    for member in context.touched:
        commands = context.recipe.prepare + context.recipe.run
        context.workspace(member).stop(command for command in commands if command.part == member.part)
    return Next(Step.COLLECT)


def collect(context: RunContext) -> Next:
    legs.keep_journals(context)
    for member in context.touched:
        if not is_kept(context, member.name):
            guests.notice_move(context, member)
            _collect_from(context, member)
    host_recordings.collect(context)
    return Next(Step.TEAR_DOWN if context.touched and context.recipe.cleanup else Step.CLEAN_UP)


def _collect_from(context: RunContext, member: RunTarget) -> None:
    workspace = context.workspace(member)
    note_offset(context, member)
    open_run = context.recipe.open_run
    litter = open_run.litter if open_run else ()
    listed = {name: size for name, size in workspace.list_files().items() if not _matches(name, litter)}
    sizes = {name: size for name, size in listed.items() if size <= MAX_FILE_BYTES}
    for name in listed.keys() - sizes.keys():
        message = f"{name} on {member.name} was over 1 GiB, and was not kept."
        context.add_finding(Finding("file_too_large", "warning", message))
    if not sizes:
        return

    globs = [glob for command in context.recipe.run for glob in command.results]
    hints: dict[str, Mapping[str, object]] = dict(open_run.hints) if open_run else {}
    hints |= {name: each.hints for run in context.recipe.run for name, each in collectors_of(context, run).items()}
    results = {name for name in sizes if name in hints or _matches(name, globs)}
    folder = f"{member.name}/" if len(context.members) > 1 else ""
    with workspace.download(sizes) as files:
        fetched = [Fetched(folder + name, file, name in results, hints.get(name)) for name, file in files.items()]
        keep(context, member.name, fetched)


def _matches(name: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs)


def clean_up(context: RunContext) -> Next:
    for member in context.touched:
        context.workspace(member).remove()
        context.forget_work_dir(member)
        context.note(f"Removed the test files from {member.name}.")
    host_recordings.remove(context)
    if waiting := homeward.clean_up(context):
        return waiting
    for member in context.members:
        guests.put_power_back(context, member)
    with context.edit() as (db, run):
        holds.release(db, run)
    return Next(Step.INGEST)

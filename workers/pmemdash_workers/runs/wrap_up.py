"""The steps that every started run goes through, however it ended: stop, collect, clean up."""

from dataclasses import asdict
from fnmatch import fnmatchcase

from sqlalchemy import select

from pmemdash.metrics.records import Finding
from pmemdash.results import artifacts
from pmemdash.results.intake import MAX_FILE_BYTES, Intake
from pmemdash.results.models import Artifact
from pmemdash.runs import holds
from pmemdash.runs.log import write_log
from pmemdash.runs.models import RunTarget
from pmemdash.runs.steps import Step
from pmemdash_workers.runs.clocks import measure_offset
from pmemdash_workers.runs.commands import collectors_of
from pmemdash_workers.runs.context import Next, RunContext


def stop(context: RunContext) -> Next:
    commands = context.recipe.prepare + context.recipe.run
    for member in context.touched:
        context.workspace(member).stop(command for command in commands if command.part == member.part)
    return Next(Step.COLLECT)


def collect(context: RunContext) -> Next:
    for member in context.touched:
        _collect_from(context, member)
    return Next(Step.TEAR_DOWN if context.recipe.cleanup else Step.CLEAN_UP)


def _collect_from(context: RunContext, member: RunTarget) -> None:
    with context.edit() as (db, run):  # a target's files are stored in one transaction, so one of them means all
        if db.scalar(select(Artifact.id).where(Artifact.run_id == run.id, Artifact.target == member.name).limit(1)):
            return
    workspace = context.workspace(member)
    offset = measure_offset(workspace.transport)
    listed = workspace.list_files()
    sizes = {name: size for name, size in listed.items() if size <= MAX_FILE_BYTES}
    if not sizes:
        return
    left_behind = [
        asdict(Finding("file_too_large", "warning", f"{name} on {member.name} was over 1 GiB, and was not kept."))
        for name in listed.keys() - sizes.keys()
    ]

    globs = [glob for command in context.recipe.run for glob in command.results]
    hints = {name: each.hints for run in context.recipe.run for name, each in collectors_of(context, run).items()}
    folder = f"{member.name}/" if len(context.members) > 1 else ""
    with workspace.download(sizes) as files, Intake() as intake:
        stored = {}
        for name, file in files.items():
            purpose = "result" if name in hints or any(fnmatchcase(name, glob) for glob in globs) else "record"
            item = intake.take_whole(folder + name, file)
            details = {"purpose": purpose, "target": member.name}
            stored[artifacts.new_artifact(context.run.id, item, hints=hints.get(name), **details)] = item
        with context.edit() as (db, run):
            artifacts.store(db, stored)
            db.get_one(RunTarget, member.id).clock_offsets = [*member.clock_offsets, offset]
            run.launch_findings = run.launch_findings + left_behind
            write_log(db, run, f"Collected {len(stored)} files from {member.name}.")


def clean_up(context: RunContext) -> Next:
    for member in context.touched:
        context.workspace(member).remove()
    with context.edit() as (db, run):
        if context.touched:
            write_log(db, run, "Removed the test files.")
        for member in run.targets:
            member.work_dir = None
        holds.release(db, run)
    return Next(Step.INGEST)

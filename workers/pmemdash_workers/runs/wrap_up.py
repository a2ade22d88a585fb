"""The steps that every started run goes through, however it ended: stop, collect, clean up."""

from pmemdash.runs import holds
from pmemdash.runs.steps import Step
from pmemdash_workers.runs import data_sets, guests, host_recordings, starting
from pmemdash_workers.runs.collecting import collect_from
from pmemdash_workers.runs.context import Next, RunContext
from pmemdash_workers.runs.keeping import is_kept
from pmemdash_workers.runs.migrating import homeward, legs
from pmemdash_workers.runs.migrating import steps as migrating


def stop(context: RunContext) -> Next:
    if waiting := migrating.stop(context):
        return waiting
    if context.touched:
        starting.stop_all(context, cleanup_too=False)
    return Next(Step.COLLECT)


def collect(context: RunContext) -> Next:
    legs.keep_journals(context)
    for member in context.touched:
        if not is_kept(context, member.name):
            guests.notice_move(context, member)
            collect_from(context, member)
    host_recordings.collect(context)
    tears_down = context.touched and any(load.recipe.cleanup or load.member.data_set_id for load in context.loads)
    return Next(Step.TEAR_DOWN if tears_down else Step.CLEAN_UP)


def clean_up(context: RunContext) -> Next:
    if context.touched and any(command.background for load in context.loads for command in load.recipe.commands):
        starting.stop_all(context, cleanup_too=True)
    for member in context.touched:
        guests.mount_again(context, member)
        data_sets.leave(context, member)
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

"""A run's use of data sets: it takes one when it is checked, and keeps or discards it when it is cleaned up."""

import json

from sqlalchemy import Select, delete, select, update
from sqlalchemy.orm import Session

from pmemdash.core.database import transaction
from pmemdash.metrics.records import Finding
from pmemdash.runs.data_set_expiry import goes_on
from pmemdash.runs.data_sets import kept_on, sizes_of
from pmemdash.runs.log import write_log
from pmemdash.runs.models import DataSet, Run, RunTarget
from pmemdash_workers.runs.context import RunContext, directories_of, live_target
from pmemdash_workers.runs.discarding import discard
from pmemdash_workers.runs.litter import remove_litter
from pmemdash_workers.runs.loads import Load


def _key(load: Load) -> str | None:
    if load.recipe.data_set is None:
        return None
    paths = {role: use.path for role, use in load.placement.volumes.items()}
    database = load.placement.database and load.placement.database.name
    return json.dumps([load.workload.name, load.recipe.data_set, paths, database], sort_keys=True)


def evict_others(context: RunContext, load: Load) -> bool:
    """Those on its volumes that it cannot reuse. Returns whether there were any."""
    key, paths = _key(load), set(directories_of(load.member).values())
    littered = load.member.target_id is not None and remove_litter(load.member.target_id, context.lease.lock)
    with transaction() as db:
        kept = kept_on(db, live_target(db, load.member).id)
    others = [
        each
        for each in kept
        if each.id != load.member.data_set_id
        and not (each.sound and each.batch == context.run.batch and each.key == key)
        and (paths & set(each.directories.values()) or (key and not paths and not each.directories))
    ]
    for each in others:
        context.note(f"Discarding the data set that an earlier run left on {load.member.name}.")
        if trouble := discard(each.id, context.lease.lock):
            context.add_finding(Finding("files_left", "warning", trouble.message))
    return littered or bool(others)


def is_built(context: RunContext, load: Load) -> bool:
    """Once the others are evicted."""
    with transaction() as db:
        return db.scalar(_reusable(context, load)) is not None or bool(load.member.settled.get("reuses"))


def _reusable(context: RunContext, load: Load) -> Select[DataSet]:
    same = DataSet.target_id == load.member.target_id, DataSet.batch == context.run.batch, DataSet.key == _key(load)
    return select(DataSet).where(*same, DataSet.sound)


def take(context: RunContext, db: Session, load: Load) -> None:
    """In the transaction that stores the member. The set is unsound from here until the run has ended well."""
    member, key = load.member, _key(load)
    if key is None or member.data_set_id:
        return
    found = db.scalar(_reusable(context, load))
    data_set = found or DataSet(
        batch=context.run.batch,
        target_id=member.target_id,
        key=key,
        directories=directories_of(member),
        sizes=dict(sizes_of(load.recipe, load.placement)),
    )
    data_set.sound, data_set.run_id = False, context.run.id
    db.add(data_set)
    db.flush()
    member.data_set_id, member.settled = data_set.id, member.settled | {"reuses": found is not None}
    if found:
        write_log(db, context.run, f"Reusing the data set that an earlier run built on {member.name}.")


def decide(context: RunContext) -> None:
    """Once, so that every worker tears down in the same way."""
    for member in context.members:
        if member.data_set_id and "keeps" not in member.settled:
            with transaction() as db:
                is_wanted = db.scalar(select(goes_on(context.run.batch, Run.id != context.run.id)))
            context.settle(member, keeps=bool(is_wanted) and context.run.outcome is None)


def leave(context: RunContext, member: RunTarget) -> None:
    """When nothing runs there any more."""
    if member.data_set_id is None:
        return
    this, keeps = DataSet.id == member.data_set_id, member.settled.get("keeps")
    if not keeps:
        context.workspace(member).remove_data_set(member.data_set_id)
    with context.edit() as (db, _):
        db.execute(update(DataSet).where(this).values(sound=True) if keeps else delete(DataSet).where(this))

"""The data sets that are kept between the runs of a batch: the room that they take, and how long they are wanted."""

import uuid
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, SQLColumnExpression, Text, cast, exists, func, select
from sqlalchemy.orm import Session

from pmemdash.hosts.models import Target
from pmemdash.jobs.models import Job
from pmemdash.jobs.service import start_job
from pmemdash.plans.models import Execution
from pmemdash.runs.models import DataSet, Run
from pmemdash.runs.steps import Step
from pmemdash.workloads.base import Placement, Refusal
from pmemdash.workloads.recipe import Recipe

_AGAIN_AFTER = timedelta(hours=1)  # when its host did not answer


def kept_on(db: Session, target_id: uuid.UUID) -> Sequence[DataSet]:
    return db.scalars(select(DataSet).where(DataSet.target_id == target_id).order_by(DataSet.created_at)).all()


def sizes_of(recipe: Recipe, placement: Placement) -> Counter[str]:
    """By the path of each directory volume."""
    sizes: Counter[str] = Counter()
    for item in recipe.footprint:
        if (use := placement.volumes.get(item.role or "")) and use.kind == "directory":
            sizes[use.path] += item.size_bytes or 0
    return sizes


def require_room(recipe: Recipe, placement: Placement, kept: Iterable[DataSet] = ()) -> None:
    """The room of a kept set counts as free if the run will reuse or evict it."""
    needed = sizes_of(recipe, placement)
    regained = sum((Counter(each.sizes) for each in kept), Counter[str]())
    for use in placement.volumes.values():
        free = use.facts.free_bytes if use.facts else None
        if free is not None and needed[use.path] > free + regained[use.path]:
            cause = (
                f"The run needs about {needed[use.path] / 2**30:,.2f} GiB on the volume {use.name} of "
                f"{placement.target}, which has {(free + regained[use.path]) / 2**30:,.2f} GiB free."
            )
            raise Refusal("no_space", cause, "Make the data smaller, or free some space and check the host again.")


def goes_on(batch: uuid.UUID | SQLColumnExpression[uuid.UUID], *runs: ColumnElement[bool]) -> ColumnElement[bool]:
    """The batch has a plan that may queue more, or one of these runs has yet to finish with its hosts."""
    on_hosts = exists().where(Run.batch == batch, Run.step.is_not(None), Run.step != Step.INGEST, *runs)
    return on_hosts | exists().where(Execution.id == batch, Execution.finished_at.is_(None))


def discard_unwanted(db: Session) -> int:
    """Start a job for each set whose batch has ended without discarding it."""
    lately = Job.finished_at.is_(None) | (Job.finished_at > func.now() - _AGAIN_AFTER)
    tried = exists().where(
        Job.target_id == DataSet.target_id, Job.input["data_set"].astext == cast(DataSet.id, Text), lately
    )
    unwanted = db.scalars(
        select(DataSet).where(~goes_on(DataSet.batch), ~tried).with_for_update(skip_locked=True)
    ).all()
    for each in unwanted:
        start_job(db, "discard_data_set", db.get_one(Target, each.target_id), {"data_set": str(each.id)})
    return len(unwanted)

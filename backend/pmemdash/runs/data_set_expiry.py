"""How long a kept data set is wanted. The scheduler imports this, so it imports no workload."""

import uuid
from datetime import timedelta
from functools import cache

from sqlalchemy import ColumnElement, Select, SQLColumnExpression, Text, cast, exists, func, select
from sqlalchemy.orm import Session

from pmemdash.hosts.models import Target
from pmemdash.jobs.models import Job
from pmemdash.jobs.service import start_job
from pmemdash.plans.models import Execution
from pmemdash.runs.models import DataSet, Run
from pmemdash.runs.steps import Step

_AGAIN_AFTER = timedelta(hours=1)  # when its host did not answer


def goes_on(batch: uuid.UUID | SQLColumnExpression[uuid.UUID], *runs: ColumnElement[bool]) -> ColumnElement[bool]:
    """The batch has a plan that may queue more, or one of these runs has yet to finish with its hosts."""
    on_hosts = exists().where(Run.batch == batch, Run.step.is_not(None), Run.step != Step.INGEST, *runs)
    return on_hosts | exists().where(Execution.id == batch, Execution.finished_at.is_(None))


@cache
def _unwanted() -> Select[DataSet]:
    lately = Job.finished_at.is_(None) | (Job.finished_at > func.now() - _AGAIN_AFTER)
    tried = exists().where(
        Job.target_id == DataSet.target_id, Job.input["data_set"].astext == cast(DataSet.id, Text), lately
    )
    return select(DataSet).where(~goes_on(DataSet.batch), ~tried).with_for_update(skip_locked=True)


def discard_unwanted(db: Session) -> int:
    """Start a job for each set whose batch has ended without discarding it."""
    unwanted = db.scalars(_unwanted()).all()
    for each in unwanted:
        start_job(db, "discard_data_set", db.get_one(Target, each.target_id), {"data_set": str(each.id)})
    return len(unwanted)

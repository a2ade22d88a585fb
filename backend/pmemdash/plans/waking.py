"""What the scheduler asks about plans every second. It imports tables only."""

from functools import cache

from sqlalchemy import Select, Text, cast, exists, select
from sqlalchemy.orm import Session

from pmemdash.core.leases import from_now, schedule
from pmemdash.jobs.models import Job
from pmemdash.plans.models import Execution, Item
from pmemdash.runs.models import Run
from pmemdash.runs.steps import UNFINISHED


@cache
def _with_news() -> Select[Execution]:
    """Those that wait for a run or for checks that have ended. It goes by state, so no ending can be missed."""
    run_goes_on = exists().where(Run.id == Item.run_id, Run.status.in_(UNFINISHED))
    job_goes_on = exists().where(Job.due_at.is_not(None), Item.spec["jobs"].bool_op("?")(cast(Job.id, Text)))
    checked = (Item.status == "checking") & (Execution.status == "running") & ~job_goes_on
    news = exists().where(Item.execution_id == Execution.id, ((Item.status == "queued") & ~run_goes_on) | checked)
    asleep = select(Execution).where(Execution.due_at > from_now(0), news)
    return asleep.with_for_update(of=Execution, key_share=True, skip_locked=True)


def wake_plans(db: Session) -> None:
    for execution in db.scalars(_with_news()):
        schedule(db, execution)

"""A plan's deadline for the queue also covers the checks of its hosts. The scheduler calls this."""

from datetime import timedelta
from functools import cache

from sqlalchemy import Select, Text, cast, exists, func, or_, select
from sqlalchemy.orm import Session

from pmemdash.core.leases import from_now, release
from pmemdash.core.schemas import Failure
from pmemdash.jobs.models import Job
from pmemdash.plans.models import Execution, Item
from pmemdash.runs.deadlines import QUEUE_TIMEOUT, no_worker


@cache
def _late_checks() -> Select[Job]:
    overdue = exists().where(
        Execution.due_at.is_not(None),
        Item.execution_id == Execution.id,
        Item.status == "checking",
        Item.spec["jobs"].bool_op("?")(cast(Job.id, Text)),
        Job.created_at + Execution.queue_timeout_s * timedelta(seconds=1) < from_now(0),
    )
    unleased = or_(Job.lease_until.is_(None), Job.lease_until < from_now(0))
    late = select(Job).where(Job.due_at.is_not(None), Job.status == "queued", unleased, overdue)
    return late.with_for_update(of=Job, key_share=True, skip_locked=True)


def fail_late_checks(db: Session) -> None:
    for job in db.scalars(_late_checks()):
        message = f"The check of a host was still queued at the plan's deadline. {no_worker(job.queue)}"
        job.status, job.finished_at = "failed", func.now()
        job.failure = Failure(code=QUEUE_TIMEOUT, message=message).model_dump()
        release(db, job, again_in_s=None)
